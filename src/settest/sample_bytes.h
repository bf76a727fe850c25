/* The linear kernel's VV' from bytes, for a set without missing calls: byte_gram.h on the
 * transposed calls, in which the variants have the weights. That is too coarse for r'Gr, so the
 * first step of Lanczos's method (see LcLikelihood's `mean`) is taken on the calls themselves. */
#pragma once

#include "settest/byte_gram.h"

typedef struct {
    LcSet set;              /* with copies of its rarest variants */
    uint32_t *variants;     /* of that */
    LcTestContext *context; /* for `calls` */
    LcCalls calls;          /* a row for each sample, whose scores are its allele counts less 1 */
    uint32_t *rows;         /* 0, 1, 2, ... */
    uint32_t *words;        /* for transpose_calls() */
    float *steps;           /* the square roots of their weights */
    float *over_variants, *over_samples;
    LcByteGram gram;
} LcSampleBytes;

/* Takes no room if bytes do not suit the shape. */
LcSampleBytes lc_sample_bytes_lay_out(LcTestShape shape, LcArena *arena);

/* Writes VV' to the zeroed `matrix`, and the size of its errors to `rounding`. `scales` is from
 * lc_scale_samples(). Returns false, with the matrix still zeroed, where bytes do not suit the set.
 */
bool lc_sample_bytes_form(LcSampleBytes *bytes, const LcSet *set, const float *scales,
                          LcSymmetric matrix, LcGramError *rounding);

/* After that, returns x'VV'x for a padded x, and writes VV'x to `image` unless that is NULL. */
double lc_sample_bytes_multiply(const LcSampleBytes *bytes, const float *scales, const float *x,
                                float *image);
