/* An explanation that names a finished scan in place of its inputs and centers. */
#pragma once

#include "request/job_type.h"

extern const LcFollowUp lc_explain_follow_up;
