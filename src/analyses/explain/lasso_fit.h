/* The Lasso on all folds but one: the b that minimizes |y - W b|^2 / 2n + penalty * sum |b|, for
 * the response y and the residualized variants W.
 *
 * An active-set method solves it exactly. Coordinate descent, the usual choice, crawls where
 * variants are in tight LD. Of variants with the same calls, one takes the whole effect. */
#pragma once

#include "analyses/explain/folds.h"

enum {
    LC_LASSO_MAX_KEPT = 500
};

typedef struct {
    size_t count;
    uint32_t variants[LC_LASSO_MAX_KEPT];
    double weights[LC_LASSO_MAX_KEPT];
} LcLassoModel;

typedef struct LcLassoFit LcLassoFit;

/* `held_out` is a fold, or their number for a fit to all samples. */
LcLassoFit *lc_lasso_fit_new(const LcFolds *folds, size_t held_out, GError **error);
void lc_lasso_fit_free(LcLassoFit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcLassoFit, lc_lasso_fit_free)

/* Solves for `penalty`, starting from the last solution. The model belongs to the fit, and the next
 * call overwrites it. NULL if it needs more than LC_LASSO_MAX_KEPT variants, or does not converge.
 */
const LcLassoModel *lc_lasso_fit_solve(LcLassoFit *fit, double penalty);

/* The sum of a model's squared errors in one fold. */
double lc_lasso_error(const LcLassoModel *model, const LcFolds *folds, size_t fold);
