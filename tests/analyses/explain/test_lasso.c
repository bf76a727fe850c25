/* The Lasso is convex, so the conditions on its gradient prove a solution, also where there are
 * many: among duplicated variants, or with more variants than samples. */
#include "analyses/explain/lasso.h"
#include "locinet/memory.h"
#include "locinet/numerics.h"
#include "locinet/random.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    N_FOLDS = 3
};

typedef struct {
    LcRegression regression;
    LcCalls *calls;
    LcDesign *design;
    LcAssociation *association;
    LcFolds *folds;
    double *adjusted; /* the variants off the fixed effects */
} Problem;

static void run_phase(LcPhase phase)
{
    for (size_t unit = 0; unit < phase.n_units; unit++) {
        g_autoptr(GBytes) output = phase.run_unit(phase.context, NULL, unit, NULL, NULL);
        phase.merge(phase.context, unit, output);
    }
}

/* With `is_awkward`, a variant is rare, or the one before it with at most one call changed. */
static void draw_variant(LcRandom *random, LcCalls *calls, uint32_t variant, bool is_awkward)
{
    uint8_t *row = lc_calls_row(calls, variant);
    do {
        uint64_t kind = is_awkward && variant > 0 ? lc_random_below(random, 3) : 0;
        for (size_t byte = 0; byte < calls->stride; byte++)
            row[byte] = kind == 1 ? 0xff : (uint8_t)lc_random_bits(random);
        if (kind == 2)
            memcpy(row, row - calls->stride, calls->stride);
        for (uint64_t changes = lc_random_below(random, kind == 1 ? 3 : 2); changes > 0; changes--)
            row[lc_random_below(random, calls->n_samples / 4)] ^= 1;
        memset(row + calls->n_samples / 4, 0x55, calls->stride - calls->n_samples / 4);
    } while (!lc_calls_vary(lc_count_calls(row, calls->n_samples)));
    calls->scores[variant] = lc_call_scores(lc_count_calls(row, calls->n_samples));
}

static void adjust_variants(Problem *problem)
{
    const LcDesign *design = problem->design;
    int n = (int)design->n_samples;
    for (uint32_t v = 0; v < problem->calls->n_variants; v++) {
        double *values = problem->adjusted + v * design->stride;
        lc_calls_standardize(problem->calls, v, 0, design->stride, values);
        for (size_t row = 0; row < design->rank; row++) {
            const double *basis = design->basis + row * design->stride;
            cblas_daxpy(n, -cblas_ddot(n, basis, 1, values, 1), basis, 1, values, 1);
        }
    }
}

/* `n_samples` is a multiple of 4. The first variant is a fixed effect, and the trait is binary. */
static void make_problem(Problem *problem, uint64_t seed, size_t n_samples, uint32_t n_variants)
{
    LcRandom random = lc_random_new(seed, "test", 0);
    problem->calls = lc_calls_new(n_samples, n_variants, NULL);
    for (uint32_t v = 0; v < n_variants; v++)
        draw_variant(&random, problem->calls, v, seed > 0);
    problem->design = lc_design_new(n_samples, 1, NULL);
    size_t stride = problem->design->stride;
    double *response = LC_NEW(double, stride, NULL);
    lc_calls_standardize(problem->calls, 0, 0, stride, response);
    lc_design_add(problem->design, response);
    for (size_t i = 0; i < n_samples; i++)
        response[i] = i < 2 ? (double)i : (double)lc_random_below(&random, 2);
    g_assert_true(lc_design_residualize(problem->design, response));

    problem->adjusted = lc_allocate(n_variants, stride * sizeof(double), NULL);
    adjust_variants(problem);
    problem->regression = (LcRegression){problem->calls, problem->design, response, 1};
    problem->association = lc_association_new(&problem->regression, &(LcNullModel){0}, NULL, NULL);
    run_phase(lc_association_phase(problem->association));
    problem->folds = lc_folds_new(problem->association, N_FOLDS, seed, NULL);
    run_phase(lc_folds_phase(problem->folds));
}

static void clear_problem(Problem *problem)
{
    lc_folds_free(problem->folds);
    lc_association_free(problem->association);
    g_free((void *)problem->regression.response);
    g_free(problem->adjusted);
    lc_design_free(problem->design);
    lc_calls_free(problem->calls);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Problem, clear_problem)

/* Checks the model's error in the first fold, and that it is the solution for the others. */
static void check_solution(const Problem *problem, const LcLassoModel *model, double penalty)
{
    size_t stride = problem->design->stride;
    g_autofree double *left = g_memdup2(problem->regression.response, stride * sizeof(double));
    g_autofree double *weights = g_new0(double, problem->calls->n_variants);
    for (size_t i = 0; i < model->count; i++) {
        weights[model->variants[i]] = model->weights[i];
        cblas_daxpy((int)stride, -model->weights[i],
                    problem->adjusted + model->variants[i] * stride, 1, left, 1);
    }
    size_t n_held_out = lc_fold_size(problem->folds, 0);
    double error = 0;
    for (size_t i = 0; i < n_held_out; i++) {
        error += pow(left[problem->folds->samples[i]], 2);
        left[problem->folds->samples[i]] = 0;
    }
    g_assert_cmpfloat_with_epsilon(lc_lasso_error(model, problem->folds, 0), error, 1e-10);
    for (uint32_t v = 0; v < problem->calls->n_variants; v++) {
        double pull = cblas_ddot((int)stride, problem->adjusted + v * stride, 1, left, 1) /
                      (double)(problem->design->n_samples - n_held_out) / penalty;
        g_assert_cmpfloat(fabs(pull), <=, 1 + 1e-6);
        if (weights[v] != 0)
            g_assert_cmpfloat_with_epsilon(pull, copysign(1, weights[v]), 1e-6);
    }
}

static void test_solutions_are_optimal(void)
{
    for (uint64_t seed = 1; seed <= 60; seed++) {
        LcRandom random = lc_random_new(seed, "test", 1);
        g_auto(Problem) problem = {0};
        make_problem(&problem, seed, 12 + 4 * lc_random_below(&random, seed % 10 ? 20 : 250),
                     2 + (uint32_t)lc_random_below(&random, 300));
        g_autofree LcLasso *lasso = lc_lasso_new(problem.folds);
        g_autoptr(LcLassoFit) fit = lc_lasso_fit_new(problem.folds, 0, NULL);
        for (size_t step = 0; step < lasso->n_steps; step++) {
            const LcLassoModel *model = lc_lasso_fit_solve(fit, lasso->steps[step].penalty);
            g_assert_nonnull(model);
            check_solution(&problem, model, lasso->steps[step].penalty);
        }
    }
}

static void test_the_path_ends_at_the_limit(void)
{
    g_auto(Problem) problem = {0};
    make_problem(&problem, 0, 1200, 700);
    g_autofree LcLasso *lasso = lc_lasso_new(problem.folds);
    run_phase(lc_lasso_phase(lasso));
    g_assert_cmpuint(lasso->n_steps, <, LC_LASSO_PENALTIES);
    g_assert_cmpuint(lasso->steps[0].model.count, ==, 0);
    g_assert_cmpuint(lasso->steps[lasso->n_steps - 1].model.count, >, LC_LASSO_MAX_KEPT * 0.8);
    g_assert_cmpuint(lc_lasso_best(lasso)->model.count, <, 50); /* the trait is noise */
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_true(lc_numerics_start(NULL));
    g_test_add_func("/lasso/optimal", test_solutions_are_optimal);
    g_test_add_func("/lasso/limit", test_the_path_ends_at_the_limit);
    return g_test_run();
}
