/* The job type that only reads a dataset, to check it and to describe it. */
#pragma once

#include "request/job_type.h"

/* Its one input takes a dataset of any kind. */
extern const LcJobType lc_import_job;
