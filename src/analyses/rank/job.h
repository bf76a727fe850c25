/* The job type `rank`: the pathways behind a set of variants. */
#pragma once

#include "locinet/variants.h"
#include "request/job_type.h"

bool lc_rank_check_request(const LcRequest *request, GError **error) LC_MUST_CHECK;

/* Returns a hold on an LcRankReference, and gives `query` a list for the caller to free, even after
 * a failure. Settles the parameter `links`. */
LcShared *lc_rank_read_inputs(LcRequest *request, LcVariantList **query, LcReport *report,
                              GError **error);
