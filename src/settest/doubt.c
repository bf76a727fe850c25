/* All doubts are to first order. With x = (T + I / g)^-1 response, an error E in T moves the fit by
 * x'Ex dof / unexplained, and the log determinant by the trace of (T + I / g)^-1 E. */
#include "settest/doubt.h"

#include <float.h>
#include <math.h>

static const double ALLOWED_ERROR = 1e-3;
static const double NOISE_SIGMAS = 5;

LcNoise lc_float_noise(double norm, size_t size)
{
    /* Rounding errors are spread over all directions, so each gets a small part. */
    double total = FLT_EPSILON * norm;
    return (LcNoise){.direction = total * fmin(1, 2 / sqrt((double)size)), .trace = total};
}

/* In log g, by central differences over the whole margin. */
static double slope_at(const double *values, int point)
{
    static const double WEIGHTS[LC_LATTICE_MARGIN] = {4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280};
    double sum = 0;
    for (int d = 1; d <= LC_LATTICE_MARGIN; d++)
        sum += WEIGHTS[d - 1] * (values[point + d] - values[point - d]);
    return fabs(sum) / LC_LATTICE_STEP;
}

typedef struct {
    const LcLikelihood *likelihood;
    const LcNoise *noise;
    const LcCurve *curve;
} Evidence;

/* x'x and x'Tx, both times dof / unexplained. They follow from the fit and its slope. */
typedef struct {
    double length, image;
} Solution;

static Solution solution_at(Evidence evidence, int point)
{
    const LcLikelihood *likelihood = evidence.likelihood;
    double slope = slope_at(evidence.curve->fit, point);
    double g = likelihood->g[point];
    if (likelihood->over_samples)
        return (Solution){g * fabs(likelihood->dof - slope), slope};
    double odds = 1 / evidence.curve->unexplained[point] - 1;
    return (Solution){g * slope, fabs(likelihood->dof * odds - slope)};
}

/* How far noise may have moved each part of the gain. */
typedef struct {
    double fit, penalty;
} Doubt;

static Doubt entry_doubt(Evidence evidence, int point, Solution x)
{
    const LcNoise *noise = evidence.noise;
    double g = evidence.likelihood->g[point];
    double log_determinant = fabs(evidence.likelihood->log_determinant[point]);
    double fit = 2 * noise->factor * sqrt(x.length * x.image) + noise->direction * x.length;
    double penalty = 2 * noise->factor * sqrt(g * log_determinant) + g * noise->trace;
    return (Doubt){NOISE_SIGMAS * fit, NOISE_SIGMAS * penalty};
}

/* The most that the squares of Vx can add up to. */
static double spread_of(Evidence evidence, Solution x)
{
    return x.image + evidence.noise->weights.projected * x.length;
}

/* Rows of V have length 1, so no entry of Vx exceeds the length of x, and no sample's part in the
 * trace exceeds g. That limits how few samples can carry either sum. */
static Doubt weight_doubt(Evidence evidence, int point, Solution x)
{
    LcWeightNoise noise = evidence.noise->weights;
    if (noise.worst == 0)
        return (Doubt){0};
    double spread = spread_of(evidence, x);
    double rank = slope_at(evidence.likelihood->log_determinant, point);
    double variance = rank * fabs(evidence.likelihood->g[point] - rank / noise.n_samples);
    return (Doubt){
        fmin(noise.worst * spread, NOISE_SIGMAS * noise.widest * sqrt(spread * x.length)),
        fmin(noise.worst * rank, NOISE_SIGMAS * noise.typical * sqrt(variance)),
    };
}

/* The bound on the fit allows for a few samples that carry all of it, and is seldom near the truth.
 * Where that matters, beside the maximum, the error is measured once, as a share of the spread. */
typedef struct {
    int point;
    double share; /* NAN until it is needed */
} Measurement;

static double measured_share(Evidence evidence, Measurement *measurement)
{
    LcWeightNoise noise = evidence.noise->weights;
    int at = measurement->point;
    if (isnan(measurement->share) && at < evidence.likelihood->n_usable - LC_LATTICE_MARGIN)
        measurement->share = fabs(noise.measure(noise.context, at)) * evidence.likelihood->dof /
                             evidence.curve->unexplained[at] /
                             spread_of(evidence, solution_at(evidence, at));
    return measurement->share;
}

/* The most that the gain can be at the upper bound, judged from `point` and the one before: the log
 * determinant is convex in log g, and 1 / unexplained is concave in g. What follows from that is
 * convex in log g, so between `point` and the bound it is no higher than at both ends. Rounded
 * weights change what is explained by a limited factor at every g. */
static double ceiling_at_bound(Evidence evidence, int point)
{
    Doubt doubt = entry_doubt(evidence, point, solution_at(evidence, point));
    const LcLikelihood *likelihood = evidence.likelihood;
    const LcCurve *curve = evidence.curve;
    double dof = likelihood->dof;
    double steps = likelihood->n_points - 1 - LC_LATTICE_MARGIN - point;
    double penalty_rise =
        likelihood->log_determinant[point] - likelihood->log_determinant[point - 1] - doubt.penalty;
    double fit_rise = fabs(curve->fit[point] - curve->fit[point - 1]) + doubt.fit;
    double elasticity = fmin(1, fit_rise / dof / (1 - exp(-LC_LATTICE_STEP)));
    double growth = 1 + elasticity * expm1(steps * LC_LATTICE_STEP);
    double worst = evidence.noise->weights.worst;
    double kept = 1 - worst * (growth / curve->unexplained[point] - 1);
    return curve->gain[point] + doubt.fit + doubt.penalty + dof * log(growth / kept) -
           steps * fmax(penalty_rise, 0) + worst * (double)likelihood->size;
}

/* All the doubt at a point, or between two. */
typedef struct {
    double others;
    double weights, spread; /* the bound on what rounded weights do to the fit, and its base */
} Total;

static Total between(Total low, Total high, double share)
{
    return (Total){low.others + share * (high.others - low.others),
                   low.weights + share * (high.weights - low.weights),
                   low.spread + share * (high.spread - low.spread)};
}

static bool fits_in(Evidence evidence, Measurement *measurement, int point, Total doubt,
                    double room)
{
    room -= doubt.others;
    if (doubt.weights <= room)
        return true;
    /* x turns a little from one point to the next, so the measured share is doubled. */
    return doubt.weights > 0 && room > 0 && abs(point - measurement->point) <= 1 &&
           2 * measured_share(evidence, measurement) * doubt.spread <= room;
}

/* The first point at or just before which the true gain may be too high, or else the end of those
 * that can be judged. `best` is the place of the maximum, in points. */
static int first_doubtful_point(Evidence evidence, LcFit fit, double best)
{
    double allowed = ALLOWED_ERROR * (1 + fit.lrt);
    Measurement measurement = {(int)round(fmax(best, LC_LATTICE_MARGIN)), NAN};
    Total before = {0};
    int p = LC_LATTICE_MARGIN;
    for (; p < evidence.likelihood->n_usable - LC_LATTICE_MARGIN; p++) {
        Solution x = solution_at(evidence, p);
        Doubt entries = entry_doubt(evidence, p, x);
        Doubt weights = weight_doubt(evidence, p, x);
        Total total = {entries.fit + entries.penalty + weights.penalty, weights.fit,
                       spread_of(evidence, x)};
        if (!fits_in(evidence, &measurement, p, total, allowed + fit.lrt - evidence.curve->gain[p]))
            break;
        if (p - 1 < best && best < p &&
            !fits_in(evidence, &measurement, p, between(before, total, best - (p - 1)), allowed))
            break;
        before = total;
    }
    return p;
}

bool lc_fit_is_trustworthy(const LcLikelihood *likelihood, const LcNoise *noise,
                           const LcCurve *curve, LcFit fit)
{
    Evidence evidence = {likelihood, noise, curve};
    double best = log(fit.h2 / (1 - fit.h2) / likelihood->g[0]) / LC_LATTICE_STEP;
    int end = first_doubtful_point(evidence, fit, best);
    if (end == likelihood->n_points - LC_LATTICE_MARGIN)
        return true;
    /* Noise grows with g, so the last points can often only be bounded from earlier ones. */
    for (int p = end - 1; p >= LC_LATTICE_MARGIN && p - 1 > best; p--) {
        if (curve->gain[p] < fit.lrt - 1 && ceiling_at_bound(evidence, p) < fit.lrt)
            return true;
    }
    return false;
}
