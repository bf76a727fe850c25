/* Explaining to a user why two jobs would not give the same bytes. */
#pragma once

#include "base/json.h"

/* Describes the first difference between two results of lc_job_identity(), as in "parameters.seed
 * is 2, not 1", where 1 is from `expected`. NULL if they are equal. Free it with g_free(). */
char *lc_identity_difference(const json_t *identity, const json_t *expected);
