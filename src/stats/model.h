/* The insides of a model and of a tester, which the routes of the set test share. */
#pragma once

#include "stats/arena.h"
#include "stats/likelihood.h"
#include "stats/vector_code.h"

struct LcModel {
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
    float dither[LC_BLOCK_SAMPLES + LC_DITHER_OFFSETS];
};

typedef struct {
    const LcModel *model;
    const uint32_t *variants;
    LcTestShape shape;
    const LcStop *stop;
} LcSet;

LcSet lc_set_of(const LcModel *model, const uint32_t *variants, size_t n_variants);

/* Whether the set's matrix is samples x samples, rather than variants x variants. */
static inline bool lc_is_over_samples(LcTestShape shape)
{
    return shape.kernel != LC_KERNEL_LINEAR || shape.n_variants >= shape.n_samples;
}

/* The two routes. The fast one marks with a NAN `lrt` each fit that it cannot vouch for, and the
 * exact one fills in those so marked. */
bool lc_fast_route(const LcSet *set, LcArena *arena, LcFit *fits, double *breadth,
                   GError **error) LC_MUST_CHECK;
bool lc_exact_route(const LcSet *set, LcArena *arena, LcFit *fits, GError **error) LC_MUST_CHECK;

/* How large each makes the arena. */
size_t lc_fast_route_bytes(LcTestShape shape);
size_t lc_exact_route_bytes(LcTestShape shape);
