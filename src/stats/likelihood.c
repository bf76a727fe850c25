#include "stats/likelihood.h"

#include <math.h>

static const double MAX_H2 = 0.99999;
static const double LATTICE_STEP = 0.4; /* in log g */

/* Points on each side of an interpolated value. The lattice goes on this far past both ends of the
 * search, and the interpolation is good to about a millionth of the gain nearby. */
enum {
    MARGIN = 4,
    BOUND_POINT = LC_LATTICE_POINTS - 1 - MARGIN
};

/* Below g = SMALLEST_EFFECT / sqrt(|T| trace T), no maximum exceeds about SMALLEST_EFFECT^2. */
static const double SMALLEST_EFFECT = 2e-3;
static const double ZERO_LRT = 1e-6;

static const double ALLOWED_ERROR = 1e-3;
static const double NOISE_SIGMAS = 5;

static double g_at(double point)
{
    return MAX_H2 / (1 - MAX_H2) * exp((point - BOUND_POINT) * LATTICE_STEP);
}

/* The last point with no more than `g`, within the part of the lattice that is searched. */
static int point_below(double g)
{
    double point = BOUND_POINT + log(g / g_at(BOUND_POINT)) / LATTICE_STEP;
    return (int)fmax(MARGIN, fmin(point, BOUND_POINT));
}

static void choose_points(LcLikelihood *likelihood)
{
    const LcTridiagonal *matrix = likelihood->matrix;
    double trace = 0;
    double squares = 0;
    for (size_t i = 0; i < matrix->size; i++) {
        double off = i > 0 ? matrix->off_diagonal[i - 1] : 0;
        trace += fabs(matrix->diagonal[i]);
        squares += matrix->diagonal[i] * matrix->diagonal[i] + 2 * off * off;
    }
    int first = point_below(SMALLEST_EFFECT / sqrt(sqrt(squares) * trace)) - MARGIN;
    likelihood->n_points = LC_LATTICE_POINTS - first;
    double ratio = exp(LATTICE_STEP);
    likelihood->g[0] = g_at(first);
    for (int p = 1; p < likelihood->n_points; p++)
        likelihood->g[p] = likelihood->g[p - 1] * ratio;
}

/* Moves running products into the log determinants, before they underflow or at the end. */
static void take_logs(LcLikelihood *likelihood, double *products, double below)
{
    for (int p = 0; p < likelihood->n_points; p++) {
        if (products[p] < below) {
            likelihood->log_determinant[p] -= log(products[p]);
            products[p] = 1;
        }
    }
}

void lc_likelihood_start(LcLikelihood *likelihood, const LcTridiagonal *matrix,
                         double *inverse_pivots)
{
    enum {
        ROWS_BETWEEN_CHECKS = 16
    };
    *likelihood = (LcLikelihood){.matrix = matrix, .inverse_pivots = inverse_pivots};
    choose_points(likelihood);
    size_t n_points = (size_t)likelihood->n_points;
    double inverse_g[LC_LATTICE_POINTS] = {0};
    double products[LC_LATTICE_POINTS] = {0};
    double previous[LC_LATTICE_POINTS] = {0};
    double lowest[LC_LATTICE_POINTS] = {0};
    for (size_t p = 0; p < n_points; p++) {
        inverse_g[p] = 1 / likelihood->g[p];
        products[p] = 1;
    }
    for (size_t i = 0; i < matrix->size; i++) {
        double diagonal = matrix->diagonal[i];
        double off = i > 0 ? matrix->off_diagonal[i - 1] : 0;
        for (size_t p = 0; p < n_points; p++) {
            previous[p] = 1 / (diagonal + inverse_g[p] - off * off * previous[p]);
            inverse_pivots[i * n_points + p] = previous[p];
            products[p] *= previous[p] * inverse_g[p];
            lowest[p] = MIN(lowest[p], previous[p]);
        }
        if (i % ROWS_BETWEEN_CHECKS == 0)
            take_logs(likelihood, products, 1e-80);
    }
    take_logs(likelihood, products, INFINITY);
    while (likelihood->n_usable < likelihood->n_points && lowest[likelihood->n_usable] >= 0)
        likelihood->n_usable++;
}

/* One response at every point: the gain is `fit` less the log determinant. */
typedef struct {
    double unexplained[LC_LATTICE_POINTS]; /* r' (I + gA)^-1 r */
    double fit[LC_LATTICE_POINTS];
    double gain[LC_LATTICE_POINTS];
} Curve;

static void trace_curve(const LcLikelihood *likelihood, const double *response, Curve *curve)
{
    const LcTridiagonal *matrix = likelihood->matrix;
    size_t n_points = (size_t)likelihood->n_points;
    double solved[LC_LATTICE_POINTS] = {0};
    double form[LC_LATTICE_POINTS] = {0};
    for (size_t i = 0; i < matrix->size; i++) {
        const double *inverse_pivots = likelihood->inverse_pivots + i * n_points;
        double off = i > 0 ? matrix->off_diagonal[i - 1] : 0;
        for (size_t p = 0; p < n_points; p++) {
            double forward = response[i] - off * solved[p];
            solved[p] = forward * inverse_pivots[p];
            form[p] += forward * solved[p];
        }
    }
    /* Rounding leaves r a little longer or shorter than 1, which the gain would magnify by `dof`.
     */
    double length = 0;
    for (size_t i = 0; i < matrix->size; i++)
        length += response[i] * response[i];
    for (size_t p = 0; p < n_points; p++) {
        if (matrix->over_samples)
            curve->unexplained[p] = length > 0 ? form[p] / likelihood->g[p] / length : 1;
        else
            curve->unexplained[p] = 1 - form[p];
        curve->fit[p] = -matrix->dof * log(curve->unexplained[p]);
        curve->gain[p] = curve->fit[p] - likelihood->log_determinant[p];
    }
}

/* The polynomial through the values within MARGIN points of `center`, and its first two
 * derivatives, at `offset` points from there. */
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
} Place;

static Place evaluate(const Interpolant *curve, double offset)
{
    Place place = {.offset = offset};
    for (int i = 2 * MARGIN; i >= 0; i--) {
        double distance = offset - (i - MARGIN);
        place.curvature = place.curvature * distance + 2 * place.slope;
        place.slope = place.slope * distance + place.value;
        place.value = place.value * distance + curve->differences[i];
    }
    return place;
}

/* The maximum between the offsets `low` and `high`, by Newton's method within a bracket. */
static Place climb(const Interpolant *curve, double low, double high)
{
    enum {
        MAX_STEPS = 40
    };
    Place place = evaluate(curve, 0);
    for (int step = 0; step < MAX_STEPS; step++) {
        if (place.slope > 0)
            low = place.offset;
        else
            high = place.offset;
        double next = place.offset - place.slope / place.curvature;
        if (!(place.curvature < 0 && next >= low && next <= high))
            next = (low + high) / 2;
        if (fabs(next - place.offset) < 1e-7)
            break;
        place = evaluate(curve, next);
    }
    return place;
}

double lc_log_determinant(const LcLikelihood *likelihood, double g)
{
    double point = log(g / likelihood->g[0]) / LATTICE_STEP;
    if (point < MARGIN)
        return likelihood->log_determinant[0] * g / likelihood->g[0];
    Interpolant curve = interpolate(likelihood->log_determinant + (int)point);
    return evaluate(&curve, point - floor(point)).value;
}

static LcFit find_maximum(const LcLikelihood *likelihood, const double *gain)
{
    int last = likelihood->n_usable - 1 - MARGIN;
    LcFit best = {0};
    for (int p = MARGIN; p <= last; p++) {
        if ((p > MARGIN && gain[p] < gain[p - 1]) || (p < last && gain[p] < gain[p + 1]))
            continue;
        Interpolant curve = interpolate(gain + p);
        Place peak = climb(&curve, p > MARGIN ? -1 : 0, p < last ? 1 : 0);
        if (peak.value > fmax(best.lrt, ZERO_LRT)) {
            double g = likelihood->g[p] * exp(peak.offset * LATTICE_STEP);
            best = (LcFit){peak.value, g / (1 + g)};
        }
    }
    return best;
}

/* How far noise may have moved each part of the gain. */
typedef struct {
    double fit, penalty;
} Doubt;

/* To first order. With x = (I + gT)^-1 response, the slope of the fit in log g gives the length of
 * x, which is how hard an error in T pulls on the fit. */
static Doubt doubt_at(const LcLikelihood *likelihood, const Curve *curve, int point)
{
    const LcTridiagonal *matrix = likelihood->matrix;
    LcNoise noise = matrix->noise;
    double g = likelihood->g[point];
    double slope = fabs(curve->fit[point + 1] - curve->fit[point - 1]) / (2 * LATTICE_STEP);
    double pull = matrix->over_samples ? fabs(matrix->dof - slope) : slope;
    double odds = fabs(1 / curve->unexplained[point] - 1);
    double fit =
        2 * noise.factor * sqrt(g * pull * matrix->dof * odds) + g * pull * noise.direction;
    double penalty =
        2 * noise.factor * sqrt(g * fabs(likelihood->log_determinant[point])) + g * noise.trace;
    return (Doubt){NOISE_SIGMAS * fit, NOISE_SIGMAS * penalty};
}

/* The most that the gain can be at the upper bound, judged from `point` and the one before: the log
 * determinant is convex in log g, and 1 / unexplained is concave in g. What follows from that is
 * convex in log g, so between `point` and the bound it is no higher than at both ends. */
static double ceiling_at_bound(const LcLikelihood *likelihood, const Curve *curve, int point,
                               Doubt doubt)
{
    double dof = likelihood->matrix->dof;
    double steps = likelihood->n_points - 1 - MARGIN - point;
    double penalty_rise =
        likelihood->log_determinant[point] - likelihood->log_determinant[point - 1] - doubt.penalty;
    double fit_rise = fabs(curve->fit[point] - curve->fit[point - 1]) + doubt.fit;
    double elasticity = fmin(1, fit_rise / dof / (1 - exp(-LATTICE_STEP)));
    return curve->gain[point] + doubt.fit + doubt.penalty +
           dof * log1p(elasticity * expm1(steps * LATTICE_STEP)) - steps * fmax(penalty_rise, 0);
}

/* Whether the true gain is within the allowed error of `lrt` at the maximum, and no higher than
 * that anywhere. Noise grows with g, so the last points can often only be bounded from earlier
 * ones. */
static bool is_trustworthy(const LcLikelihood *likelihood, const Curve *curve, LcFit fit)
{
    double limit = fit.lrt + ALLOWED_ERROR * (1 + fit.lrt);
    double best_g = fit.h2 / (1 - fit.h2);
    for (int p = MARGIN; p < likelihood->n_usable - MARGIN; p++) {
        Doubt doubt = doubt_at(likelihood, curve, p);
        bool is_past_best = likelihood->g[p - 1] > best_g;
        bool is_next_to_best = !is_past_best && likelihood->g[p] > best_g;
        if (!((is_next_to_best ? fit.lrt : curve->gain[p]) + doubt.fit + doubt.penalty <= limit))
            return false;
        if (is_past_best && curve->gain[p] < fit.lrt - 1 &&
            ceiling_at_bound(likelihood, curve, p, doubt) < fit.lrt)
            return true;
    }
    return likelihood->n_usable == likelihood->n_points;
}

bool lc_likelihood_maximize(const LcLikelihood *likelihood, const double *response, LcFit *fit)
{
    Curve curve = {0};
    trace_curve(likelihood, response, &curve);
    *fit = find_maximum(likelihood, curve.gain);
    return likelihood->matrix->noise.trace == 0 || is_trustworthy(likelihood, &curve, *fit);
}
