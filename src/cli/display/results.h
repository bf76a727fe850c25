/* A finished job's outcome as text. */
#pragma once

#include "engine/job.h"
#include "result/table_format.h"

GString *lc_table_as_text(const LcTable *table, LcTextFormat format);

/* One object with the `total` and `rows` of `table`, and the `summary`, `warnings` and `provenance`
 * of `outcome`. Either may be NULL, and is then left out. */
GString *lc_result_as_json(const LcTable *table, const LcOutcome *outcome);
