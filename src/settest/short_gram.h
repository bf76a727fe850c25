/* Quantizes rows of floats to 16-bit integers, a block of columns at a time, for
 * add_short_products() to sum their Gram matrix. The rows are those of V or of V'. */
#pragma once

#include "settest/test_context.h"

LcShortRows lc_short_rows_lay_out(size_t n_rows, LcArena *arena);

/* Quantizes the LC_ROW_GROUP rows from `group` on, which lie one after another in `values`. Adds to
 * variances[row] the variance of the quantization error, summed over the row's entries. */
void lc_short_rows_fill(LcShortRows *rows, const LcTestContext *context, size_t group,
                        const float *values, double *variances);
