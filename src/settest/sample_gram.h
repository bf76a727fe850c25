/* A set's projected kernel over the samples, with an account of the noise in it. */
#pragma once

#include "settest/doubt.h"
#include "settest/short_gram.h"

typedef struct {
    float *work; /* of sample_kernel.h */
    float *scales;
    float *scores;     /* four for each variant of a block */
    float *rows;       /* a group of V's, over that block */
    double *variances; /* for each sample, the sum of those that rounding gives its entries */
    LcShortRows shorts;
} LcSampleGram;

LcSampleGram lc_sample_gram_lay_out(LcTestShape shape, LcArena *arena);

/* Fills the zeroed `matrix`. */
LcNoise lc_sample_gram_form(LcSampleGram *gram, const LcSet *set, LcSymmetric matrix);
