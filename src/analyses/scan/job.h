/* The job type `scan`: a test of each gene's network neighborhood. */
#pragma once

#include "request/job_type.h"

extern const LcJobType lc_scan_job;

/* The member genes, edges and variants of a row's neighborhood. */
json_t *lc_scan_detail(const json_t *row, LcFindRows find_rows, void *result, GError **error);
