/* The restricted likelihood as a function of g = h2 / (1 - h2), and its global maximum.
 *
 * With the kernel A reduced to a tridiagonal T, and a response rotated along with it, the gain at
 * any g takes one pass over T. The gain is analytic in a wide strip around the real line of log g,
 * so a fixed lattice holds all that there is to know of it, and the maximum is interpolated. */
#pragma once

#include "locinet/set_test.h"

enum {
    LC_LATTICE_POINTS = 96
};

/* How far a matrix may be from the true one, as standard deviations; all 0 in double precision. */
typedef struct {
    double factor;    /* of an entry of V, where the matrix is V'V */
    double direction; /* of x'Tx, for a unit vector x */
    double trace;     /* of the sum of x'Tx over any orthonormal vectors */
} LcNoise;

typedef struct {
    size_t size;
    double *diagonal;
    double *off_diagonal; /* entry i joins rows i and i + 1 */
    /* Whether T is similar to A itself and responses are r, or to V'V, with A = VV', and they are
     * V'r. */
    bool over_samples;
    double dof; /* samples less fixed effects */
    LcNoise noise;
} LcTridiagonal;

/* What all responses share: the factorizations of T + I / g at the points that matter. */
typedef struct {
    const LcTridiagonal *matrix;
    int n_points;
    int n_usable; /* at the points after these, noise has made T + I / g indefinite */
    double g[LC_LATTICE_POINTS];
    double log_determinant[LC_LATTICE_POINTS];
    double *inverse_pivots; /* the caller's room for `size` x LC_LATTICE_POINTS */
} LcLikelihood;

/* `matrix` must outlive `likelihood`. */
void lc_likelihood_start(LcLikelihood *likelihood, const LcTridiagonal *matrix,
                         double *inverse_pivots);

/* log det(I + gT), for a g that is not near the upper bound. */
double lc_log_determinant(const LcLikelihood *likelihood, double g);

/* Returns false where the matrix's noise could put the fit outside the allowed error, which never
 * happens without noise. */
bool lc_likelihood_maximize(const LcLikelihood *likelihood, const double *response, LcFit *fit);
