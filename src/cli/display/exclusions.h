/* The part of the summary that lists what a job left out, and why. */
#pragma once

#include "base/json.h"

/* `count_keys` is the job type's `exclusion_counts`, or NULL. */
void lc_append_exclusions(GString *out, const char *const *count_keys, const json_t *summary);
