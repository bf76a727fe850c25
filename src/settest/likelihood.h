/* The restricted likelihood as a function of g = h2 / (1 - h2), and its global maximum.
 *
 * With the kernel A reduced to a band T, and a response rotated along with it, the gain at any g
 * takes one pass over T. The gain is analytic in a wide strip around the real line of log g, so a
 * fixed lattice holds all that there is to know of it, and the maximum is interpolated. */
#pragma once

#include "locinet/set_test.h"
#include "settest/arena.h"
#include "settest/vector_code.h"

enum {
    LC_LATTICE_POINTS = 96,
    /* Points on each side of an interpolated value. The lattice goes on this far past both ends of
     * the search, and the interpolation is good to about a millionth of the gain nearby. */
    LC_LATTICE_MARGIN = 4,
};
#define LC_LATTICE_STEP 0.4 /* in log g */

typedef struct {
    const LcVectorCode *code;
    size_t size;
    /* Whether T is similar to A itself and responses are r, or to V'V, with A = VV', and they are
     * V'r. */
    bool over_samples;
    double dof; /* samples less fixed effects */

    /* The caller fills these two. */
    double *band;     /* LC_BAND_ENTRIES a row: its diagonal entry, and those to the left of it */
    double *response; /* one at a time */

    /* What all responses share. */
    int n_points;
    int n_usable; /* at the points after these, noise has made T + I / g indefinite */
    _Alignas(64) double inverse_g[LC_LATTICE_POINTS];
    double g[LC_LATTICE_POINTS];
    double log_determinant[LC_LATTICE_POINTS];
    LcBandFactors factors;
} LcLikelihood;

void lc_likelihood_lay_out(LcLikelihood *likelihood, LcTestShape shape, LcArena *arena);

/* Factors the band at the points that matter. */
void lc_likelihood_start(LcLikelihood *likelihood, const LcVectorCode *code);

/* log det(I + gT), for a g that is not near the upper bound. */
double lc_log_determinant(const LcLikelihood *likelihood, double g);

/* One response at every point: the gain is `fit` less the log determinant. */
typedef struct {
    double unexplained[LC_LATTICE_POINTS]; /* r' (I + gA)^-1 r */
    double fit[LC_LATTICE_POINTS];
    double gain[LC_LATTICE_POINTS];
} LcCurve;

LcFit lc_likelihood_maximize(const LcLikelihood *likelihood, LcCurve *curve);

/* Writes (T + I / g)^-1 times the response, for the g of a usable point. */
void lc_likelihood_solve(const LcLikelihood *likelihood, int point, double *solution);
