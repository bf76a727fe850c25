/* Putting numbers in order, several times faster than qsort() for long lists. */
#pragma once

#include "locinet/error.h"

#include <stdint.h>

/* The indexes of `values`, none of which is NAN, from the smallest on. Equal values keep their
 * order. Free the result with g_free(). */
uint32_t *lc_ascending_order(const double *values, uint32_t count, GError **error);
