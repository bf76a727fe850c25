/* The linear kernel's V'V from products of bytes, which run twice as fast as those of 16 bits.
 *
 * With z_i the standardized calls of sample i, V'V is the sum of w_i z_i z_i', where the weight w_i
 * is 1 / |z_i|^2. A standardized call is a linear function of the allele count, so the weighted
 * products of the counts are summed exactly in integers, and centered and scaled afterwards. Only
 * two things are quantized: the weights (see byte_factors.h), and the means that stand for missing
 * calls. */
#pragma once

#include "settest/error_bound.h"
#include "settest/test_context.h"

enum {
    LC_MAX_BYTE_SAMPLES = 2000000 /* so that the sums fit 32 bits */
};

typedef struct LcByteColumn LcByteColumn;

typedef struct {
    /* The two factors of each sample's integer weight, at the sample's lc_byte_place(). */
    int8_t *left_factors, *right_factors;
    float *errors; /* for each sample, its quantized weight less w_i */
    double scale;  /* the integer weight that stands for a w_i of 1 */
    double total;  /* the sum of the integer weights */
    LcByteRows rows;
    LcByteColumn *columns;
    double *centering; /* working memory */
} LcByteGram;

/* Whether the shape is large enough that bytes may save time and be precise enough. */
bool lc_byte_gram_suits(LcTestShape shape);

LcByteGram lc_byte_gram_lay_out(LcTestShape shape, LcArena *arena);

/* Quantizes the weights, which are the squares of `scales` from lc_scale_samples(), and describes
 * their errors in `rounding`. Returns false, and bytes must not be used, where the weights are too
 * uneven to quantize well or too many calls are missing. */
bool lc_byte_gram_quantize_weights(LcByteGram *gram, const LcSet *set, const float *scales,
                                   LcWeightError *rounding);

/* After lc_byte_gram_quantize_weights(), writes V'V to the zeroed `matrix`. variances[j] becomes
 * the variance of the quantization error of V's entries, summed over column j; only missing calls
 * add to it. */
void lc_byte_gram_form(LcByteGram *gram, const LcSet *set, LcSymmetric matrix, double *variances);
