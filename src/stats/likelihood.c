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

/* Beyond g = NOISE_CEILING / noise, T + I / g might not even be positive definite. */
static const double NOISE_CEILING = 0.02;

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
    int last = point_below(NOISE_CEILING / matrix->noise.trace);
    int first = MIN(point_below(SMALLEST_EFFECT / sqrt(sqrt(squares) * trace)), last);
    likelihood->reaches_bound = last == BOUND_POINT;
    likelihood->first_point = first - MARGIN;
    likelihood->n_points = last - first + 1 + 2 * MARGIN;
    double ratio = exp(LATTICE_STEP);
    likelihood->g[0] = g_at(likelihood->first_point);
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
        }
        if (i % ROWS_BETWEEN_CHECKS == 0)
            take_logs(likelihood, products, 1e-80);
    }
    take_logs(likelihood, products, INFINITY);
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

static LcFit find_maximum(const LcLikelihood *likelihood, const double *gain)
{
    int last = likelihood->n_points - 1 - MARGIN;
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

static double slope_at(const double *values, int point)
{
    return (values[point + 1] - values[point - 1]) / (2 * LATTICE_STEP);
}

/* The standard deviation of the gain's error, to first order. With x = (I + gT)^-1 response, the
 * slope of `fit` in log g gives the length of x, which is how hard an error in T pulls on it. */
static double gain_noise(const LcLikelihood *likelihood, const Curve *curve, int point)
{
    const LcTridiagonal *matrix = likelihood->matrix;
    double g = likelihood->g[point];
    double slope = fabs(slope_at(curve->fit, point));
    double pull = matrix->over_samples ? fabs(matrix->dof - slope) : slope;
    double odds = fabs(1 / curve->unexplained[point] - 1);
    double spread = g * (pull * matrix->dof * odds + fabs(likelihood->log_determinant[point]));
    return 2 * matrix->noise.factor * sqrt(spread) +
           g * (pull * matrix->noise.direction + matrix->noise.trace);
}

/* Whether the true gain stays within the allowed error of `lrt` at the maximum, and below that
 * everywhere else. */
static bool is_trustworthy(const LcLikelihood *likelihood, const Curve *curve, double lrt)
{
    const LcTridiagonal *matrix = likelihood->matrix;
    double allowed = ALLOWED_ERROR * (1 + lrt);
    int last = likelihood->n_points - 1 - MARGIN;
    double noise = 0;
    for (int p = MARGIN; p <= last; p++) {
        noise = NOISE_SIGMAS * gain_noise(likelihood, curve, p);
        bool is_peak = curve->gain[p] > 0 && curve->gain[p] >= curve->gain[p - 1] &&
                       curve->gain[p] >= curve->gain[p + 1];
        double highest = is_peak ? fmin(lrt, 2 * curve->gain[p]) : curve->gain[p];
        if (!(highest + noise <= lrt + allowed))
            return false;
    }
    if (likelihood->reaches_bound)
        return true;
    /* Past the last point the log determinant only gets steeper. The fit levels off, but may yet
     * steepen for a while, though never past `dof`. */
    double rise = fmin(matrix->dof, 2 * slope_at(curve->fit, last)) -
                  slope_at(likelihood->log_determinant, last);
    double distance = log(g_at(BOUND_POINT) / likelihood->g[last]);
    return curve->gain[last] + noise + fmax(rise, 0) * distance + 1 < lrt;
}

bool lc_likelihood_maximize(const LcLikelihood *likelihood, const double *response, LcFit *fit)
{
    Curve curve = {0};
    trace_curve(likelihood, response, &curve);
    *fit = find_maximum(likelihood, curve.gain);
    return likelihood->matrix->noise.trace == 0 || is_trustworthy(likelihood, &curve, fit->lrt);
}
