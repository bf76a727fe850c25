/* The fast path's sample Gram matrix, G = PVV'P, and the size of its rounding errors. The linear
 * kernel is summed from integers where the processor allows; BLAS does the rest in
 * floats. set_test.c defines the symbols. */
#pragma once

#include "settest/sample_bytes.h"
#include "settest/short_gram.h"

typedef struct {
    float *work;       /* for the functions of sample_kernel.h */
    float *scales;     /* from lc_scale_samples() */
    float *scores;     /* for each call, its standardized value at each variant of a block */
    float *rows;       /* LC_ROW_GROUP rows of V, over that block */
    double *variances; /* of the quantization errors, summed over each row of V */
    LcShortRows shorts;
    LcSampleBytes bytes;
    bool is_from_bytes;
    LcFloatRows images; /* Gr, for each response */
} LcSampleGram;

LcSampleGram lc_sample_gram_lay_out(LcTestShape shape, LcArena *arena);

/* Writes G to the zeroed `matrix`. */
LcGramError lc_sample_gram_form(LcSampleGram *gram, const LcSet *set, LcGramPrecision precision,
                                LcSymmetric matrix);

/* Fills `images`. Call it before the matrix is reduced. */
void lc_sample_gram_multiply(LcSampleGram *gram, const LcSet *set, LcSymmetric matrix);

/* Writes LcLikelihood's `response` in the basis of G, and returns its `mean`, which is 0 unless
 * `is_multiplied`. */
double lc_sample_gram_response(const LcSampleGram *gram, const LcSet *set, size_t response,
                               bool is_multiplied, float *vector);

/* As lc_feature_gram_exact_form(), for an x that the fixed effects do not explain. */
double lc_sample_gram_exact_form(const LcSampleGram *gram, const float *x);
