/* The job types that a program offers. */
#pragma once

#include "request/job_type.h"

/* The types that users can submit; ends with NULL. It is generated from the list in meson.build. */
const LcJobType *const *lc_job_types(void);

/* Fails with LC_ERROR_USAGE, listing the types, where there is none of that name. */
const LcJobType *lc_job_type_find(const char *name, GError **error);
