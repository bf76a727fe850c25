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

/* The calls of the set's variant j, from sample `first` on. */
static inline const uint8_t *lc_set_calls(const LcSet *set, size_t j, size_t first)
{
    return lc_calls_row(set->context->calls, set->variants[j]) + first / 4;
}

/* While `count` of them are in use, asks for the same samples' calls at a later variant. A set's
 * rows are scattered, and are read in pieces too short for the processor to foresee. Unless this is
 * inlined early, GCC drops the call as having no effect. */
__attribute__((always_inline)) static inline void lc_prefetch_calls(const LcSet *set, size_t j,
                                                                    size_t first, size_t count)
{
    const uint8_t *calls = lc_set_calls(set, MIN(j + 8, set->shape.n_variants - 1), first);
    for (size_t byte = 0; byte <= count / 4; byte += 64)
        __builtin_prefetch(calls + byte);
}

/* The numbers that the fast path forms and reduces a Gram matrix in. */
typedef enum {
    LC_GRAM_COARSE, /* as the next, but bytes and fixed point where they pay */
    LC_GRAM_FINE,   /* 16-bit integers, or floats where BLAS forms it; then floats */
} LcGramPrecision;
