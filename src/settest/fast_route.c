/* The set test in small integers and single precision. */
#include "settest/kernel_features.h"
#include "settest/reduce.h"
#include "settest/sample_gram.h"
#include "settest/variant_gram.h"

#include <math.h>
#include <string.h>

typedef struct {
    const LcSet *set;
    LcSymmetric matrix;
    size_t padded_size;
    float *vector;
    double *solution;
    float *reduce_work;
    LcLikelihood likelihood;
    LcVariantGram gram;
    LcSampleGram sample_gram; /* in place of that, for a matrix over the samples */
} Work;

static void lay_out(LcTestShape shape, LcArena *arena, Work *work)
{
    size_t size = lc_test_kernel_size(shape);
    size_t padded = work->padded_size = lc_round_up(size, LC_MATRIX_PADDING);
    /* Rows a power of two apart would all compete for the same few cache lines. */
    size_t stride = padded | LC_MATRIX_PADDING;
    work->matrix = (LcSymmetric){LC_TAKE(arena, float, (padded * stride)), size, stride};
    work->vector = LC_TAKE(arena, float, padded);
    work->solution = LC_TAKE(arena, double, size);
    work->reduce_work = LC_TAKE(arena, float, (LC_REDUCE_WORK * stride));
    lc_likelihood_lay_out(&work->likelihood, shape, arena);
    if (lc_is_over_samples(shape))
        work->sample_gram = lc_sample_gram_lay_out(shape, arena);
    else
        work->gram = lc_variant_gram_lay_out(shape, arena);
}

size_t lc_fast_route_bytes(LcTestShape shape)
{
    LcArena counter = {0};
    Work work;
    lay_out(shape, &counter, &work);
    return counter.used;
}

static LcNoise form_matrix(const LcSet *set, LcGramPrecision *precision, Work *work)
{
    LcSymmetric matrix = work->matrix;
    for (size_t i = 0; i < work->padded_size; i++)
        memset(matrix.values + i * matrix.stride, 0,
               lc_round_up(i + 1, LC_MATRIX_PADDING) * sizeof *matrix.values);
    if (!work->likelihood.over_samples)
        return lc_variant_gram_form(&work->gram, set, precision, matrix);
    *precision = LC_GRAM_SHORTS;
    return lc_sample_gram_form(&work->sample_gram, set, matrix);
}

static double measure_weight_error(void *context, int point)
{
    Work *work = context;
    lc_likelihood_solve(&work->likelihood, point, work->solution);
    for (size_t i = 0; i < work->matrix.size; i++)
        work->vector[i] = (float)work->solution[i];
    lc_restore_vector(work->set->context->code, work->matrix, work->vector);
    return lc_variant_gram_error(&work->gram, work->set, work->vector);
}

static LcFit fit_response(Work *work, const LcNoise *noise, size_t response)
{
    const LcTestContext *context = work->set->context;
    LcFloatRows directions = work->likelihood.over_samples
                                 ? (LcFloatRows){context->float_directions, context->design->stride}
                                 : work->gram.dots;
    memcpy(work->vector, lc_row(directions, context->design->rank + response),
           work->padded_size * sizeof *work->vector);
    lc_reduce_vector(context->code, work->matrix, work->vector);
    for (size_t i = 0; i < work->matrix.size; i++)
        work->likelihood.response[i] = work->vector[i];
    LcCurve curve;
    LcFit fit = lc_likelihood_maximize(&work->likelihood, &curve);
    return lc_fit_is_trustworthy(&work->likelihood, noise, &curve, fit) ? fit : (LcFit){NAN};
}

bool lc_fast_route(const LcSet *set, LcGramPrecision *precision, LcArena *arena, LcFit *fits,
                   double *effective_size, GError **error)
{
    if (!lc_arena_reset(arena, lc_fast_route_bytes(set->shape), error))
        return false;
    Work work;
    work.set = set;
    lay_out(set->shape, arena, &work);
    LcNoise noise = form_matrix(set, precision, &work);
    noise.weights.measure = measure_weight_error;
    noise.weights.context = &work;
    lc_reduce(set->context->code, work.matrix, work.reduce_work, set->stop, work.likelihood.band);
    if (!lc_may_continue(set->stop, error))
        return false;
    lc_likelihood_start(&work.likelihood, set->context->code);
    *effective_size =
        lc_log_determinant(&work.likelihood, LC_MAX_EFFECTIVE_SIZE / (double)set->shape.n_samples);
    for (size_t r = 0; r < set->shape.n_responses && lc_may_continue(set->stop, NULL); r++) {
        if (isnan(fits[r].lrt))
            fits[r] = fit_response(&work, &noise, r);
    }
    return lc_may_continue(set->stop, error);
}
