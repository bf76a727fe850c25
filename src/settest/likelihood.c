#include "settest/likelihood.h"

#include "settest/kernel_features.h"

#include <math.h>
#include <string.h>

static const double MAX_H2 = 0.99999;

enum {
    MARGIN = LC_GRID_MARGIN,
    BOUND_POINT = LC_GRID_POINTS - 1 - MARGIN /* where h2 is MAX_H2, on the full grid */
};

/* The search begins at g = SMALLEST_EFFECT / sqrt(|T| trace(T)), where |T| is the Frobenius norm.
 * At a smaller g, no maximum of lrt exceeds about SMALLEST_EFFECT^2. */
static const double SMALLEST_EFFECT = 2e-3;
static const double ZERO_LRT = 1e-6; /* a maximum up to this counts as 0 */

static double g_at(double point)
{
    return MAX_H2 / (1 - MAX_H2) * exp((point - BOUND_POINT) * LC_GRID_STEP);
}

/* The last grid point whose g is at most `g`, clamped to the range that is searched. */
static int point_below(double g)
{
    double point = BOUND_POINT + log(g / g_at(BOUND_POINT)) / LC_GRID_STEP;
    return (int)fmax(MARGIN, fmin(point, BOUND_POINT));
}

void lc_likelihood_lay_out(LcLikelihood *likelihood, LcTestShape shape, LcArena *arena)
{
    size_t size = lc_test_kernel_size(shape);
    size_t band_entries = LC_BAND_ENTRIES * (lc_round_up(size, LC_ROW_GROUP) + LC_BANDWIDTH);
    likelihood->size = size;
    likelihood->mean = 0;
    likelihood->is_sample_gram = lc_uses_sample_gram(shape);
    likelihood->dof = (double)(shape.n_samples - shape.n_fixed_effects);
    likelihood->band = LC_TAKE(arena, double, band_entries);
    likelihood->response = LC_TAKE(arena, double, size);
    likelihood->factors.entries = LC_TAKE(arena, double, (band_entries * LC_GRID_POINTS));
}

/* Returns the trace of T. */
static double choose_points(LcLikelihood *likelihood)
{
    double trace = 0;
    double squares = 0;
    for (size_t i = 0; i < likelihood->size; i++) {
        const double *row = likelihood->band + i * LC_BAND_ENTRIES;
        trace += fabs(row[0]);
        for (size_t d = 0; d < LC_BAND_ENTRIES; d++)
            squares += (d > 0 ? 2 : 1) * row[d] * row[d];
    }
    int first = point_below(SMALLEST_EFFECT / sqrt(sqrt(squares) * trace)) - MARGIN;
    first -= first % LC_POINT_GROUP;
    likelihood->n_points = LC_GRID_POINTS - first;
    double ratio = exp(LC_GRID_STEP);
    for (int p = 0; p < likelihood->n_points; p++) {
        likelihood->g[p] = p > 0 ? likelihood->g[p - 1] * ratio : g_at(first);
        likelihood->inverse_g[p] = 1 / likelihood->g[p];
    }
    return trace;
}

/* Both by central differences. */
double lc_grid_slope(const double *values, int point)
{
    static const double WEIGHTS[MARGIN] = {4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280};
    double sum = 0;
    for (int d = 1; d <= MARGIN; d++)
        sum += WEIGHTS[d - 1] * (values[point + d] - values[point - d]);
    return fabs(sum) / LC_GRID_STEP;
}

static double grid_curvature(const double *values, int point)
{
    static const double WEIGHTS[MARGIN] = {8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};
    double sum = 0;
    for (int d = 1; d <= MARGIN; d++)
        sum += WEIGHTS[d - 1] * (values[point + d] - 2 * values[point] + values[point - d]);
    return sum / (LC_GRID_STEP * LC_GRID_STEP);
}

/* The log determinant's first two derivatives are the sums of s and of s (1 - s), and l (1 - s) is
 * s / g. */
static LcShares shares_at(const LcLikelihood *likelihood, double trace, int point)
{
    static const double DIFFERENCES_ERROR = 1e-4; /* relative; the spread's terms nearly cancel */
    double sum = lc_grid_slope(likelihood->log_determinant, point);
    double squares = sum - grid_curvature(likelihood->log_determinant, point);
    double center = 1 - sum * likelihood->inverse_g[point] / trace;
    double spread = fabs(sum * center - squares) + DIFFERENCES_ERROR * sum;
    return (LcShares){sum, center, spread * likelihood->inverse_g[point]};
}

/* products[p] is a running product of factors of 1 / det(I + gT), which spares a logarithm for each
 * row. This moves those that are less than `below` into the log determinants, before they can
 * underflow. */
static void take_logs(LcLikelihood *likelihood, double *products, double below)
{
    for (int p = 0; p < likelihood->n_points; p++) {
        if (products[p] < below) {
            likelihood->log_determinant[p] -= log(products[p]);
            products[p] = 1;
        }
    }
}

void lc_likelihood_start(LcLikelihood *likelihood, const LcSimd *simd)
{
    enum {
        ROWS_BETWEEN_CHECKS = 16
    };
    double trace = choose_points(likelihood);
    likelihood->simd = simd;
    likelihood->factors.n_points = (size_t)likelihood->n_points;
    likelihood->factors.inverse_g = likelihood->inverse_g;
    LcBandFactors factors = likelihood->factors;
    memset(factors.entries, 0, factors.n_points * LC_BANDWIDTH * LC_BAND_ENTRIES * sizeof(double));
    _Alignas(64) double products[LC_GRID_POINTS];
    _Alignas(64) int64_t signs[LC_GRID_POINTS] = {0};
    for (size_t p = 0; p < LC_GRID_POINTS; p++) {
        products[p] = 1;
        likelihood->log_determinant[p] = 0;
    }
    for (size_t i = 0; i < likelihood->size; i += ROWS_BETWEEN_CHECKS) {
        simd->factor_rows(likelihood->band, i, MIN(i + ROWS_BETWEEN_CHECKS, likelihood->size),
                          factors, products, signs);
        take_logs(likelihood, products, 1e-80);
    }
    take_logs(likelihood, products, INFINITY);
    likelihood->n_usable = 0;
    while (likelihood->n_usable < likelihood->n_points && signs[likelihood->n_usable] >= 0)
        likelihood->n_usable++;
    for (int p = MARGIN; p < likelihood->n_usable - MARGIN; p++)
        likelihood->shares[p] = shares_at(likelihood, trace, p);
}

static void fill_curve(const LcLikelihood *likelihood, LcCurve *curve)
{
    const double *response = likelihood->response;
    double form[LC_GRID_POINTS];
    likelihood->simd->solve_band(likelihood->factors, response, likelihood->size, form);
    /* With the sample Gram matrix, rss = b' (T + I / g)^-1 b / g. It is divided by b'b, because
     * rounding leaves that a little off 1, and lrt would magnify the difference by n - d. With the
     * feature Gram matrix, rss = 1 - b' (T + I / g)^-1 b. With a `mean`, rss = a + a^2 g z' (T + I
     * / g)^-1 z, for the `response` z and a = 1 / (1 + g mean). */
    double length = 0;
    for (size_t i = 0; likelihood->is_sample_gram && i < likelihood->size; i++)
        length += response[i] * response[i];
    for (int p = 0; p < likelihood->n_points; p++) {
        double a = 1 / (1 + likelihood->g[p] * likelihood->mean);
        if (likelihood->mean > 0)
            curve->rss[p] = a + a * a * likelihood->g[p] * form[p];
        else if (likelihood->is_sample_gram)
            curve->rss[p] = length > 0 ? form[p] / likelihood->g[p] / length : 1;
        else
            curve->rss[p] = 1 - form[p];
        curve->rss_term[p] = -likelihood->dof * log(curve->rss[p]);
        curve->lrt[p] = curve->rss_term[p] - likelihood->log_determinant[p];
    }
}

void lc_likelihood_solve(const LcLikelihood *likelihood, int point, double *solution)
{
    LcBandFactors factors = likelihood->factors;
    ptrdiff_t size = (ptrdiff_t)likelihood->size;
    for (ptrdiff_t i = 0; i < size; i++) {
        solution[i] = likelihood->response[i];
        for (ptrdiff_t d = MIN(i, LC_BANDWIDTH); d > 0; d--)
            solution[i] -= lc_band_factor(factors, i, (size_t)d)[point] * solution[i - d];
    }
    for (ptrdiff_t i = size - 1; i >= 0; i--) {
        solution[i] *= lc_band_factor(factors, i, 0)[point];
        for (ptrdiff_t d = MIN(size - 1 - i, LC_BANDWIDTH); d > 0; d--)
            solution[i] -= lc_band_factor(factors, i + d, (size_t)d)[point] * solution[i + d];
    }
}

/* The polynomial through the values at a grid point and at the MARGIN points on each side of it, as
 * Newton's divided differences. */
typedef struct {
    double differences[2 * MARGIN + 1];
} Interpolant;

static Interpolant interpolate(const double *center)
{
    Interpolant curve = {0};
    for (int i = 0; i <= 2 * MARGIN; i++)
        curve.differences[i] = center[i - MARGIN];
    for (int order = 1; order <= 2 * MARGIN; order++) {
        for (int i = 2 * MARGIN; i >= order; i--)
            curve.differences[i] = (curve.differences[i] - curve.differences[i - 1]) / order;
    }
    return curve;
}

typedef struct {
    double offset, value, slope, curvature;
} Evaluation;

/* The polynomial and its first two derivatives, at `offset` grid steps from its center. */
static Evaluation evaluate(const Interpolant *curve, double offset)
{
    Evaluation at = {.offset = offset};
    for (int i = 2 * MARGIN; i >= 0; i--) {
        double distance = offset - (i - MARGIN);
        at.curvature = at.curvature * distance + 2 * at.slope;
        at.slope = at.slope * distance + at.value;
        at.value = at.value * distance + curve->differences[i];
    }
    return at;
}

/* The maximum between the offsets `low` and `high`, by Newton's method within a bracket. */
static Evaluation find_local_maximum(const Interpolant *curve, double low, double high)
{
    enum {
        MAX_STEPS = 40
    };
    Evaluation at = evaluate(curve, 0);
    for (int step = 0; step < MAX_STEPS; step++) {
        if (at.slope > 0)
            low = at.offset;
        else
            high = at.offset;
        double next = at.offset - at.slope / at.curvature;
        if (!(at.curvature < 0 && next >= low && next <= high))
            next = (low + high) / 2;
        if (fabs(next - at.offset) < 1e-7)
            break;
        at = evaluate(curve, next);
    }
    return at;
}

double lc_log_determinant(const LcLikelihood *likelihood, double g)
{
    double point = log(g / likelihood->g[0]) / LC_GRID_STEP;
    /* For so small a g, the log determinant is proportional to g. */
    if (point < MARGIN)
        return likelihood->log_determinant[0] * g / likelihood->g[0];
    Interpolant curve = interpolate(likelihood->log_determinant + (int)point);
    return evaluate(&curve, point - floor(point)).value;
}

LcFit lc_likelihood_maximize(const LcLikelihood *likelihood, LcCurve *curve)
{
    fill_curve(likelihood, curve);
    const double *lrt = curve->lrt;
    int last = likelihood->n_usable - 1 - MARGIN;
    LcFit best = {0};
    for (int p = MARGIN; p <= last; p++) {
        if ((p > MARGIN && lrt[p] < lrt[p - 1]) || (p < last && lrt[p] < lrt[p + 1]))
            continue;
        Interpolant nearby = interpolate(lrt + p);
        Evaluation peak = find_local_maximum(&nearby, p > MARGIN ? -1 : 0, p < last ? 1 : 0);
        if (peak.value > fmax(best.lrt, ZERO_LRT)) {
            double g = likelihood->g[p] * exp(peak.offset * LC_GRID_STEP);
            best = (LcFit){peak.value, g / (1 + g)};
        }
    }
    return best;
}
