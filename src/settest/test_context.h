/* The fields of an LcTestContext, and the set that one test works on. */
#pragma once

#include "locinet/set_test.h"
#include "settest/arena.h"
#include "settest/byte_weights.h"
#include "settest/simd.h"

struct LcTestContext {
    const LcSimd *simd;
    const LcCalls *calls;
    const LcDesign *design;
    const LcWhitener *whitener; /* or NULL */
    LcKernel kernel;
    size_t n_responses;
    /* The vectors over the samples that a test multiplies by V', as rows `design->stride` apart:
     * the basis of the fixed effects, then the responses, then zeros up to a multiple of
     * LC_DOT_GROUP rows. They are kept in both precisions. */
    size_t n_sample_vectors;
    double *sample_vectors;
    float *float_sample_vectors;
    double max_leverage; /* the largest of any sample, in the fixed effects */
    LcByteFactorTable byte_factors;
    float dither[LC_DITHER_SIZE]; /* for short_gram.c */
};

typedef struct {
    const LcTestContext *context;
    const uint32_t *variants; /* rows of the context's calls */
    LcTestShape shape;
    const LcStop *stop; /* may be NULL */
} LcSet;

LcSet lc_set_of(const LcTestContext *context, const uint32_t *variants, size_t n_variants);

/* The numbers that the fast path sums a Gram matrix from. */
typedef enum {
    LC_GRAM_BYTES,
    LC_GRAM_SHORTS, /* 16-bit integers, or floats where BLAS forms the matrix */
} LcGramPrecision;
