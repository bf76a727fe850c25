/* What is behind a row of a ranking, gathered from the result's own tables. */
#pragma once

#include "result/source.h"

/* The variants, genes and paths that lead to the row's pathway. */
json_t *lc_rank_detail(const json_t *row, const LcTableSource *result, GError **error);
