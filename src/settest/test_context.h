/* The insides of a context and of a tester, which the routes of the set test share. */
#pragma once

#include "locinet/set_test.h"
#include "settest/arena.h"
#include "settest/byte_factors.h"
#include "settest/vector_code.h"

struct LcTestContext {
    const LcVectorCode *code;
    const LcCalls *calls;
    const LcDesign *design;
    LcKernel kernel;
    size_t n_responses;
    /* Rows over the samples: the basis of the fixed effects, then the responses, then zeros to fill
     * a LC_DOT_GROUP. */
    size_t n_directions;
    double *directions;
    float *float_directions;
    double max_leverage; /* of a sample, in the fixed effects */
    LcByteFactorTable byte_factors;
    float dither[LC_BLOCK_COLUMNS + LC_DITHER_OFFSETS];
};

typedef struct {
    const LcTestContext *context;
    const uint32_t *variants;
    LcTestShape shape;
    const LcStop *stop;
} LcSet;

LcSet lc_set_of(const LcTestContext *context, const uint32_t *variants, size_t n_variants);

typedef enum {
    LC_GRAM_BYTES,
    LC_GRAM_SHORTS, /* or floats, where BLAS forms the matrix */
} LcGramPrecision;

/* The routes, from the quickest to the most precise. Each tries the fits that have a NAN `lrt`, and
 * leaves so those that it cannot vouch for. The exact route leaves none.
 *
 * `precision` is the lowest that may be used, and becomes the one that was. */
bool lc_fast_route(const LcSet *set, LcGramPrecision *precision, LcArena *arena, LcFit *fits,
                   double *effective_size, GError **error) LC_MUST_CHECK;
bool lc_exact_route(const LcSet *set, LcArena *arena, LcFit *fits, GError **error) LC_MUST_CHECK;

/* How large each makes the arena. */
size_t lc_fast_route_bytes(LcTestShape shape);
size_t lc_exact_route_bytes(LcTestShape shape);
