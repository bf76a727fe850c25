/* A source over tables that are in memory, as after a job on the command line. */
#pragma once

#include "result/source.h"

/* `tables` holds LcTables, and must outlive the source. */
LcTableSource *lc_memory_source_new(const GPtrArray *tables);
void lc_memory_source_free(LcTableSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcTableSource, lc_memory_source_free)
