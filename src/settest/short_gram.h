/* The products of all pairs among rows of floats, from 16-bit integers, a block of columns at a
 * time. The rows may be features over samples, or samples over variants. */
#pragma once

#include "settest/test_context.h"

LcShortRows lc_short_rows_lay_out(size_t n_rows, LcArena *arena);

/* Rounds the rows from `group` on, whose `values` follow one another. Adds the variances that this
 * gives a row's entries to its place in `variances`. */
void lc_short_rows_fill(LcShortRows *rows, const LcTestContext *context, size_t group,
                        const float *values, double *variances);
