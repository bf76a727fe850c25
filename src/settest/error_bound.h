/* Decides whether a fit of the fast path, whose Gram matrix G has rounding errors, is within
 * 0.001 (1 + lrt) of the exact one. set_test.c defines the symbols. */
#pragma once

#include "settest/likelihood.h"

/* The error E of a V'V that was summed from bytes (see byte_gram.h); all 0 for any other.
 *
 * Quantized weights add the sum of e_i v_i v_i', where v_i is row i of V and e_i the relative error
 * of that sample's weight. The e_i are independent, and sum to 0.
 *
 * Missing calls add the lower triangle of D'V + V'F and its mirror image, where D and F are the
 * independent rounding errors of the two sides. */
typedef struct {
    double rms, max;        /* the root mean square of the e_i, and the largest |e_i| */
    double max_sd;          /* the largest standard deviation that an e_i was drawn with */
    double projected_trace; /* trace(C'C) */
    /* With the sample Gram matrix, the v_i are the columns of V instead. */
    double longest, trace_error; /* a bound on each |v_i|^2, and |trace(E)| */
    double n_samples;            /* that have a weight */
    double missing_sd;           /* of an entry of D or F, in the column where that is largest */
    double missing_trace_sd;     /* as LcGramError's `trace_sd` */

    /* Returns what E does to rss: x'Ex or a multiple, for the x that lc_likelihood_solve() gives at
     * a grid point. That takes a pass over the set's calls. */
    double (*measure)(void *context, int point);
    void *context;
} LcByteError;

/* The size of G's rounding errors, as standard deviations. */
typedef struct {
    double entry_sd; /* of the quantization error in an entry of V */
    /* What all other errors do to x'Gx for one unit vector x, and to the sum of x'Gx over any
     * orthonormal vectors. */
    double quadratic_sd, trace_sd;
    double noise_sd; /* what white noise, as from fixed point, does to x'Tx for a unit vector */
    LcByteError bytes;
} LcGramError;

/* The error from holding a `size` x `size` matrix of Frobenius norm `norm` in floats. */
LcGramError lc_float_error(double norm, size_t size);

/* Whether the exact lrt(g) is within the tolerance of `fit.lrt` at the fit's g, and exceeds it by
 * no more than the tolerance at any other. `curve` and `fit` are from lc_likelihood_maximize(). */
bool lc_fit_is_within_tolerance(const LcLikelihood *likelihood, const LcGramError *rounding,
                                const LcCurve *curve, LcFit fit);
