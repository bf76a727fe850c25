/* Chooses an explanation's trait and centers from a finished scan. server/queue/follow_up.c copies
 * the scan's inputs and parameters. */
#pragma once

#include "request/job_type.h"

extern const LcFollowUp lc_explain_follow_up;
