/* Whether a fit that comes from a rounded matrix is within the allowed error. */
#pragma once

#include "settest/likelihood.h"

/* How V'V is off where it was summed with rounded weights of the samples: by E, the sum of e v v'
 * over the rows v of V. The errors e are independent, and add up to 0. */
typedef struct {
    double typical, worst; /* the root mean square of e, and its largest size; or both 0 */
    double widest;         /* the largest standard deviation that any e was drawn with */
    double projected;      /* the trace of what the fixed effects took out of V'V */
    double n_samples;

    /* x'Ex, for the x that lc_likelihood_solve() gives. It takes a pass over the set's calls. */
    double (*measure)(void *context, int point);
    void *context;
} LcWeightNoise;

/* How far a matrix may be from the true one, as standard deviations. */
typedef struct {
    double factor;    /* of an entry of V */
    double direction; /* of x'Tx, for a unit vector x */
    double trace;     /* of the sum of x'Tx over any orthonormal vectors */
    LcWeightNoise weights;
} LcNoise;

/* That of holding a matrix of this Frobenius norm in floats. */
LcNoise lc_float_noise(double norm, size_t size);

/* Whether the true gain is within the allowed error of the fit at its maximum, and no higher than
 * that anywhere. */
bool lc_fit_is_trustworthy(const LcLikelihood *likelihood, const LcNoise *noise,
                           const LcCurve *curve, LcFit fit);
