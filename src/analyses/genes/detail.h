/* What is behind a gene's row: its strongest variants. */
#pragma once

#include "result/source.h"

json_t *lc_gene_detail(const json_t *row, const LcTableSource *result, GError **error);
