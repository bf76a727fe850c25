/* Rounds the samples' weights to products of two signed bytes.
 *
 * A weighted product w x y is computed as (left x) (right y), with w = left * right, so that each
 * side fits a byte. Weights can then be in the thousands, and are rounded at least ten times more
 * finely than if one byte had to hold them. */
#pragma once

#include "settest/error_bound.h"

enum {
    LC_MAX_BYTE_SAMPLES = 2000000 /* so that the sums fit 32 bits */
};

typedef struct {
    LcRoundedWeights rounded;
    double scale;     /* the integer that stands for a weight of 1 */
    double total;     /* the sum of the integers */
    double imbalance; /* the mean of (left / right + right / left) / 2 */
} LcByteWeights;

void lc_byte_factor_table_fill(LcByteFactorTable *table);

LcByteWeights lc_byte_weights_lay_out(size_t n_samples, LcArena *arena);

/* Rounds the weights, which are the squares of the padded `scales`, and describes their errors in
 * `rounding`. Returns false, and bytes must not be used, where they are too uneven for that. */
bool lc_byte_weights_round(LcByteWeights *weights, const LcSimd *simd,
                           const LcByteFactorTable *table, const float *scales, size_t n_samples,
                           LcByteError *rounding);
