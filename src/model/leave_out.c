#include "model/leave_out.h"

#include "locinet/call_products.h"
#include "locinet/memory.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    MIN_PROBES = 16,
    RARE_PROBES = 2, /* for each class but the commonest; a sum of rare variants varies little */
    PROBE_VARIANTS = 256,
};
G_STATIC_ASSERT(LC_MAX_FOLDS + 1 + MIN_PROBES <= LC_MAX_KINSHIP_ROWS);

static size_t first_probe(const LcKinship *kinship)
{
    return kinship->n_folds + 1;
}

static size_t class_of_probe(size_t probe, size_t commonest)
{
    return MIN(probe / RARE_PROBES, commonest);
}

/* The class of each of the kinship's variants, followed by the highest of them. */
static uint8_t *classify(const LcCalls *calls, GError **error)
{
    uint8_t *classes = LC_NEW(uint8_t, calls->n_variants + 1, error);
    for (uint32_t v = 0; classes && v < calls->n_variants; v++) {
        classes[v] = (uint8_t)lc_carrier_class(calls, v);
        classes[calls->n_variants] = MAX(classes[calls->n_variants], classes[v]);
    }
    return classes;
}

/* Sums variants of the system's class in one fold. It stays 0 if there are none. */
static void fill_probe(LcSolver *solver, size_t system, const uint8_t *classes, uint64_t seed,
                       double *values)
{
    const LcCovariance *covariance = &solver->covariance;
    const LcKinship *kinship = covariance->kinship;
    uint32_t n_variants = kinship->calls->n_variants;
    size_t class = class_of_probe(system - first_probe(kinship), classes[n_variants]);
    LcRandom random = lc_random_new(seed, "variance ratio", system);
    uint32_t start = (uint32_t)lc_random_below(&random, n_variants), fold = 0;
    for (uint32_t n_tried = 0; n_tried < n_variants && classes[start] != class; n_tried++)
        start = (start + 1) % n_variants;
    while (kinship->fold_starts[fold + 1] <= start)
        fold++;
    solver->left_out[system] = (LcFoldSet)1 << fold;
    uint32_t first = kinship->fold_starts[fold], size = kinship->fold_starts[fold + 1] - first;
    int stride = (int)covariance->design->stride;
    double *probe = solver->systems[system].residual;
    for (uint32_t i = 0, n_summed = 0; i < size && n_summed < PROBE_VARIANTS; i++) {
        uint32_t variant = first + (start - first + i) % size;
        if (classes[variant] != class)
            continue;
        n_summed++;
        lc_calls_standardize(kinship->calls, variant, 0, (size_t)stride, values);
        cblas_daxpy(stride, lc_random_bits(&random) >> 63 ? 1 : -1, values, 1, probe, 1);
    }
    for (int i = 0; i < stride; i++)
        probe[i] *= covariance->weights[i];
    lc_design_project(covariance->design, probe);
}

LcSolver *lc_leave_out_solver(LcCovariance covariance, const double *response, uint64_t seed,
                              double tolerance, GError **error)
{
    const LcKinship *kinship = covariance.kinship;
    size_t n_strips = (first_probe(kinship) + MIN_PROBES + LC_STRIP_WIDTH - 1) / LC_STRIP_WIDTH;
    g_autofree uint8_t *classes = classify(kinship->calls, error);
    g_autofree double *values = LC_NEW(double, covariance.design->stride, error);
    LcSolver *solver = lc_solver_new(covariance, n_strips * LC_STRIP_WIDTH, tolerance, error);
    for (size_t s = 0; solver && s < solver->count; s++) {
        if (s < kinship->n_folds)
            solver->left_out[s] = (LcFoldSet)1 << s;
        if (s < first_probe(kinship))
            memcpy(solver->systems[s].residual, response,
                   covariance.design->stride * sizeof(double));
        else
            fill_probe(solver, s, classes, seed, values);
    }
    return solver;
}

/* r'x, from the coefficients of the steps. */
static double product_with_solution(const LcSystem *system)
{
    double sum = 0, left = system->squares;
    for (size_t step = 0; step < system->n_steps; step++) {
        sum += system->alpha[step] * left;
        left *= system->beta[step];
    }
    return sum;
}

/* A class that the kinship lacks gets the ratio of the next commoner one, or of the commonest. */
static void find_ratios(const LcSolver *solver, size_t commonest, double *ratios)
{
    double forms[LC_CARRIER_CLASSES] = {0}, squares[LC_CARRIER_CLASSES] = {0};
    size_t first = first_probe(solver->covariance.kinship);
    for (size_t s = first; s < solver->count; s++) {
        forms[class_of_probe(s - first, commonest)] += product_with_solution(&solver->systems[s]);
        squares[class_of_probe(s - first, commonest)] += solver->systems[s].squares;
    }
    double ratio = squares[commonest] > 0 ? forms[commonest] / squares[commonest] : 1;
    for (size_t class = LC_CARRIER_CLASSES; class -- > 0;)
        ratios[class] = ratio = squares[class] > 0 ? forms[class] / squares[class] : ratio;
}

bool lc_leave_out_conclude(const LcSolver *solver, double scale, LcNullModel *model,
                           double *solution, GError **error)
{
    const LcKinship *kinship = solver->covariance.kinship;
    size_t stride = solver->covariance.design->stride;
    g_autofree uint8_t *classes = classify(kinship->calls, error);
    g_free(model->residuals);
    model->residuals = lc_allocate(kinship->n_folds, stride * sizeof(double), error);
    if (!model->residuals)
        return false;
    model->n_folds = kinship->n_folds;
    model->fold_of = kinship->fold_of;
    for (size_t fold = 0; fold < kinship->n_folds; fold++) {
        double norm = sqrt(product_with_solution(&solver->systems[fold]));
        model->residual_norms[fold] = scale * norm;
        cblas_daxpy((int)stride, 1 / norm, solver->systems[fold].solution, 1,
                    model->residuals + fold * stride, 1);
    }
    find_ratios(solver, classes[kinship->calls->n_variants], model->variance_ratios);
    memcpy(solution, solver->systems[kinship->n_folds].solution, stride * sizeof *solution);
    return true;
}
