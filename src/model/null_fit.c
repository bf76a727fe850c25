/* A round solves the working model at the current tau (solver.h), and takes a better tau from that
 * (reml.h). A linear model mostly needs one round, and a logistic one several.
 *
 * With a kinship matrix, the whitener then gives the exact trace that the rounds only estimated,
 * and tau is corrected until the two agree. Without one, leave_out.h finishes the model. */
#include "model/null_fit.h"

#include "locinet/call_products.h"
#include "locinet/memory.h"
#include "model/leave_out.h"
#include "model/reml.h"
#include "model/working_model.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    MAX_ROUNDS = 60,
    FEW_SAMPLES = 500, /* that can afford more random vectors, and need them most */
    USUAL_STEPS = 30,
    USUAL_LOGISTIC_ROUNDS = 4,
    USUAL_LEAVE_OUT_STRIPS = 5,
};
/* How far above the solver's tau its quadrature is trusted. */
static const double REACH = 4;

typedef struct {
    double residual; /* of the solver */
    double change;   /* in tau and in the working model, at which the rounds end */
} Tolerances;

/* The random vectors leave a large group's tau about this uncertain anyway. */
static const Tolerances WITH_MATRIX = {1e-4, 1e-3}, WITHOUT_MATRIX = {1e-3, 2e-2};

struct LcNullFit {
    const LcGroupFit *group_fit;
    const LcTrait *trait;
    bool is_logistic;
    LcNullModel *model;

    LcWorkingModel *working; /* NULL once the fit is complete */
    double tau;
    LcExactTraces exact_traces;
    LcSolver *solver;
    LcReml *reml;
    size_t n_rounds;
    bool is_leaving_out;
    double share_left;
};

void lc_null_fit_free(LcNullFit *fit)
{
    if (!fit)
        return;
    lc_null_model_free(fit->model);
    lc_working_model_free(fit->working);
    lc_solver_free(fit->solver);
    lc_reml_free(fit->reml);
    g_free(fit);
}

static Tolerances tolerances_of(const LcNullFit *fit)
{
    return fit->group_fit->kinship->matrix ? WITH_MATRIX : WITHOUT_MATRIX;
}

static LcCovariance covariance_of(const LcNullFit *fit)
{
    return (LcCovariance){fit->group_fit->kinship, fit->working->weights, fit->working->design,
                          fit->tau};
}

/* What turns the working response into the trait's units. */
static double response_scale(const LcNullFit *fit)
{
    return fit->is_logistic ? 1 : fit->model->residual_norms[0];
}

/* Projects the model's one residual off its design, and scales it to length 1. */
static void normalize_residual(const LcNullFit *fit)
{
    LcNullModel *model = fit->model;
    double length = lc_design_project(model->design, model->residuals);
    cblas_dscal((int)model->design->stride, 1 / length, model->residuals, 1);
    model->residual_norms[0] = response_scale(fit) * length;
}

static void report_kinship(const LcNullFit *fit)
{
    const LcKinship *kinship = fit->group_fit->kinship;
    double tau = fit->model->tau;
    LcReport *report = lc_report_section(fit->trait->report, "kinship");
    lc_report_count(report, "variants", fit->group_fit->group->n_kinship_variants);
    /* On the scale of a liability, whose logistic noise has the variance pi^2 / 3. */
    double heritability = tau / (tau + (fit->is_logistic ? G_PI * G_PI / 3 : 1));
    lc_report_number(report, "h2", round(1000 * heritability) / 1000);
    lc_report_flag(report, "leaves_chromosome_out", !kinship->matrix);
    if (!kinship->matrix)
        lc_report_count(report, "ancestry_axes", fit->group_fit->n_ancestry_axes);
}

/* The model takes over what it needs of the working model. */
static void complete(LcNullFit *fit)
{
    LcNullModel *model = fit->model;
    g_autoptr(LcWorkingModel) working = g_steal_pointer(&fit->working);
    if (fit->is_logistic) {
        model->weights = g_steal_pointer(&working->weights);
        model->weighted_design = g_steal_pointer(&working->own_design);
        model->risks = g_steal_pointer(&working->log_odds);
        for (size_t i = 0; i < working->design->n_samples; i++)
            model->risks[i] = lc_risk(model->risks[i]);
    }
    if (fit->group_fit->kinship)
        report_kinship(fit);
}

static void complete_without_kinship(LcNullFit *fit)
{
    LcNullModel *model = fit->model;
    g_clear_pointer(&model->whitener, lc_whitener_free);
    if (fit->is_logistic) {
        model->design = fit->working->design;
        memcpy(model->residuals, fit->working->response, model->design->stride * sizeof(double));
        normalize_residual(fit);
    }
    complete(fit);
}

LcNullFit *lc_null_fit_new(const LcGroupFit *group_fit, const LcTrait *trait, bool is_logistic,
                           GError **error)
{
    g_autoptr(LcNullFit) fit = g_new(LcNullFit, 1);
    *fit = (LcNullFit){group_fit,   trait,
                       is_logistic, lc_null_model_new(group_fit, trait, error),
                       .tau = 1,    .share_left = 1};
    if (fit->model)
        fit->working = lc_working_model_new(group_fit, trait, fit->model, is_logistic, error);
    if (!fit->working)
        return NULL;
    if (!group_fit->kinship)
        complete_without_kinship(fit);
    return g_steal_pointer(&fit);
}

/* Gives the model its whitener and whitened design, and writes the exact tr(A V^-1). */
static bool make_whitener(LcNullFit *fit, double *trace, GError **error)
{
    LcNullModel *model = fit->model;
    const LcDesign *fixed = fit->group_fit->design;
    size_t n = fixed->n_samples;
    g_clear_pointer(&model->whitener, lc_whitener_free);
    lc_design_free(model->whitened_design);
    model->whitened_design = lc_design_new_empty(n, fixed->rank, error);
    g_autofree double *weights = LC_NEW(double, fixed->stride, error);
    g_autofree double *row = LC_NEW(double, fixed->stride, error);
    if (!row)
        return false;
    /* A linear model is scaled to a variance of 1 in all, so that a set's h2 is a share of that. */
    double variance = fit->is_logistic ? 1 : 1 + fit->tau;
    cblas_daxpy((int)n, sqrt(variance), fit->working->weights, 1, weights, 1);
    model->whitener = lc_whitener_new(fit->group_fit->kinship->matrix, weights, fit->tau / variance,
                                      fit->group_fit->study->stop, error);
    if (!model->whitener)
        return false;
    LcDesign *design = model->whitened_design;
    double projection_trace = lc_whitener_inverse_trace(model->whitener);
    for (size_t effect = 0; effect < fixed->rank; effect++) {
        memcpy(row, fixed->basis + effect * fixed->stride, fixed->stride * sizeof *row);
        if (!lc_may_continue(fit->group_fit->study->stop, error) ||
            !lc_whiten_vector(model->whitener, false, row, error))
            return false;
        if (!lc_design_add(design, row))
            continue;
        memcpy(row, design->basis + (design->rank - 1) * fixed->stride,
               fixed->stride * sizeof *row);
        if (!lc_whiten_vector(model->whitener, true, row, error))
            return false;
        for (size_t i = 0; i < n; i++)
            projection_trace -= pow(row[i] / weights[i], 2);
    }
    *trace = ((double)(n - design->rank) - projection_trace) / fit->tau;
    return true;
}

static bool complete_with_whitener(LcNullFit *fit, GError **error)
{
    LcNullModel *model = fit->model;
    const LcDesign *design = model->design = model->whitened_design;
    model->tau = fit->tau;
    for (size_t i = 0; i < design->n_samples; i++)
        model->residuals[i] = fit->working->response[i] / fit->working->weights[i];
    if (!lc_whiten_vector(model->whitener, false, model->residuals, error))
        return false;
    normalize_residual(fit);
    if (!fit->is_logistic) {
        model->decorrelated = g_steal_pointer(&fit->working->response);
        memcpy(model->decorrelated, model->residuals, design->stride * sizeof(double));
        if (!lc_whiten_vector(model->whitener, true, model->decorrelated, error))
            return false;
        lc_design_residualize(fit->group_fit->design, model->decorrelated);
    }
    complete(fit);
    return true;
}

static bool complete_by_leaving_out(LcNullFit *fit, GError **error)
{
    LcNullModel *model = fit->model;
    model->design = fit->working->design;
    model->tau = fit->tau;
    if (!lc_leave_out_conclude(fit->solver, response_scale(fit), model, fit->working->response,
                               error))
        return false;
    if (!fit->is_logistic) {
        model->decorrelated = g_steal_pointer(&fit->working->response);
        lc_design_residualize(model->design, model->decorrelated);
    }
    complete(fit);
    return true;
}

static bool is_close(const LcNullFit *fit, double tau)
{
    return fabs(tau - fit->tau) <= tolerances_of(fit).change * (fit->tau + 0.01);
}

static void warn_unsettled(const LcNullFit *fit)
{
    lc_report_warn(fit->group_fit->study->report, "model_unsettled",
                   "%s: the mixed model did not settle, so its p-values are approximate; there may "
                   "be too few samples or cases to estimate the kinship's share",
                   fit->trait->column->name);
}

/* Completes the fit, unless the corrected tau calls for another round. */
static bool correct_tau(LcNullFit *fit, double max_tau, GError **error)
{
    for (;;) {
        double trace = 0;
        if (!make_whitener(fit, &trace, error))
            return false;
        lc_reml_add_exact_trace(fit->reml, fit->tau, trace, &fit->exact_traces);
        double tau = lc_reml_solve(fit->reml, &fit->exact_traces, max_tau);
        if (is_close(fit, tau))
            break;
        if (fit->exact_traces.count == LC_MAX_EXACT_TRACES || fit->n_rounds >= MAX_ROUNDS) {
            warn_unsettled(fit);
            break;
        }
        fit->tau = tau;
        if (fit->is_logistic || (tau == max_tau && tau < LC_MAX_TAU))
            return true;
    }
    if (fit->tau > LC_MIN_TAU)
        return complete_with_whitener(fit, error);
    complete_without_kinship(fit);
    return true;
}

static bool conclude_round(LcNullFit *fit, GError **error)
{
    lc_reml_free(fit->reml);
    fit->reml = lc_reml_new(fit->solver, fit->is_logistic, error);
    if (!fit->reml)
        return false;
    double max_tau = fmin(REACH * fit->tau, LC_MAX_TAU), step = 0;
    double tau = lc_reml_solve(fit->reml, &fit->exact_traces, max_tau);
    if (fit->is_logistic &&
        !lc_working_model_update(fit->working, fit->solver->systems[0].solution, &step, error))
        return false;
    bool is_settled = fit->is_logistic ? is_close(fit, tau) && step <= tolerances_of(fit).change
                                       : tau < max_tau || tau == LC_MAX_TAU;
    fit->tau = tau;
    if (!is_settled && ++fit->n_rounds < MAX_ROUNDS)
        return true;
    if (!is_settled)
        warn_unsettled(fit);
    if (fit->group_fit->kinship->matrix)
        return correct_tau(fit, max_tau, error);
    fit->is_leaving_out = tau > LC_MIN_TAU;
    if (!fit->is_leaving_out)
        complete_without_kinship(fit);
    return true;
}

static LcSolver *start_solver(const LcNullFit *fit, GError **error)
{
    uint64_t seed = fit->group_fit->study->options.seed;
    double tolerance = tolerances_of(fit).residual;
    if (fit->is_leaving_out)
        return lc_leave_out_solver(covariance_of(fit), fit->working->response, seed, tolerance,
                                   error);
    bool is_small = fit->working->design->n_samples <= FEW_SAMPLES;
    LcSolver *solver = lc_solver_new(
        covariance_of(fit), is_small ? 4 * LC_STRIP_WIDTH : LC_STRIP_WIDTH, tolerance, error);
    if (!solver)
        return NULL;
    memcpy(solver->systems[0].residual, fit->working->response,
           fit->working->design->stride * sizeof(double));
    lc_reml_add_probes(solver, seed);
    return solver;
}

/* Products of K with a strip of rows. */
static double usual_products(bool has_matrix, bool is_logistic)
{
    return USUAL_STEPS *
           ((is_logistic ? USUAL_LOGISTIC_ROUNDS : 1) + (has_matrix ? 0 : USUAL_LEAVE_OUT_STRIPS));
}

bool lc_null_fit_next_phase(LcNullFit *fit, LcPhase *phase, GError **error)
{
    while (fit->working) {
        if (!fit->solver)
            fit->solver = start_solver(fit, error);
        if (!fit->solver ||
            !lc_solver_next_phase(fit->solver, fit->group_fit->study->stop, phase, error))
            return false;
        if (phase->name) {
            /* The number of passes is not known ahead, so each takes a part of what is left. */
            double n_strips = (double)fit->solver->count / LC_STRIP_WIDTH;
            phase->share = fit->share_left * 2 * n_strips / usual_products(false, fit->is_logistic);
            fit->share_left -= phase->share;
            return true;
        }
        if (fit->is_leaving_out ? !complete_by_leaving_out(fit, error)
                                : !conclude_round(fit, error))
            return false;
        g_clear_pointer(&fit->solver, lc_solver_free);
    }
    return true;
}

const LcNullModel *lc_null_fit_model(const LcNullFit *fit)
{
    return fit->model;
}

LcEstimate lc_null_fit_estimate(const LcStudy *study, const LcSampleGroup *group, bool is_logistic)
{
    size_t n = group->samples.count, row_bytes = lc_padded_samples(n) * sizeof(double);
    LcEstimate estimate = {.shared_bytes = (2 * group->n_fixed_effects + 8) * row_bytes};
    if (!study->options.has_kinship)
        return estimate;
    bool has_matrix = lc_has_kinship_matrix(group);
    LcEstimate whitener = lc_whitener_estimate(n);
    /* With far fewer variants than samples, K's nonzero eigenvalues lie close together, and the
     * solver needs fewer steps. */
    double spread = has_matrix ? 1 : fmin(2 * (double)group->n_kinship_variants / (double)n, 1);
    estimate.seconds =
        sqrt(spread) * usual_products(has_matrix, is_logistic) * lc_kinship_product_seconds(group) +
        (has_matrix ? whitener.seconds : 0);
    estimate.shared_bytes +=
        has_matrix ? whitener.shared_bytes + lc_solver_bytes(n, LC_STRIP_WIDTH)
                   : LC_MAX_FOLDS * row_bytes + lc_solver_bytes(n, LC_MAX_KINSHIP_ROWS);
    return estimate;
}
