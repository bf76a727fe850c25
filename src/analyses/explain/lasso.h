/* The Lasso along a path of falling penalties, of which cross-validation chooses one. */
#pragma once

#include "analyses/explain/lasso_fit.h"

enum {
    LC_LASSO_PENALTIES = 60,
    LC_LASSO_MAX_VARIANTS = 10000, /* the folds' sums grow with their square */
};

typedef struct {
    double penalty;     /* for the response, of length 1 */
    double error;       /* the held-out samples' squared errors, of all folds */
    LcLassoModel model; /* of all samples */
} LcLassoStep;

typedef struct {
    const LcFolds *folds;
    size_t n_steps; /* the path ends early where a fit would keep too many variants */
    LcLassoStep steps[LC_LASSO_PENALTIES];
} LcLasso;

/* `folds` has run, and outlives the result. Free it with g_free(). */
LcLasso *lc_lasso_new(const LcFolds *folds);

/* The phase that fills the steps. */
LcPhase lc_lasso_phase(LcLasso *lasso);

/* The first step with the least error; NULL if there is no step. */
const LcLassoStep *lc_lasso_best(const LcLasso *lasso);

LcEstimate lc_lasso_estimate(size_t n_samples, size_t n_variants, size_t n_folds);
