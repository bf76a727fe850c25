/* The fast path's feature Gram matrix, G = V'V - C'C, with the vectors V'r and the size of G's
 * rounding errors. set_test.c defines the symbols.
 *
 * Only V'V is formed from quantized values. The likelihood is far more sensitive to V'r, which is
 * therefore summed from floats, as is C. */
#pragma once

#include "settest/byte_gram.h"
#include "settest/short_gram.h"

/* All of V' in a mixed model, where it cannot be made from the calls a block at a time. */
typedef struct {
    LcFloatRows rows;
    float *scales;
    void *work;
} LcWhitenedFeatures;

/* Takes no room unless the shape is whitened. */
LcWhitenedFeatures lc_whitened_features_lay_out(LcTestShape shape, LcArena *arena);
void lc_whitened_features_fill(const LcWhitenedFeatures *features, const LcSet *set);

typedef struct {
    LcFloatRows dots;  /* V'x for each of the context's sample vectors x: C, and then each b */
    float *scales;     /* from lc_scale_samples() */
    double *variances; /* of the quantization errors, summed over each column of V */
    float *rows;       /* of V' over one block of samples */
    LcShortRows shorts;
    LcByteGram bytes;
    LcWhitenedFeatures whitened;
} LcFeatureGram;

/* Writes z'x for each sample, where z is its standardized calls over the set, or z'z if the padded
 * `x` is NULL. */
void lc_sum_over_variants(const LcSet *set, const float *x, float *sums);

/* Writes, for each sample, the factor that gives its row of V the length 1, and 0 in the
 * padding. */
void lc_scale_samples(const LcSet *set, float *scales);

LcFeatureGram lc_feature_gram_lay_out(LcTestShape shape, LcArena *arena);

/* Fills `gram->dots`, and writes G to the zeroed `matrix`. */
LcGramError lc_feature_gram_form(LcFeatureGram *gram, const LcSet *set, LcGramPrecision precision,
                                 LcSymmetric matrix);

/* Returns x'Gx for a padded x, from the calls and without quantizing. G must have been formed from
 * bytes. */
double lc_feature_gram_exact_form(const LcFeatureGram *gram, const LcSet *set, const float *x);
