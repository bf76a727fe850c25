/* The linear kernel's V'V from products of bytes, which run twice as fast as those of 16 bits.
 *
 * With z_i the standardized calls of sample i, V'V is the sum of w_i z_i z_i', where the weight w_i
 * is 1 / |z_i|^2. A standardized call is a linear function of the allele count, so the weighted
 * products of the counts are summed exactly in integers, and centered and scaled afterwards. Only
 * two things are quantized: the weights (byte_weights.h), and the means that stand for missing
 * calls. A variant that nearly repeats the one before takes only sparse products (exceptions.h). */
#pragma once

#include "settest/byte_weights.h"
#include "settest/exceptions.h"

typedef struct {
    LcByteWeights weights;
    LcExceptions exceptions;
    LcByteRows rows;      /* of the anchors */
    LcSymmetric products; /* of the anchors, as 32-bit integers */
    LcByteSums *sums;     /* of each anchor */
    double *variances;    /* see find_variances() */
    double *work;
} LcByteGram;

/* Whether the shape is large enough that bytes may save time and be precise enough. */
bool lc_byte_gram_suits(LcTestShape shape);

LcByteGram lc_byte_gram_lay_out(LcTestShape shape, LcArena *arena);

/* Writes V'V to the zeroed `matrix`, whose rows must have room for all columns, and describes the
 * weights' errors in `rounding`. `scales` is from lc_scale_samples(). Returns false, with the
 * matrix still zeroed, where the weights are too uneven to quantize well or too many calls are
 * missing. */
bool lc_byte_gram_form(LcByteGram *gram, const LcSet *set, const float *scales, LcSymmetric matrix,
                       LcByteError *rounding);
