/* The weighted linear model that one round of a fit solves. For a linear trait that is the trait's
 * own. For a logistic one, it is the approximation around the current log odds, as in iteratively
 * reweighted least squares. */
#pragma once

#include "model/null_model.h"

#include <math.h>

typedef struct {
    const LcDesign *fixed_effects;
    const LcDesign *design; /* the weighted fixed effects */
    double *weights;        /* all rows are padded */
    double *response;       /* weighted, and projected off the design */

    /* NULL for a linear trait. */
    double *is_case, *log_odds;
    LcDesign *own_design;
} LcWorkingModel;

/* `plain` is from lc_null_model_new(). A logistic model comes fitted to the fixed effects, and
 * fails where those tell the cases from the controls. The cases have the larger value. */
LcWorkingModel *lc_working_model_new(const LcGroupFit *fit, const LcTrait *trait,
                                     const LcNullModel *plain, bool is_logistic, GError **error);
void lc_working_model_free(LcWorkingModel *working);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcWorkingModel, lc_working_model_free)

/* Moves a logistic model to the fit that leaves the weighted `errors`, which are V^-1 times its
 * response. Writes the length of that step, over the length of the response. */
bool lc_working_model_update(LcWorkingModel *working, const double *errors, double *step,
                             GError **error) LC_MUST_CHECK;

static inline double lc_risk(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}
