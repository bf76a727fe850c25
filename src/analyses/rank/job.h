/* The job type `rank`: the pathways behind a set of variants. */
#pragma once

#include "analyses/rank/ranking.h"
#include "request/job_type.h"

bool lc_rank_check_request(const LcRequest *request, GError **error) LC_MUST_CHECK;

/* Returns a hold on an LcRankReference, and fills the zeroed `query`, which the caller clears even
 * after a failure. Settles the parameters `links` and `p_threshold`. */
LcShared *lc_rank_read_inputs(LcRequest *request, LcGivenQuery *query, LcReport *report,
                              GError **error);
