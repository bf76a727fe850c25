/* The job type `explain`. */
#pragma once

#include "jobs/job_type.h"

extern const LcJobType lc_explain_job;
