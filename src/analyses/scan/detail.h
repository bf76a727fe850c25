/* What is behind a row of a scan, gathered from the result's own tables. */
#pragma once

#include "result/source.h"

/* The member genes, edges and variants of the row's neighborhood. */
json_t *lc_scan_detail(const json_t *row, const LcTableSource *result, GError **error);
