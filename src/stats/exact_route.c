/* The set test in double precision, on BLAS and LAPACK alone. */
#include "stats/model.h"
#include "stats/sample_kernel.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    PANEL_SAMPLES = 256,
    LAPACK_BLOCK = 32
};

typedef struct {
    double *matrix; /* the lower triangle by rows, which to LAPACK is the upper by columns */
    double *dots;   /* V'x for each of the model's directions x */
    double *panel;
    double *reflector_scales;
    double *lapack_work;
    double *response;
    double *inverse_pivots;
    LcTridiagonal reduced;
} Work;

static Work lay_out(LcTestShape shape, LcArena *arena)
{
    size_t size = lc_test_kernel_size(shape);
    bool over_samples = lc_is_over_samples(shape);
    size_t n_directions = over_samples ? 0 : shape.n_fixed_effects + shape.n_responses;
    Work work = {0};
    work.matrix = LC_TAKE(arena, double, size *size);
    work.dots = LC_TAKE(arena, double, n_directions *size);
    work.panel =
        LC_TAKE(arena, double, over_samples ? lc_sample_kernel_work(shape) : size *PANEL_SAMPLES);
    work.reflector_scales = LC_TAKE(arena, double, size);
    work.lapack_work = LC_TAKE(arena, double, size *LAPACK_BLOCK);
    work.response = LC_TAKE(arena, double, size);
    work.inverse_pivots = LC_TAKE(arena, double, size *LC_LATTICE_POINTS);
    work.reduced.size = size;
    work.reduced.diagonal = LC_TAKE(arena, double, size);
    work.reduced.off_diagonal = LC_TAKE(arena, double, size);
    work.reduced.over_samples = over_samples;
    work.reduced.dof = (double)(shape.n_samples - shape.n_fixed_effects);
    return work;
}

size_t lc_exact_route_bytes(LcTestShape shape)
{
    LcArena counter = {0};
    lay_out(shape, &counter);
    return counter.used;
}

/* V' over `count` samples from `first` on. */
static void fill_panel(const LcSet *set, size_t first, size_t count, double *panel)
{
    const LcCalls *calls = set->model->calls;
    double weights[PANEL_SAMPLES] = {0};
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        double *row = panel + j * count;
        lc_calls_standardize(calls, set->variants[j], first, count, row);
        for (size_t i = 0; i < count; i++)
            weights[i] += row[i] * row[i];
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = weights[i] > 0 ? 1 / sqrt(weights[i]) : 0;
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        for (size_t i = 0; i < count; i++)
            panel[j * count + i] *= weights[i];
    }
}

static bool is_wanted(const LcSet *set, const LcFit *fits, size_t direction)
{
    size_t rank = set->shape.n_fixed_effects;
    return direction < rank || isnan(fits[direction - rank].lrt);
}

static void form_over_variants(const LcSet *set, const LcFit *fits, Work *work)
{
    size_t stride = set->model->design->stride;
    size_t n_directions = set->shape.n_fixed_effects + set->shape.n_responses;
    size_t size = set->shape.n_variants;
    int k = (int)size;
    memset(work->dots, 0, n_directions * size * sizeof *work->dots);
    for (size_t first = 0; first < stride && lc_may_continue(set->stop, NULL);
         first += PANEL_SAMPLES) {
        int count = (int)MIN(PANEL_SAMPLES, stride - first);
        fill_panel(set, first, (size_t)count, work->panel);
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, k, count, 1, work->panel, count, 1,
                    work->matrix, k);
        /* One direction a call, so that its bits do not depend on the others. */
        for (size_t d = 0; d < n_directions; d++) {
            if (is_wanted(set, fits, d))
                cblas_dgemv(CblasRowMajor, CblasNoTrans, k, count, 1, work->panel, count,
                            set->model->directions + d * stride + first, 1, 1,
                            work->dots + d * size, 1);
        }
    }
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, k, (int)set->shape.n_fixed_effects, -1,
                work->dots, k, 1, work->matrix, k);
}

static void fit_responses(const LcSet *set, Work *work, LcFit *fits)
{
    size_t size = work->reduced.size;
    int n = (int)size;
    const double *directions = work->reduced.over_samples ? set->model->directions : work->dots;
    size_t stride = work->reduced.over_samples ? set->model->design->stride : size;
    LcLikelihood likelihood;
    lc_likelihood_start(&likelihood, &work->reduced, work->inverse_pivots);
    for (size_t r = 0; r < set->shape.n_responses; r++) {
        if (!isnan(fits[r].lrt))
            continue;
        memcpy(work->response, directions + (set->shape.n_fixed_effects + r) * stride,
               size * sizeof *work->response);
        LAPACKE_dormtr_work(LAPACK_COL_MAJOR, 'L', 'U', 'T', n, 1, work->matrix, n,
                            work->reflector_scales, work->response, n, work->lapack_work, 1);
        lc_likelihood_maximize(&likelihood, work->response, &fits[r]);
    }
}

bool lc_exact_route(const LcSet *set, LcArena *arena, LcFit *fits, GError **error)
{
    if (!lc_arena_reset(arena, lc_exact_route_bytes(set->shape), error))
        return false;
    Work work = lay_out(set->shape, arena);
    size_t size = work.reduced.size;
    int n = (int)size;
    memset(work.matrix, 0, size * size * sizeof *work.matrix);
    if (work.reduced.over_samples)
        lc_sample_kernel_double(set, work.matrix, size, work.panel);
    else
        form_over_variants(set, fits, &work);
    if (!lc_may_continue(set->stop, error))
        return false;
    LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'U', n, work.matrix, n, work.reduced.diagonal,
                        work.reduced.off_diagonal, work.reflector_scales, work.lapack_work,
                        n * LAPACK_BLOCK);
    fit_responses(set, &work, fits);
    return true;
}
