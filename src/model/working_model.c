#include "model/working_model.h"

#include "locinet/memory.h"
#include "study/traits.h"

#include <cblas.h>
#include <string.h>

enum {
    MAX_ITERATIONS = 100
};
/* A category without cases would go on to minus infinity. At this limit it has no weight. */
static const double MAX_LOG_ODDS = 20;
/* Newton's steps overshoot where cases are few. */
static const double MAX_STEP = 3;

void lc_working_model_free(LcWorkingModel *working)
{
    if (!working)
        return;
    g_free(working->weights);
    g_free(working->response);
    g_free(working->is_case);
    g_free(working->log_odds);
    lc_design_free(working->own_design);
    g_free(working);
}

static double pearson_residual(const LcWorkingModel *working, size_t i)
{
    return (working->is_case[i] - lc_risk(working->log_odds[i])) / working->weights[i];
}

static bool reweigh(LcWorkingModel *working, GError **error)
{
    const LcDesign *fixed = working->fixed_effects;
    size_t n = fixed->n_samples;
    lc_design_free(working->own_design);
    working->design = working->own_design = lc_design_new_empty(n, fixed->rank, error);
    if (!working->design)
        return false;
    for (size_t i = 0; i < n; i++)
        working->weights[i] = 0.5 / cosh(working->log_odds[i] / 2);
    for (size_t row = 0; row < fixed->rank; row++) {
        for (size_t i = 0; i < n; i++)
            working->response[i] = working->weights[i] * fixed->basis[row * fixed->stride + i];
        lc_design_add(working->own_design, working->response);
    }
    for (size_t i = 0; i < n; i++)
        working->response[i] =
            working->weights[i] * working->log_odds[i] + pearson_residual(working, i);
    lc_design_project(working->design, working->response);
    return true;
}

bool lc_working_model_update(LcWorkingModel *working, const double *errors, double *step,
                             GError **error)
{
    size_t n = working->design->n_samples;
    double squares = 0;
    for (size_t i = 0; i < n; i++) {
        double before = working->log_odds[i];
        double change = (pearson_residual(working, i) - errors[i]) / working->weights[i];
        double after = before + CLAMP(change, -MAX_STEP, MAX_STEP);
        working->log_odds[i] = CLAMP(after, -MAX_LOG_ODDS, MAX_LOG_ODDS);
        squares += pow(working->weights[i] * (working->log_odds[i] - before), 2);
    }
    *step = sqrt(squares) / cblas_dnrm2((int)n, working->response, 1);
    return reweigh(working, error);
}

static bool fit_fixed_effects(LcWorkingModel *working, const LcGroupFit *fit, const LcTrait *trait,
                              GError **error)
{
    LcSampleSubset samples = fit->group->samples;
    double highest = -INFINITY, n_cases = 0;
    for (size_t i = 0; i < samples.count; i++)
        highest = fmax(highest, lc_trait_value(fit->study, trait, samples.indexes[i]));
    for (size_t i = 0; i < samples.count; i++) {
        working->is_case[i] = lc_trait_value(fit->study, trait, samples.indexes[i]) == highest;
        n_cases += working->is_case[i];
    }
    for (size_t i = 0; i < samples.count; i++)
        working->log_odds[i] = log(n_cases / ((double)samples.count - n_cases));
    if (!reweigh(working, error))
        return false;
    double step = 1;
    for (size_t iteration = 0; iteration < MAX_ITERATIONS && step > 1e-7; iteration++) {
        if (!lc_may_continue(fit->study->stop, error) ||
            !lc_working_model_update(working, working->response, &step, error))
            return false;
    }
    bool are_separated = true;
    for (size_t i = 0; i < samples.count; i++)
        are_separated &= fabs(working->is_case[i] - lc_risk(working->log_odds[i])) < 0.5;
    return !are_separated ||
           lc_fail(error, LC_ERROR_INPUT,
                   "the fixed effects tell all cases of the trait '%s' from its controls, which "
                   "leaves nothing to test; choose among them with 'covariate_columns'",
                   trait->column->name);
}

LcWorkingModel *lc_working_model_new(const LcGroupFit *fit, const LcTrait *trait,
                                     const LcNullModel *plain, bool is_logistic, GError **error)
{
    const LcDesign *design = fit->design;
    g_autoptr(LcWorkingModel) working = g_new(LcWorkingModel, 1);
    *working = (LcWorkingModel){design, design, LC_NEW(double, design->stride, error)};
    working->response = LC_NEW(double, design->stride, error);
    if (!working->response)
        return NULL;
    if (!is_logistic) {
        for (size_t i = 0; i < design->n_samples; i++)
            working->weights[i] = 1;
        memcpy(working->response, plain->residuals, design->stride * sizeof(double));
        return g_steal_pointer(&working);
    }
    working->is_case = LC_NEW(double, design->stride, error);
    working->log_odds = LC_NEW(double, design->stride, error);
    return working->log_odds && fit_fixed_effects(working, fit, trait, error)
               ? g_steal_pointer(&working)
               : NULL;
}
