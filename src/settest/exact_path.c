/* The exact path: the set test in double precision, with BLAS forming and reducing G. It is slow,
 * and serves the responses for which the fast path is not precise enough. */
#include "settest/feature_gram.h"
#include "settest/kernel_features.h"
#include "settest/likelihood.h"
#include "settest/paths.h"
#include "settest/rank_update.h"
#include "settest/sample_kernel.h"
#include "settest/tridiagonal.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    PANEL_SAMPLES = 256
};

typedef struct {
    double *matrix; /* G: the lower triangle by rows */
    double *dots;   /* V'x for each of the context's sample vectors x: C, and then each b */
    double *panel;
    double *reduce_work;
    LcWhitenedFeatures whitened;
    LcLikelihood likelihood;
} Work;

static void lay_out(LcTestShape shape, LcArena *arena, Work *work)
{
    size_t size = lc_test_kernel_size(shape);
    bool is_sample_gram = lc_uses_sample_gram(shape);
    size_t n_sample_vectors = is_sample_gram ? 0 : shape.n_fixed_effects + shape.n_responses;
    work->matrix = LC_TAKE(arena, double, (size * size));
    work->dots = LC_TAKE(arena, double, (n_sample_vectors * size));
    work->panel =
        LC_TAKE(arena, double, is_sample_gram ? lc_sample_kernel_work(shape) : size *PANEL_SAMPLES);
    work->reduce_work = LC_TAKE(arena, double, lc_tridiagonal_work(size));
    if (!is_sample_gram)
        work->whitened = lc_whitened_features_lay_out(shape, arena);
    lc_likelihood_lay_out(&work->likelihood, shape, arena);
}

size_t lc_exact_path_bytes(LcTestShape shape)
{
    LcArena counter = {0};
    Work work;
    lay_out(shape, &counter, &work);
    return counter.used;
}

/* Writes to the zeroed `scales` the factor that gives each sample's row of V the length 1. */
static void scale_samples(const LcSet *set, size_t first, size_t count, double *scales)
{
    double values[PANEL_SAMPLES];
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        lc_calls_standardize(set->context->calls, set->variants[j], first, count, values);
        for (size_t i = 0; i < count; i++)
            scales[i] += values[i] * values[i];
    }
    double offset = lc_kernel_offset(set);
    for (size_t i = 0; i < count; i++) {
        double square = offset + scales[i];
        double length = set->shape.kernel == LC_KERNEL_POLY ? square : sqrt(square);
        scales[i] = length > 0 && first + i < set->shape.n_samples ? 1 / length : 0;
    }
}

/* Writes V', a row for each feature, for `count` samples from `first` on. */
static void fill_panel(const LcSet *set, size_t first, size_t count, double *panel)
{
    double scales[PANEL_SAMPLES] = {0};
    scale_samples(set, first, count, scales);
    for (size_t f = 0; f < lc_count_features(set->shape); f++, panel += count) {
        LcFeature feature = lc_feature(set, f);
        memcpy(panel, scales, count * sizeof *panel);
        for (size_t t = 0; t < feature.n_terms; t++) {
            for (size_t i = 0; i < count; i++)
                panel[i] *= feature.scores[t].of[lc_call_at(feature.calls[t], first + i)];
        }
    }
}

static void copy_panel(LcFloatRows features, size_t n_features, size_t count, double *panel)
{
    for (size_t f = 0; f < n_features; f++) {
        for (size_t i = 0; i < count; i++)
            panel[f * count + i] = lc_row(features, f)[i];
    }
}

/* Forms G = V'V - C'C, and V'r for the responses that have no fit yet. */
static void form_feature_gram(const LcSet *set, const LcFit *fits, Work *work)
{
    size_t stride = set->context->design->stride;
    size_t rank = set->shape.n_fixed_effects;
    size_t n_sample_vectors = rank + set->shape.n_responses;
    size_t size = work->likelihood.size;
    int k = (int)size;
    memset(work->dots, 0, n_sample_vectors * size * sizeof *work->dots);
    if (set->shape.is_whitened)
        lc_whitened_features_fill(&work->whitened, set);
    for (size_t first = 0; first < stride && lc_may_continue(set->stop, NULL);
         first += PANEL_SAMPLES) {
        int count = (int)MIN(PANEL_SAMPLES, stride - first);
        if (set->shape.is_whitened)
            copy_panel(lc_rows_from(work->whitened.rows, 0, first), size, (size_t)count,
                       work->panel);
        else
            fill_panel(set, first, (size_t)count, work->panel);
        lc_rank_update_double((LcRankUpdate){size, (size_t)count, (size_t)count, true, set->stop},
                              1, work->panel, NULL, work->matrix, size);
        /* One BLAS call for each vector, so that its bits do not depend on the other vectors. */
        for (size_t d = 0; d < n_sample_vectors && lc_may_continue(set->stop, NULL); d++) {
            if (d < rank || isnan(fits[d - rank].lrt))
                cblas_dgemv(CblasRowMajor, CblasNoTrans, k, count, 1, work->panel, count,
                            set->context->sample_vectors + d * stride + first, 1, 1,
                            work->dots + d * size, 1);
        }
    }
    lc_rank_update_double((LcRankUpdate){size, rank, size, .stop = set->stop}, -1, work->dots, NULL,
                          work->matrix, size);
}

static void fit_responses(const LcSet *set, Work *work, LcFit *fits)
{
    LcLikelihood *likelihood = &work->likelihood;
    size_t size = likelihood->size;
    const double *sample_vectors =
        likelihood->is_sample_gram ? set->context->sample_vectors : work->dots;
    size_t stride = likelihood->is_sample_gram ? set->context->design->stride : size;
    lc_likelihood_start(likelihood, set->context->simd);
    for (size_t r = 0; r < set->shape.n_responses && lc_may_continue(set->stop, NULL); r++) {
        if (!isnan(fits[r].lrt))
            continue;
        memcpy(likelihood->response, sample_vectors + (set->shape.n_fixed_effects + r) * stride,
               size * sizeof *sample_vectors);
        lc_to_tridiagonal_basis(work->matrix, size, likelihood->response);
        LcCurve curve;
        fits[r] = lc_likelihood_maximize(likelihood, &curve);
    }
}

bool lc_exact_path(const LcSet *set, LcArena *arena, LcFit *fits, GError **error)
{
    if (!lc_arena_reset(arena, lc_exact_path_bytes(set->shape), error))
        return false;
    Work work;
    lay_out(set->shape, arena, &work);
    size_t size = work.likelihood.size;
    memset(work.matrix, 0, size * size * sizeof *work.matrix);
    if (work.likelihood.is_sample_gram) {
        lc_sample_products_double(set, work.matrix, size, work.panel);
        lc_sample_kernel_double(set, work.matrix, size, work.panel);
    } else {
        form_feature_gram(set, fits, &work);
    }
    lc_tridiagonalize(work.matrix, size, work.reduce_work, set->stop, work.likelihood.band);
    if (!lc_may_continue(set->stop, error))
        return false;
    fit_responses(set, &work, fits);
    return lc_may_continue(set->stop, error);
}
