/* Finding every eigenvalue would take ten times as long as these routes, of which the first that
 * can meet the tolerance is taken:
 *
 *   leading_eigenvalues.h   where LD is strong, for any statistic
 *   moment_bounds.h         otherwise, for a statistic that is not far out in the tail
 *   band_quadrature.h       for all others */
#include "locinet/ld_spectrum.h"

#include "settest/band_quadrature.h"
#include "settest/ld_matrix.h"
#include "settest/leading_eigenvalues.h"
#include "settest/moment_bounds.h"

#include <math.h>
#include <string.h>

/* Further above the mean than this many standard deviations, the bounds are seldom close enough. */
static const double MAX_BOUNDED_Z = 5;

typedef struct {
    LcLdMatrix ld;
    LcLanczos lanczos;
    float *reduction;
    double *band;
    LcBandQuadrature quadrature;
} Work;

struct LcLdSpectrum {
    const LcSimd *simd;
    LcArena arena;
    Work work;
    float dither[LC_DITHER_SIZE];

    /* The rest is found when it is first needed. */
    double traces[4];       /* tr R to tr R^4; the last two are 0 until then */
    LcChiSquareSum leading; /* has no terms where that route is not taken */
    LcMomentBounds bounds;
    bool has_bounds;
    LcChiSquare points[LC_QUADRATURE_POINTS];
    size_t n_points;
};

LcLdSpectrum *lc_ld_spectrum_new(void)
{
    LcLdSpectrum *spectrum = g_new0(LcLdSpectrum, 1);
    spectrum->simd = lc_chosen_simd();
    lc_fill_dither(spectrum->dither);
    return spectrum;
}

void lc_ld_spectrum_free(LcLdSpectrum *spectrum)
{
    if (!spectrum)
        return;
    lc_arena_clear(&spectrum->arena);
    g_free(spectrum);
}

static Work lay_out(size_t n_samples, size_t n_variants, LcArena *arena)
{
    Work work = {lc_ld_matrix_lay_out(n_samples, n_variants, arena)};
    LcSymmetric matrix = work.ld.matrix;
    work.lanczos = lc_lanczos_lay_out(matrix, arena);
    work.reduction = LC_TAKE(arena, float, lc_reduction_work(matrix.stride));
    work.band = LC_TAKE(arena, double, (LC_BAND_ENTRIES * matrix.stride));
    work.quadrature = lc_band_quadrature_lay_out(matrix.size, arena);
    return work;
}

static size_t work_bytes(size_t n_samples, size_t n_variants)
{
    LcArena measure = {0};
    lay_out(n_samples, n_variants, &measure);
    return measure.used;
}

static bool make_room(LcLdSpectrum *spectrum, size_t n_samples, size_t n_variants, GError **error)
{
    if (!lc_arena_reset(&spectrum->arena, work_bytes(n_samples, n_variants), error))
        return false;
    spectrum->work = lay_out(n_samples, n_variants, &spectrum->arena);
    spectrum->work.ld.dither = spectrum->dither;
    return true;
}

/* Once the matrix is formed. */
static bool take_in(LcLdSpectrum *spectrum, size_t n_variants, const LcStop *stop, GError **error)
{
    Work *work = &spectrum->work;
    double trace = (double)n_variants,
           squares = lc_trace_of_product(work->ld.matrix, work->ld.matrix);
    memcpy(spectrum->traces, (double[4]){trace, squares}, sizeof spectrum->traces);
    spectrum->leading = lc_leading_eigenvalues(&work->lanczos, trace, squares, stop);
    spectrum->n_points = 0;
    return lc_may_continue(stop, error);
}

bool lc_ld_spectrum_load(LcLdSpectrum *spectrum, const LcCalls *calls, const LcStop *stop,
                         GError **error)
{
    if (!make_room(spectrum, calls->n_samples, calls->n_variants, error))
        return false;
    lc_ld_matrix_form(&spectrum->work.ld, spectrum->simd, calls, stop);
    return take_in(spectrum, calls->n_variants, stop, error);
}

bool lc_ld_spectrum_load_rows(LcLdSpectrum *spectrum, const LcVariantRows *rows, const LcStop *stop,
                              GError **error)
{
    if (!make_room(spectrum, rows->n_samples, rows->n_variants, error))
        return false;
    lc_ld_matrix_form_from_rows(&spectrum->work.ld, spectrum->simd, rows, stop);
    return take_in(spectrum, rows->n_variants, stop, error);
}

double lc_ld_spectrum_effective_size(const LcLdSpectrum *spectrum)
{
    return spectrum->traces[0] * spectrum->traces[0] / spectrum->traces[1];
}

/* ln p, or NAN where the bounds are further apart than the tolerance. */
static double bounded_tail(LcLdSpectrum *spectrum, double statistic, const LcStop *stop)
{
    double *traces = spectrum->traces;
    if (statistic > traces[0] + MAX_BOUNDED_Z * sqrt(2 * traces[1]))
        return NAN;
    if (traces[2] == 0) {
        LcLdMatrix *ld = &spectrum->work.ld;
        lc_ld_matrix_square(ld, spectrum->simd, stop);
        traces[2] = lc_trace_of_product(ld->square, ld->matrix);
        traces[3] = lc_trace_of_product(ld->square, ld->square);
        spectrum->has_bounds = lc_moment_bounds(traces, &spectrum->bounds);
    }
    if (!spectrum->has_bounds)
        return NAN;
    double light =
        lc_log_chi_square_sum_tail((LcChiSquareSum){spectrum->bounds.lightest, 2}, statistic);
    double heavy =
        lc_log_chi_square_sum_tail((LcChiSquareSum){spectrum->bounds.heaviest, 3}, statistic);
    double middle = (light + heavy) / 2;
    return fabs(heavy - light) <= 0.01 * G_LN10 - 0.005 * middle ? middle : NAN;
}

bool lc_ld_spectrum_tail(LcLdSpectrum *spectrum, double statistic, const LcStop *stop,
                         double *log_p, GError **error)
{
    *log_p = spectrum->leading.count > 0 ? lc_log_chi_square_sum_tail(spectrum->leading, statistic)
                                         : bounded_tail(spectrum, statistic, stop);
    if (!isnan(*log_p))
        return lc_may_continue(stop, error);
    if (spectrum->n_points == 0) {
        /* The reduction overwrites its matrix, and a later statistic may still need this one. */
        Work *work = &spectrum->work;
        LcSymmetric copy = work->ld.square;
        memcpy(copy.values, work->ld.matrix.values, copy.stride * copy.stride * sizeof(float));
        spectrum->simd->reduce_to_band(copy, INFINITY, work->reduction, stop, work->band);
        if (!lc_may_continue(stop, error))
            return false;
        spectrum->n_points = lc_band_quadrature(&work->quadrature, work->band, spectrum->points);
    }
    *log_p = lc_log_chi_square_sum_tail((LcChiSquareSum){spectrum->points, spectrum->n_points},
                                        statistic);
    return true;
}

double lc_ld_spectrum_seconds(size_t n_samples, size_t n_variants)
{
    double size = (double)lc_ld_matrix_size(n_samples, n_variants);
    return 2e-5 + (double)n_variants * (5e-8 + 7e-12 * size * (double)n_samples) +
           2e-9 * size * size;
}

size_t lc_ld_spectrum_bytes(size_t n_samples, size_t n_variants)
{
    /* The largest Z'Z needs more than the ZZ' that takes over from it. */
    return MAX(work_bytes(n_samples, n_variants),
               work_bytes(n_samples, MIN(n_variants, lc_ld_matrix_limit(n_samples))));
}
