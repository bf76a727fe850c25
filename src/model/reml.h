/* The REML estimate of tau, with the symbols of solver.h, from one run of the solver.
 *
 * Conjugate gradients are the Lanczos method in another form, and so give a few weighted points
 * that stand for all of A's eigenvalues in any r'f(A)r (Gauss quadrature). With r the trait, that
 * is one side of the REML equation at any tau. The other is a trace, which random vectors estimate.
 */
#pragma once

#include "model/solver.h"

/* A smaller estimate counts as 0. The largest is a heritability of 0.99. */
#define LC_MIN_TAU 1e-4
#define LC_MAX_TAU 99.0

typedef struct LcReml LcReml;

/* Gives every system but the first, which is the trait's, a random right side. */
void lc_reml_add_probes(LcSolver *solver, uint64_t seed);

/* From that solver, once it has run. A logistic model's residual variance is known to be 1. */
LcReml *lc_reml_new(const LcSolver *solver, bool is_logistic, GError **error);
void lc_reml_free(LcReml *reml);

enum {
    LC_MAX_EXACT_TRACES = 30
};

/* The exact tr(A V^-1) over its estimate, at some values of tau. */
typedef struct {
    size_t count;
    double taus[LC_MAX_EXACT_TRACES], ratios[LC_MAX_EXACT_TRACES];
} LcExactTraces;

/* There must be room for it. */
void lc_reml_add_exact_trace(const LcReml *reml, double tau, double trace, LcExactTraces *exact);

/* The tau from LC_MIN_TAU to `max_tau` with the highest likelihood, once the estimated traces are
 * corrected by the `exact` ones. It is precise up to about four times the solver's tau. */
double lc_reml_solve(const LcReml *reml, const LcExactTraces *exact, double max_tau);
