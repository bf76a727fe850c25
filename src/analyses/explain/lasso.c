#include "analyses/explain/lasso.h"

#include <math.h>

/* The penalties fall geometrically, from the least that keeps no variant to this share of it. */
static const double LAST_PENALTY = 0.01;

LcLasso *lc_lasso_new(const LcFolds *folds)
{
    const LcAssociation *association = folds->association;
    double first = 0;
    for (size_t v = 0; v < folds->response; v++) {
        if (association->marginals[v].squares > 0)
            first = fmax(first, fabs(association->marginals[v].with_response));
    }
    first /= (double)association->regression->design->n_samples;

    LcLasso *lasso = g_new0(LcLasso, 1);
    lasso->folds = folds;
    lasso->n_steps = first > 0 ? LC_LASSO_PENALTIES : 0;
    for (size_t i = 0; i < lasso->n_steps; i++)
        lasso->steps[i].penalty = first * pow(LAST_PENALTY, (double)i / (LC_LASSO_PENALTIES - 1));
    return lasso;
}

/* Each unit holds out one fold, but the last fits all samples. Its output is the steps of the path
 * up to the one that would keep too many variants. */
static GBytes *run_unit(const void *context, G_GNUC_UNUSED void *scratch, size_t unit,
                        const LcStop *stop, GError **error)
{
    const LcLasso *lasso = context;
    g_autoptr(LcLassoFit) fit = lc_lasso_fit_new(lasso->folds, unit, error);
    if (!fit)
        return NULL;
    g_autofree LcLassoStep *steps = g_new0(LcLassoStep, LC_LASSO_PENALTIES);
    size_t count = 0;
    for (; count < LC_LASSO_PENALTIES; count++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        const LcLassoModel *model = lc_lasso_fit_solve(fit, lasso->steps[count].penalty);
        if (!model)
            break;
        if (unit < lasso->folds->count)
            steps[count].error = lc_lasso_error(model, lasso->folds, unit);
        else
            steps[count].model = *model;
    }
    return g_bytes_new_take(g_steal_pointer(&steps), count * sizeof(LcLassoStep));
}

static void merge(void *context, size_t unit, GBytes *output)
{
    LcLasso *lasso = context;
    const LcLassoStep *steps = g_bytes_get_data(output, NULL);
    lasso->n_steps = MIN(lasso->n_steps, g_bytes_get_size(output) / sizeof *steps);
    for (size_t i = 0; i < lasso->n_steps; i++) {
        if (unit < lasso->folds->count)
            lasso->steps[i].error += steps[i].error;
        else
            lasso->steps[i].model = steps[i].model;
    }
}

LcPhase lc_lasso_phase(LcLasso *lasso)
{
    return (LcPhase){
        .name = "Lasso",
        .n_units = lasso->n_steps > 0 ? lasso->folds->count + 1 : 0,
        .context = lasso,
        .run_unit = run_unit,
        .merge = merge,
    };
}

const LcLassoStep *lc_lasso_best(const LcLasso *lasso)
{
    const LcLassoStep *best = NULL;
    for (const LcLassoStep *step = lasso->steps; step < lasso->steps + lasso->n_steps; step++) {
        if (!best || step->error < best->error)
            best = step;
    }
    return best;
}

LcEstimate lc_lasso_estimate(size_t n_samples, size_t n_variants, size_t n_folds)
{
    size_t n_kept = MIN(MIN(n_samples, n_variants), LC_LASSO_MAX_KEPT);
    size_t fit_bytes = n_kept * (n_variants + LC_LASSO_MAX_KEPT) * sizeof(double);
    /* Each variant that joins has the fit's memory read once, at about two bytes for an operation.
     */
    return (LcEstimate){
        .seconds = (double)((n_folds + 1) * n_kept * fit_bytes) / 2 / LC_REGRESSION_FLOPS,
        .shared_bytes = sizeof(LcLasso),
        .thread_bytes = fit_bytes + sizeof(LcLasso),
    };
}
