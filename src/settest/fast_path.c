/* The fast path: the set test in small integers and single precision, with a bound on its error. */
#include "settest/feature_gram.h"
#include "settest/kernel_features.h"
#include "settest/paths.h"
#include "settest/sample_gram.h"

#include <math.h>
#include <string.h>

typedef struct {
    const LcSet *set;
    LcSymmetric matrix; /* G, and then the Householder vectors that reduce it */
    size_t padded_size;
    float *vector;    /* b or x, while it changes basis */
    double *solution; /* x */
    float *reduce_work;
    LcLikelihood likelihood;
    LcFeatureGram feature_gram;
    LcSampleGram sample_gram; /* only one of the two is used */
} Work;

static void lay_out(LcTestShape shape, LcArena *arena, Work *work)
{
    size_t size = lc_test_kernel_size(shape);
    size_t padded = work->padded_size = lc_round_up(size, LC_MATRIX_PADDING);
    /* The stride is an odd multiple of the padding: rows a power of two apart would all compete for
     * the same few cache sets. */
    size_t stride = padded | LC_MATRIX_PADDING;
    work->matrix = (LcSymmetric){LC_TAKE(arena, float, (padded * stride)), size, stride};
    work->vector = LC_TAKE(arena, float, padded);
    work->solution = LC_TAKE(arena, double, size);
    work->reduce_work = LC_TAKE(arena, float, lc_reduction_work(stride));
    lc_likelihood_lay_out(&work->likelihood, shape, arena);
    if (lc_uses_sample_gram(shape))
        work->sample_gram = lc_sample_gram_lay_out(shape, arena);
    else
        work->feature_gram = lc_feature_gram_lay_out(shape, arena);
}

size_t lc_fast_path_bytes(LcTestShape shape)
{
    LcArena counter = {0};
    Work work;
    lay_out(shape, &counter, &work);
    return counter.used;
}

static LcGramError form_matrix(const LcSet *set, LcGramPrecision precision, Work *work)
{
    LcSymmetric matrix = work->matrix;
    for (size_t i = 0; i < work->padded_size; i++)
        memset(matrix.values + i * matrix.stride, 0,
               lc_round_up(i + 1, LC_MATRIX_PADDING) * sizeof *matrix.values);
    return work->likelihood.is_sample_gram
               ? lc_sample_gram_form(&work->sample_gram, set, precision, matrix)
               : lc_feature_gram_form(&work->feature_gram, set, precision, matrix);
}

static void reduce(Work *work, LcGramPrecision precision, LcGramError *rounding)
{
    enum {
        LEAST_FIXED_SIZE = 160
    };
    const LcSimd *simd = work->set->context->simd;
    LcSymmetric matrix = work->matrix;
    bool may_fix =
        precision == LC_GRAM_COARSE && matrix.size >= LEAST_FIXED_SIZE && simd->add_short_products;
    /* With nearly as many features as samples, G is so close to singular that any noise fails. */
    may_fix &= work->likelihood.is_sample_gram || (double)matrix.size < 0.97 * work->likelihood.dof;
    double *band = work->likelihood.band, trace = 0;
    for (size_t i = 0; may_fix && i < matrix.size; i++)
        trace += matrix.values[i * matrix.stride + i];
    if (work->likelihood.is_sample_gram && (may_fix || rounding->noise_sd > 0))
        lc_sample_gram_multiply(&work->sample_gram, work->set, matrix);
    /* Rounding can have made no eigenvalue of G more negative than a few `trace_sd`. */
    float least = may_fix ? (float)(50 * rounding->trace_sd + 1e-6) : INFINITY;
    double sd = simd->reduce_to_band(matrix, least, work->reduce_work, work->set->stop, band);
    /* Restoring the trace takes out most of the log determinant's error. */
    for (size_t i = 0; sd > 0 && i < matrix.size; i++)
        trace -= band[i * LC_BAND_ENTRIES];
    for (size_t i = 0; sd > 0 && i < matrix.size; i++)
        band[i * LC_BAND_ENTRIES] += trace / (double)matrix.size;
    rounding->noise_sd = hypot(rounding->noise_sd, sd);
}

/* LcByteError's `measure`: solves for x in the basis of T, and takes x back to that of G. */
static double measure_byte_error(void *context, int point)
{
    Work *work = context;
    lc_likelihood_solve(&work->likelihood, point, work->solution);
    double form = 0; /* x'Tx = x'b - x'x / g */
    for (size_t i = 0; i < work->matrix.size; i++) {
        double x = work->solution[i];
        form += x * (work->likelihood.response[i] - x * work->likelihood.inverse_g[point]);
        work->vector[i] = (float)x;
    }
    work->set->context->simd->from_band_basis(work->matrix, work->vector);
    if (!work->likelihood.is_sample_gram)
        return form - lc_feature_gram_exact_form(&work->feature_gram, work->set, work->vector);
    double g = work->likelihood.g[point];
    form -= lc_sample_gram_exact_form(&work->sample_gram, work->vector);
    return form * g / pow(1 + g * work->likelihood.mean, 2);
}

/* The fit's `lrt` is NAN if its error bound is too wide. */
static LcFit fit_response(Work *work, const LcGramError *rounding, size_t response)
{
    const LcTestContext *context = work->set->context;
    if (work->likelihood.is_sample_gram)
        work->likelihood.mean = lc_sample_gram_response(&work->sample_gram, work->set, response,
                                                        rounding->noise_sd > 0, work->vector);
    else
        memcpy(work->vector, lc_row(work->feature_gram.dots, context->design->rank + response),
               work->padded_size * sizeof *work->vector);
    context->simd->to_band_basis(work->matrix, work->vector);
    for (size_t i = 0; i < work->matrix.size; i++)
        work->likelihood.response[i] = work->vector[i];
    LcCurve curve;
    LcFit fit = lc_likelihood_maximize(&work->likelihood, &curve);
    return lc_fit_is_within_tolerance(&work->likelihood, rounding, &curve, fit) ? fit
                                                                                : (LcFit){NAN};
}

bool lc_fast_path(const LcSet *set, LcGramPrecision *precision, LcArena *arena, LcFit *fits,
                  double *effective_size, GError **error)
{
    if (!lc_arena_reset(arena, lc_fast_path_bytes(set->shape), error))
        return false;
    Work work;
    work.set = set;
    lay_out(set->shape, arena, &work);
    LcGramError rounding = form_matrix(set, *precision, &work);
    rounding.bytes.measure = measure_byte_error;
    rounding.bytes.context = &work;
    reduce(&work, *precision, &rounding);
    if (rounding.bytes.n_samples == 0 && rounding.noise_sd == 0)
        *precision = LC_GRAM_FINE;
    if (!lc_may_continue(set->stop, error))
        return false;
    lc_likelihood_start(&work.likelihood, set->context->simd);
    *effective_size =
        lc_log_determinant(&work.likelihood, LC_MAX_EFFECTIVE_SIZE / (double)set->shape.n_samples);
    for (size_t r = 0; r < set->shape.n_responses && lc_may_continue(set->stop, NULL); r++) {
        if (isnan(fits[r].lrt))
            fits[r] = fit_response(&work, &rounding, r);
    }
    return lc_may_continue(set->stop, error);
}
