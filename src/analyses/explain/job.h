/* The job type `explain`. */
#pragma once

#include "request/job_type.h"

extern const LcJobType lc_explain_job;
