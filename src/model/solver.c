#include "model/solver.h"

#include "locinet/memory.h"

#include <cblas.h>

enum {
    ROWS_PER_SYSTEM = 4
};

LcSolver *lc_solver_new(LcCovariance covariance, size_t count, double tolerance, GError **error)
{
    size_t stride = covariance.design->stride;
    g_autofree double *rows = lc_allocate(ROWS_PER_SYSTEM * count, stride * sizeof(double), error);
    LcSystem *systems = LC_NEW(LcSystem, count, error);
    if (!systems)
        return NULL;
    for (size_t s = 0; s < count; s++) {
        systems[s].residual = rows + (count + s) * stride;
        systems[s].solution = rows + (2 * count + s) * stride;
        systems[s].direction = rows + (3 * count + s) * stride;
    }
    LcSolver solver = {covariance, tolerance, count, systems, .products = g_steal_pointer(&rows)};
    return g_memdup2(&solver, sizeof solver);
}

void lc_solver_free(LcSolver *solver)
{
    if (!solver)
        return;
    g_free(solver->systems);
    g_free(solver->products);
    g_free(solver);
}

size_t lc_solver_bytes(size_t n_samples, size_t count)
{
    return count *
           (sizeof(LcSystem) + ROWS_PER_SYSTEM * lc_padded_samples(n_samples) * sizeof(double));
}

static bool is_solved(const LcSolver *solver, const LcSystem *system)
{
    /* A right side that the fixed effects explain is left as rounding error. */
    return system->left <= solver->tolerance * solver->tolerance * system->squares + 1e-20;
}

static void start(LcSystem *system, int n)
{
    cblas_dcopy(n, system->residual, 1, system->direction, 1);
    system->left = system->squares = cblas_ddot(n, system->residual, 1, system->residual, 1);
}

/* `product` comes in as KD times the system's direction. */
static void step(const LcCovariance *covariance, LcSystem *system, double *product)
{
    int n = (int)covariance->design->n_samples;
    for (int i = 0; i < n; i++)
        product[i] = system->direction[i] + covariance->tau * covariance->weights[i] * product[i];
    lc_design_project(covariance->design, product);
    double alpha = system->left / cblas_ddot(n, system->direction, 1, product, 1);
    cblas_daxpy(n, alpha, system->direction, 1, system->solution, 1);
    cblas_daxpy(n, -alpha, product, 1, system->residual, 1);
    double left = cblas_ddot(n, system->residual, 1, system->residual, 1);
    double beta = left / system->left;
    cblas_daxpby(n, 1, system->residual, 1, beta, system->direction, 1);
    system->left = left;
    system->alpha[system->n_steps] = alpha;
    system->beta[system->n_steps++] = beta;
}

bool lc_solver_next_phase(LcSolver *solver, const LcStop *stop, LcPhase *phase, GError **error)
{
    const LcCovariance *covariance = &solver->covariance;
    size_t stride = covariance->design->stride;
    while (!phase->name) {
        bool has_unsolved = false;
        for (size_t s = 0; s < solver->count; s++) {
            LcSystem *system = &solver->systems[s];
            double *product = solver->products + s * stride;
            if (solver->n_steps == 0)
                start(system, (int)stride);
            else if (!is_solved(solver, system))
                step(covariance, system, product);
            has_unsolved |= !is_solved(solver, system);
            for (size_t i = 0; i < stride; i++)
                product[i] = covariance->weights[i] * system->direction[i];
        }
        if (!has_unsolved)
            return true;
        if (solver->n_steps++ == LC_MAX_SOLVER_STEPS)
            return lc_fail(error, LC_ERROR_INPUT,
                           "the mixed model did not converge in %d steps; adjust for the largest "
                           "differences in ancestry with 'pcs'",
                           LC_MAX_SOLVER_STEPS);
        if (!lc_may_continue(stop, error) ||
            !lc_kinship_multiply(covariance->kinship, solver->products, solver->count,
                                 solver->left_out, phase, error))
            return false;
    }
    return true;
}
