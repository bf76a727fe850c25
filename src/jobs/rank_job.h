/* The job type `rank`: the pathways behind a set of variants. */
#pragma once

#include "jobs/job_type.h"

extern const LcJobType lc_rank_job;

/* rank_inputs.c */

/* Checks that the inputs and the parameter `links` go together, and fills that in if it is null. */
bool lc_rank_choose_links(LcRequest *request, LcReport *report, GError **error) LC_MUST_CHECK;

/* Holds an LcRankReference. */
LcShared *lc_rank_derive_reference(LcRequest *request, LcReport *report, GError **error);

/* An LcVariantList, of the input `variants` or `background`, placed through `variant_ids`. */
void *lc_rank_read_variants(LcRequest *request, const char *input, LcReport *report,
                            GError **error);

/* rank_detail.c */

json_t *lc_rank_detail(const json_t *row, LcFindRows find_rows, void *result, GError **error);
