/* A set's projected V'V and its products V'x, with an account of the noise in them.
 *
 * Only V'V is formed from rounded values. The likelihood is far more sensitive to V'r, which is
 * therefore summed from floats. */
#pragma once

#include "settest/byte_gram.h"
#include "settest/short_gram.h"

typedef struct {
    LcFloatRows dots;  /* a padded row of V'x for each of the context's directions x */
    float *scales;     /* from lc_scale_samples() */
    double *variances; /* for each feature, the sum of those that rounding gives its entries */
    float *rows;       /* of V' over one block of samples, as are the next */
    LcShortRows shorts;
    LcByteGram bytes;
} LcVariantGram;

/* Writes for each padded sample what gives its row of V the length 1. */
void lc_scale_samples(const LcSet *set, float *scales);

LcVariantGram lc_variant_gram_lay_out(LcTestShape shape, LcArena *arena);

/* Fills the dots and the zeroed `matrix`. `precision` is as for lc_fast_route(). */
LcNoise lc_variant_gram_form(LcVariantGram *gram, const LcSet *set, LcGramPrecision *precision,
                             LcSymmetric matrix);

/* The x'Ex of LcWeightNoise, for a matrix that was formed from bytes. */
double lc_variant_gram_error(const LcVariantGram *gram, const LcSet *set, const float *x);
