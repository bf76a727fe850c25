/* The linear kernel's V'V from products of bytes, which run twice as fast as those of 16 bits.
 *
 * V'V is a sum over the samples of a weight times products of whole numbers of copies. Only the
 * weights and the missing calls are rounded. The sums are exact, and are centered afterwards. */
#pragma once

#include "settest/doubt.h"
#include "settest/test_context.h"

enum {
    LC_MAX_BYTE_SAMPLES = 2000000 /* so that the sums fit 32 bits */
};

typedef struct LcByteColumn LcByteColumn;

typedef struct {
    int8_t *left_factors, *right_factors; /* over all samples, at their lc_byte_place() */
    float *errors; /* for each sample: how far off its weight is, times that weight */
    double scale;  /* the product of the factors of a sample whose weight is 1 */
    double total;  /* of all the products */
    LcByteRows rows;
    LcByteColumn *columns;
    double *centering;
} LcByteGram;

/* Whether the shape is large enough that bytes may save time and be precise enough. */
bool lc_byte_gram_suits(LcTestShape shape);

LcByteGram lc_byte_gram_lay_out(LcTestShape shape, LcArena *arena);

/* Rounds the squares of `scales`, by which each sample's row of V was multiplied. Returns false
 * where they are too uneven for that, or where too many calls are missing. */
bool lc_byte_gram_weigh(LcByteGram *gram, const LcSet *set, const float *scales,
                        LcWeightNoise *noise);

/* Fills the zeroed `matrix`, and for each variant the sum of the variances that rounding gives its
 * missing calls in V. */
void lc_byte_gram_form(LcByteGram *gram, const LcSet *set, LcSymmetric matrix, double *variances);
