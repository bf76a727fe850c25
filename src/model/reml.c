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

/* r' A^a V^-v r */
static double quadratic_form(const GArray *points, double tau, int a, int v)
{
    double sum = 0;
    for (guint j = 0; j < points->len; j++) {
        Point point = g_array_index(points, Point, j);
        sum += point.weight * pow(point.eigenvalue, a) / pow(1 + tau * point.eigenvalue, v);
    }
    return sum;
}

double lc_reml_trace(const LcReml *reml, double tau)
{
    return reml->freedom * quadratic_form(reml->of_probes, tau, 1, 1) /
           quadratic_form(reml->of_probes, tau, 0, 0);
}

static bool likelihood_rises(const LcReml *reml, double trace_factor, double tau)
{
    double variance =
        reml->is_logistic ? 1 : quadratic_form(reml->of_trait, tau, 0, 1) / reml->freedom;
    return quadratic_form(reml->of_trait, tau, 1, 2) / variance >
           trace_factor * lc_reml_trace(reml, tau);
}

double lc_reml_solve(const LcReml *reml, double trace_factor, double max_tau)
{
    double low = LC_MIN_TAU, high = max_tau;
    while (high > low * (1 + 1e-6)) {
        double middle = sqrt(low * high);
        *(likelihood_rises(reml, trace_factor, middle) ? &low : &high) = middle;
    }
    return high == max_tau ? high : low;
}
