/* Reads a query of variants: a list as it is, or the hits of a GWAS. */
#pragma once

#include "locinet/variants.h"
#include "request/job_type.h"

/* `input` is "sumstats" or "variants". The first is always cut at `p_threshold`, and the second
 * only if it is a whole study or the request names a threshold or a column. Settles `p_threshold`
 * where it cuts. The result is never empty. */
LcVariantList *lc_rank_read_hits(LcRequest *request, const char *input, LcReport *report,
                                 GError **error);
