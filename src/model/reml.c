#include "model/reml.h"

#include "locinet/memory.h"
#include "locinet/random.h"

#include <lapacke.h>
#include <math.h>

typedef struct {
    double eigenvalue, weight;
} Point;

struct LcReml {
    double freedom;
    bool is_logistic;
    GArray *of_trait, *of_probes; /* of Point */
};

void lc_reml_add_probes(LcSolver *solver, uint64_t seed)
{
    const LcDesign *design = solver->covariance.design;
    for (size_t s = 1; s < solver->count; s++) {
        LcRandom random = lc_random_new(seed, "trace probe", s);
        for (size_t i = 0; i < design->n_samples; i++)
            solver->systems[s].residual[i] = lc_random_bits(&random) >> 63 ? 1 : -1;
        lc_design_project(design, solver->systems[s].residual);
    }
}

/* The points are the eigenvalues of the Lanczos matrix, and a weight is the square of the first
 * entry of an eigenvector. */
static bool add_points(const LcSystem *system, double tau, GArray *points, GError **error)
{
    size_t size = system->n_steps;
    g_autofree double *diagonal = LC_NEW(double, (size + 2) * size, error);
    if (!diagonal || size == 0)
        return diagonal != NULL;
    double *beside = diagonal + size, *vectors = beside + size;
    for (size_t j = 0; j < size; j++) {
        diagonal[j] = 1 / system->alpha[j] + (j ? system->beta[j - 1] / system->alpha[j - 1] : 0);
        beside[j] = sqrt(system->beta[j]) / system->alpha[j];
    }
    if (LAPACKE_dstevd(LAPACK_COL_MAJOR, 'V', (int)size, diagonal, beside, vectors, (int)size) != 0)
        return lc_fail(error, LC_ERROR_SYSTEM, "LAPACK failed while fitting the mixed model");
    for (size_t j = 0; j < size; j++) {
        Point point = {fmax(diagonal[j] - 1, 0) / tau, system->squares * pow(vectors[j * size], 2)};
        g_array_append_val(points, point);
    }
    return true;
}

LcReml *lc_reml_new(const LcSolver *solver, bool is_logistic, GError **error)
{
    const LcDesign *design = solver->covariance.design;
    LcReml *reml = g_new(LcReml, 1);
    *reml = (LcReml){(double)(design->n_samples - design->rank), is_logistic,
                     g_array_new(false, false, sizeof(Point)),
                     g_array_new(false, false, sizeof(Point))};
    for (size_t s = 0; reml && s < solver->count; s++) {
        if (!add_points(&solver->systems[s], solver->covariance.tau,
                        s == 0 ? reml->of_trait : reml->of_probes, error))
            g_clear_pointer(&reml, lc_reml_free);
    }
    return reml;
}

void lc_reml_free(LcReml *reml)
{
    if (!reml)
        return;
    g_array_unref(reml->of_trait);
    g_array_unref(reml->of_probes);
    g_free(reml);
}

/* r'r, r'V^-1 r, r'A V^-1 r and r'A V^-2 r */
typedef struct {
    double plain, solved, with_a, with_a_twice_solved;
} Forms;

static Forms forms_at(const GArray *points, double tau)
{
    Forms forms = {0};
    for (guint j = 0; j < points->len; j++) {
        Point point = g_array_index(points, Point, j);
        double inverse = 1 / (1 + tau * point.eigenvalue);
        forms.plain += point.weight;
        forms.solved += point.weight * inverse;
        forms.with_a += point.weight * inverse * point.eigenvalue;
        forms.with_a_twice_solved += point.weight * inverse * inverse * point.eigenvalue;
    }
    return forms;
}

static double estimate_trace(const LcReml *reml, double tau)
{
    Forms forms = forms_at(reml->of_probes, tau);
    return reml->freedom * forms.with_a / forms.plain;
}

void lc_reml_add_exact_trace(const LcReml *reml, double tau, double trace, LcExactTraces *exact)
{
    double estimate = estimate_trace(reml, tau);
    exact->taus[exact->count] = tau;
    exact->ratios[exact->count++] = estimate > 0 ? trace / estimate : 1;
}

/* Interpolates in log tau between the nearest exact traces on each side. */
static double trace_ratio(const LcExactTraces *exact, double tau)
{
    double below = 0, above = INFINITY, at_below = 1, at_above = 1;
    for (size_t i = 0; i < exact->count; i++) {
        if (exact->taus[i] <= tau && exact->taus[i] >= below) {
            below = exact->taus[i];
            at_below = exact->ratios[i];
        } else if (exact->taus[i] > tau && exact->taus[i] <= above) {
            above = exact->taus[i];
            at_above = exact->ratios[i];
        }
    }
    if (below == 0 || isinf(above))
        return below == 0 ? at_above : at_below;
    return at_below + (at_above - at_below) * log(tau / below) / log(above / below);
}

/* Twice the derivative of the restricted log-likelihood by log tau. */
static double slope_at(const LcReml *reml, const LcExactTraces *exact, double tau)
{
    Forms forms = forms_at(reml->of_trait, tau);
    double variance = reml->is_logistic ? 1 : forms.solved / reml->freedom;
    return tau * (forms.with_a_twice_solved / variance -
                  trace_ratio(exact, tau) * estimate_trace(reml, tau));
}

/* A few large families can give the likelihood two maxima, so the slope is first summed along a
 * grid. */
double lc_reml_solve(const LcReml *reml, const LcExactTraces *exact, double max_tau)
{
    enum {
        GRID_STEPS = 100
    };
    double step = pow(max_tau / LC_MIN_TAU, 1.0 / GRID_STEPS);
    double best = LC_MIN_TAU, tau = best, gain = 0, best_gain = 0;
    double slope_before = slope_at(reml, exact, tau);
    for (size_t i = 0; i < GRID_STEPS; i++) {
        tau *= step;
        double slope = slope_at(reml, exact, tau);
        gain += slope + slope_before;
        slope_before = slope;
        if (gain > best_gain) {
            best_gain = gain;
            best = tau;
        }
    }
    double low = fmax(best / step, LC_MIN_TAU), high = fmin(best * step, max_tau);
    while (high > low * (1 + 1e-6)) {
        double middle = sqrt(low * high);
        *(slope_at(reml, exact, middle) > 0 ? &low : &high) = middle;
    }
    return high == max_tau ? high : low;
}
