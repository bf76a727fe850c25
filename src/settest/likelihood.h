/* The REML likelihood ratio as a function of the variance ratio g = h2 / (1 - h2), and its global
 * maximum. With the symbols of set_test.c,
 *
 *   rss(g) = r' (I + gA)^-1 r
 *   lrt(g) = -(n - d) log rss(g) - log det(I + gT).
 *
 * Both terms follow from the LDL' factorization of T + I / g, which takes one pass over the band
 * and serves all responses. lrt is a very smooth function of log g (analytic in a wide strip around
 * the real line), so it is evaluated on a fixed grid, and interpolated between the points. */
#pragma once

#include "locinet/set_test.h"
#include "settest/arena.h"
#include "settest/simd.h"

enum {
    LC_GRID_POINTS = 96,
    /* An interpolation uses this many points on each side, and is good to about a millionth of the
     * nearby lrt. The grid goes on this far past both ends of the range that is searched. */
    LC_GRID_MARGIN = 4,
};
#define LC_GRID_STEP 0.4 /* in log g */

/* At one g, each eigenvalue l of T has the share s = g l / (1 + g l). */
typedef struct {
    double sum;    /* of the s */
    double center; /* their mean, weighted by the l */
    double spread; /* an upper bound on the sum of l (s - center)^2 */
} LcShares;

typedef struct {
    const LcSimd *simd;
    size_t size;
    /* Whether T comes from the sample Gram matrix, or else from the feature Gram matrix. */
    bool is_sample_gram;
    double dof; /* n - d */

    /* The caller fills these three. A row of the band has LC_BAND_ENTRIES: the diagonal entry, then
     * those to the left of it. */
    double *band;     /* T */
    double *response; /* b in the basis of T, for one response at a time */
    /* 0, or b'Gb for the sample Gram matrix. `response` is then Gb less this times b: one step of
     * Lanczos's method, after which the errors of T matter far less. */
    double mean;

    /* lc_likelihood_start() fills the rest. The grid ends just past the upper bound of g, and
     * begins where g is too small to matter for this T. */
    int n_points;
    int n_usable; /* from this point on, rounding error has made T + I / g indefinite */
    _Alignas(64) double inverse_g[LC_GRID_POINTS];
    double g[LC_GRID_POINTS];
    double log_determinant[LC_GRID_POINTS];
    LcShares shares[LC_GRID_POINTS]; /* at the usable points, less the margins */
    LcBandFactors factors;
} LcLikelihood;

void lc_likelihood_lay_out(LcLikelihood *likelihood, LcTestShape shape, LcArena *arena);

/* Chooses the grid's points, and factors T + I / g at each. Call it once `band` is filled. */
void lc_likelihood_start(LcLikelihood *likelihood, const LcSimd *simd);

/* The absolute derivative with respect to log g of values on the grid. */
double lc_grid_slope(const double *values, int point);

/* log det(I + gT), for a g that is not near the upper bound. */
double lc_log_determinant(const LcLikelihood *likelihood, double g);

/* One response's likelihood at every point of the grid. */
typedef struct {
    double rss[LC_GRID_POINTS];
    double rss_term[LC_GRID_POINTS]; /* -(n - d) log rss */
    double lrt[LC_GRID_POINTS];      /* that, less the log determinant */
} LcCurve;

/* Fills `curve` for the current response, and returns the highest of its local maxima, or zeros if
 * none is above the null model. */
LcFit lc_likelihood_maximize(const LcLikelihood *likelihood, LcCurve *curve);

/* Writes x = (T + I / g)^-1 b, for the g of a usable point. */
void lc_likelihood_solve(const LcLikelihood *likelihood, int point, double *solution);
