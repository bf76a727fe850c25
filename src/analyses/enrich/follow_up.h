/* Starts an enrichment from the genes of a finished gene test, which are not tested again. */
#pragma once

#include "request/job_type.h"

extern const LcFollowUp lc_enrich_follow_up;
