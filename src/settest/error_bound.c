/* The bounds are to first order, and take a random error to be within N_SIGMAS standard deviations.
 *
 * lrt(g) is the rss term, -(n - d) log rss, less the log determinant (see likelihood.h). With
 * M = (T + I / g)^-1 and x = Mb, an error E in T changes
 *
 *   the rss term by c x'Ex, where c = (n - d) / rss for the feature Gram matrix, and
 *     c = (n - d) / (g rss) for the sample Gram matrix;
 *   the log determinant by trace(ME). */
#include "settest/error_bound.h"

#include <float.h>
#include <math.h>

static const double TOLERANCE = 1e-3; /* times 1 + lrt */
static const double N_SIGMAS = 5;

LcGramError lc_float_error(double norm, size_t size)
{
    /* The errors are spread over all directions, so one unit vector sees only a part of them. */
    double total = FLT_EPSILON * norm;
    return (LcGramError){.quadratic_sd = total * fmin(1, 2 / sqrt((double)size)),
                         .trace_sd = total};
}

typedef struct {
    const LcLikelihood *likelihood;
    const LcGramError *rounding;
    const LcCurve *curve;
} Inputs;

/* Quadratic forms in x at one grid point, each multiplied by c. */
typedef struct {
    double xx;  /* x'x */
    double xtx; /* x'Tx */
    /* Noise and bytes act on y, which is x, or with a `mean` x - g b / (1 + g mean). */
    double yy;
    double xvvx; /* an upper bound on |Vy|^2 = y'Ty + |Cy|^2, where V'V was summed from bytes */
} Forms;

/* x itself is not needed: the derivative of b'Mb with respect to log g is x'x / g, and
 * x'Tx = b'Mb - x'x / g. */
static Forms forms_at(Inputs in, int point)
{
    double slope = lc_grid_slope(in.curve->rss_term, point);
    double g = in.likelihood->g[point];
    double dof = in.likelihood->dof;
    Forms x;
    if (in.likelihood->is_sample_gram) {
        x.xx = g * fabs(dof - slope);
        x.xtx = slope;
    } else {
        x.xx = g * slope;
        x.xtx = fabs(dof * (1 / in.curve->rss[point] - 1) - slope);
    }
    x.yy = x.xx;
    x.xvvx = x.xtx + in.rounding->bytes.projected_trace * x.xx;
    if (in.likelihood->mean > 0) {
        double a = 1 / (1 + g * in.likelihood->mean), share = a / in.curve->rss[point];
        x.yy = fabs(x.xx - dof * g * a * (2 - share));
        x.xvvx = fabs(dof * (1 - share) - x.yy / g);
    }
    return x;
}

/* Bounds on the error in each term of lrt(g). */
typedef struct {
    double rss_term, log_determinant;
} TermBounds;

/* For all errors but noise and those of bytes. Quantization errors D in V make E = V'D + D'V.
 * Then x'Ex has the standard deviation 2 entry_sd sqrt(x'x x'Tx), and trace(ME) has 2 entry_sd
 * sqrt(trace(MTM)), where trace(MTM) <= g log det(I + gT). For the other errors, no eigenvalue of M
 * exceeds g. */
static TermBounds bound_entry_errors(Inputs in, int point, Forms x)
{
    const LcGramError *rounding = in.rounding;
    double g = in.likelihood->g[point];
    double log_determinant = fabs(in.likelihood->log_determinant[point]);
    double rss_term_sd =
        2 * rounding->entry_sd * sqrt(x.xx * x.xtx) + rounding->quadratic_sd * x.xx;
    double log_determinant_sd =
        2 * rounding->entry_sd * sqrt(g * log_determinant) + g * rounding->trace_sd;
    return (TermBounds){N_SIGMAS * rss_term_sd, N_SIGMAS * log_determinant_sd};
}

/* The noise has a trace of 0, so trace(ME) depends on the spread of M's eigenvalues, which lie
 * between 0 and g. */
static TermBounds bound_noise(Inputs in, int point, Forms x)
{
    const LcLikelihood *likelihood = in.likelihood;
    double g = likelihood->g[point], sd = N_SIGMAS * in.rounding->noise_sd;
    if (sd == 0)
        return (TermBounds){0};
    double trace = likelihood->shares[point].sum; /* of MT */
    double spread = trace * fabs(1 - trace / (double)likelihood->size);
    return (TermBounds){sd * x.yy, sd * g * sqrt(spread)};
}

/* For quantized weights, x'Ex is the sum of e_i (v_i'x)^2, and trace(ME) is the sum of
 * e_i v_i'Mv_i. Each is bounded both by its worst case, in which every e_i is the largest, and by
 * its standard deviation. That is greatest when a few samples make up the whole sum, which the
 * length of v_i limits: (v_i'x)^2 <= |v_i|^2 x'x.
 *
 * With a the `center` of LcShares, M is g (1 - a) I - g (MT - aI). The first part sees only the
 * trace of E, and the squares of the v_i'(MT - aI) v_i add up to |v_i|^2 `spread` at most. */
static TermBounds bound_weight_errors(Inputs in, int point, Forms x)
{
    LcByteError e = in.rounding->bytes;
    if (e.max == 0)
        return (TermBounds){0};
    LcShares s = in.likelihood->shares[point];
    double g = in.likelihood->g[point], longest = in.likelihood->is_sample_gram ? e.longest : 1;
    double sd = e.rms * sqrt(longest * s.spread);
    return (TermBounds){
        fmin(e.max * x.xvvx, N_SIGMAS * e.max_sd * sqrt(longest * x.xvvx * x.yy)),
        fmin(e.max * s.sum, g * (N_SIGMAS * sd + fabs(1 - s.center) * e.trace_error)),
    };
}

/* For missing calls, x'Ex is the sum of 2 x_j (D_j'V x_before + F_j'V x_after), where x_before is
 * the part of x up to entry j. The squared lengths of those two products add up to at most |Vx|^2
 * where they point the same way, and are otherwise those of any vector as long as x. */
static TermBounds bound_missing_errors(Inputs in, int point, Forms x)
{
    LcByteError e = in.rounding->bytes;
    double mean_eigenvalue = e.n_samples / (double)in.likelihood->size;
    double rss_term_sd = 2 * e.missing_sd * sqrt(x.xx * (x.xvvx + mean_eigenvalue * x.xx));
    return (TermBounds){N_SIGMAS * rss_term_sd,
                        N_SIGMAS * in.likelihood->g[point] * e.missing_trace_sd};
}

static TermBounds add_bounds(TermBounds a, TermBounds b)
{
    return (TermBounds){a.rss_term + b.rss_term, a.log_determinant + b.log_determinant};
}

/* The bound on the error in lrt(g), in two parts. */
typedef struct {
    double others; /* all but the next */
    double bytes;  /* what bytes do to the rss term */
    double xvvx;   /* of Forms, which that part scales with */
} Bound;

/* A Bound's `bytes` is usually far above the actual error. Where that would reject a fit, and
 * within one point of its maximum, the actual error takes its place. It is measured once. */
typedef struct {
    int point;    /* the nearest to the maximum */
    double ratio; /* c |x'Ex| / xvvx there; NAN until it is measured */
} Measurement;

static bool is_within(Inputs in, Measurement *measured, int point, Bound bound, double allowed)
{
    double room = allowed - bound.others;
    if (bound.bytes <= room)
        return true;
    int at = measured->point;
    if (!(bound.bytes > 0 && room > 0 && abs(point - at) <= 1))
        return false;
    const LcByteError *weights = &in.rounding->bytes;
    if (isnan(measured->ratio) && at < in.likelihood->n_usable - LC_GRID_MARGIN)
        measured->ratio = fabs(weights->measure(weights->context, at)) * in.likelihood->dof /
                          in.curve->rss[at] / forms_at(in, at).xvvx;
    /* The direction of x changes a little from one point to the next, so the ratio is doubled. */
    return 2 * measured->ratio * bound.xvvx <= room;
}

/* Goes up the grid, and returns the first point at which the exact lrt(g) may exceed the fit's by
 * more than the tolerance, or else the end of the usable range. It also stops at the point after
 * the maximum if the error at the maximum itself may be too large. `best` is the position of the
 * maximum, in grid steps. */
static int first_failing_point(Inputs in, LcFit fit, double best)
{
    double allowed = TOLERANCE * (1 + fit.lrt);
    Measurement measured = {(int)round(fmax(best, LC_GRID_MARGIN)), NAN};
    Bound before = {0};
    int p = LC_GRID_MARGIN;
    for (; p < in.likelihood->n_usable - LC_GRID_MARGIN; p++) {
        Forms x = forms_at(in, p);
        TermBounds entries = bound_entry_errors(in, p, x), noise = bound_noise(in, p, x);
        TermBounds weights =
            add_bounds(bound_weight_errors(in, p, x), bound_missing_errors(in, p, x));
        /* Measuring the error of bytes takes in the noise, which is independent of the entries'
         * errors. */
        double measurable = weights.rss_term > 0 ? noise.rss_term : 0;
        double others = entries.rss_term + entries.log_determinant;
        if (in.rounding->noise_sd > 0)
            others = hypot(others, noise.rss_term - measurable + noise.log_determinant);
        Bound bound = {others + weights.log_determinant, weights.rss_term + measurable, x.xvvx};
        if (!is_within(in, &measured, p, bound, allowed + fit.lrt - in.curve->lrt[p]))
            break;
        if (p - 1 < best && best < p) {
            double share = best - (p - 1);
            Bound at_best = {before.others + share * (bound.others - before.others),
                             before.bytes + share * (bound.bytes - before.bytes),
                             before.xvvx + share * (bound.xvvx - before.xvvx)};
            if (!is_within(in, &measured, p, at_best, allowed))
                break;
        }
        before = bound;
    }
    return p;
}

/* An upper bound on the exact lrt at the largest g, extrapolated from `point` and the one before.
 *
 * The log determinant is convex in log g, so it rises by at least as much in each later step. And
 * 1 / rss is concave in g, so it stays below its tangent. The bound that follows is convex in
 * log g: if it is below the fit's lrt at both ends, it is below it everywhere in between.
 *
 * At any g, quantized weights change 1 - rss (rss, with the sample Gram matrix) by at most the
 * share `bytes.max`, and the log determinant by at most that much for each eigenvalue. */
static double bound_lrt_at_largest_g(Inputs in, int point)
{
    Forms x = forms_at(in, point);
    TermBounds error =
        add_bounds(bound_entry_errors(in, point, x), bound_missing_errors(in, point, x));
    error = add_bounds(error, bound_noise(in, point, x));
    const double *log_determinant = in.likelihood->log_determinant;
    const LcCurve *curve = in.curve;
    double dof = in.likelihood->dof;
    double steps = in.likelihood->n_points - 1 - LC_GRID_MARGIN - point;
    double least_determinant_rise =
        log_determinant[point] - log_determinant[point - 1] - error.log_determinant;
    double most_rss_term_rise =
        fabs(curve->rss_term[point] - curve->rss_term[point - 1]) + error.rss_term;
    /* Bounds on d log(1 / rss) / d log g here, and on the factor by which 1 / rss can grow. */
    double elasticity = fmin(1, most_rss_term_rise / dof / (1 - exp(-LC_GRID_STEP)));
    double growth = 1 + elasticity * expm1(steps * LC_GRID_STEP);
    double weight_error = in.rounding->bytes.max;
    double least_rss_factor =
        1 - weight_error * (in.likelihood->is_sample_gram ? 1 : growth / curve->rss[point] - 1);
    return curve->lrt[point] + error.rss_term + error.log_determinant +
           dof * log(growth / least_rss_factor) - steps * fmax(least_determinant_rise, 0) +
           weight_error * (double)in.likelihood->size;
}

bool lc_fit_is_within_tolerance(const LcLikelihood *likelihood, const LcGramError *rounding,
                                const LcCurve *curve, LcFit fit)
{
    Inputs in = {likelihood, rounding, curve};
    double best = log(fit.h2 / (1 - fit.h2) / likelihood->g[0]) / LC_GRID_STEP;
    int end = first_failing_point(in, fit, best);
    if (end == likelihood->n_points - LC_GRID_MARGIN)
        return true;
    /* The errors grow with g, so the last points often fail. The fit still holds if an earlier
     * point beyond the maximum shows that lrt(g) cannot climb back to it. */
    for (int p = end - 1; p >= LC_GRID_MARGIN && p - 1 > best; p--) {
        if (curve->lrt[p] < fit.lrt - 1 && bound_lrt_at_largest_g(in, p) < fit.lrt)
            return true;
    }
    return false;
}
