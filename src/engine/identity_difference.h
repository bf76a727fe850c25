/* Telling people why two jobs would not give the same bytes. */
#pragma once

#include "base/json.h"

/* "PLACE is VALUE, not USUAL" for the first difference between two results of lc_job_identity(), or
 * NULL if they are equal. Free it with g_free(). */
char *lc_identity_difference(const json_t *identity, const json_t *expected);
