/* With the kept variants and their signs fixed, the Lasso is a linear system. Its solution is
 * approached until a weight reaches 0, which removes that variant. Once it is reached, the variant
 * that is most correlated with the residuals joins, if that correlation exceeds the penalty. Every
 * step lowers the objective. */
#include "analyses/explain/lasso_fit.h"

#include "locinet/memory.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    MAX_KEPT = LC_LASSO_MAX_KEPT,
    MAX_STEPS = 20 * MAX_KEPT, /* for one penalty; only rounding could take more */
};

/* This much on the diagonal keeps the system solvable when a variant is a sum of kept ones. */
static const double RIDGE = 1e-11;
/* To join, a variant's correlation must exceed the penalty by this share. That keeps out a copy of
 * a kept variant, whose correlation equals the penalty. */
static const double SLACK = 1e-7;

struct LcLassoFit {
    const LcFolds *folds;
    size_t held_out;
    size_t n_variants;
    double n_samples;
    double *with_response; /* mean products, for each variant */
    double *with_residuals;

    LcLassoModel model;
    double signs[MAX_KEPT];
    double *rows;   /* for each kept variant, its mean product with every variant */
    double *factor; /* the lower Cholesky factor of their products, rows MAX_KEPT apart */
};

static double mean_product(const LcLassoFit *fit, size_t a, size_t b)
{
    const double *sums = lc_fold_sums(fit->folds, a, b);
    double total = 0;
    for (size_t fold = 0; fold < fit->folds->count; fold++)
        total += fold == fit->held_out ? 0 : sums[fold];
    return total / fit->n_samples;
}

LcLassoFit *lc_lasso_fit_new(const LcFolds *folds, size_t held_out, GError **error)
{
    g_autoptr(LcLassoFit) fit = g_new0(LcLassoFit, 1);
    size_t count = folds->response;
    fit->folds = folds;
    fit->held_out = held_out;
    fit->n_variants = count;
    fit->with_response = LC_NEW(double, count, error);
    fit->with_residuals = LC_NEW(double, count, error);
    fit->rows = lc_allocate(MIN(count, MAX_KEPT), count * sizeof(double), error);
    fit->factor = lc_allocate(MIN(count, MAX_KEPT), MAX_KEPT * sizeof(double), error);
    if (!fit->factor)
        return NULL;
    for (size_t fold = 0; fold < folds->count; fold++)
        fit->n_samples += fold == held_out ? 0 : (double)lc_fold_size(folds, fold);
    for (size_t v = 0; v < count; v++)
        fit->with_response[v] = mean_product(fit, folds->response, v);
    return g_steal_pointer(&fit);
}

void lc_lasso_fit_free(LcLassoFit *fit)
{
    if (!fit)
        return;
    g_free(fit->with_response);
    g_free(fit->with_residuals);
    g_free(fit->rows);
    g_free(fit->factor);
    g_free(fit);
}

static void solve_triangle(const LcLassoFit *fit, enum CBLAS_TRANSPOSE transpose, double *values)
{
    cblas_dtrsv(CblasRowMajor, CblasLower, transpose, CblasNonUnit, (int)fit->model.count,
                fit->factor, MAX_KEPT, values, 1);
}

static void keep(LcLassoFit *fit, uint32_t variant)
{
    LcLassoModel *model = &fit->model;
    size_t last = model->count;
    double *row = fit->rows + last * fit->n_variants;
    for (size_t v = 0; v < fit->n_variants; v++)
        row[v] = mean_product(fit, variant, v);

    double *factor = fit->factor + last * MAX_KEPT;
    for (size_t i = 0; i < last; i++)
        factor[i] = row[model->variants[i]];
    solve_triangle(fit, CblasNoTrans, factor);
    factor[last] =
        sqrt(fmax(row[variant] - cblas_ddot((int)last, factor, 1, factor, 1), 0) + RIDGE);

    model->variants[last] = variant;
    model->weights[last] = 0;
    fit->signs[last] = copysign(1, fit->with_residuals[variant]);
    model->count++;
}

static void close_gap(void *items, size_t item_size, size_t gap, size_t count)
{
    char *start = (char *)items + gap * item_size;
    memmove(start, start + item_size, (count - gap - 1) * item_size);
}

static void release(LcLassoFit *fit, size_t place)
{
    LcLassoModel *model = &fit->model;
    close_gap(model->variants, sizeof *model->variants, place, model->count);
    close_gap(model->weights, sizeof(double), place, model->count);
    close_gap(fit->signs, sizeof(double), place, model->count);
    close_gap(fit->rows, fit->n_variants * sizeof(double), place, model->count);
    close_gap(fit->factor, MAX_KEPT * sizeof(double), place, model->count);
    model->count--;
    /* Each row that moved up has one entry past the diagonal, which a Givens rotation removes. */
    for (size_t i = place; i < model->count; i++) {
        double *diagonal = fit->factor + i * MAX_KEPT + i;
        double length = hypot(diagonal[0], diagonal[1]);
        cblas_drot((int)(model->count - i), diagonal, MAX_KEPT, diagonal + 1, MAX_KEPT,
                   diagonal[0] / length, diagonal[1] / length);
    }
}

/* Returns whether the solution for the kept variants was reached, with no weight changing sign. */
static bool approach_solution(LcLassoFit *fit, double penalty)
{
    LcLassoModel *model = &fit->model;
    double target[MAX_KEPT];
    for (size_t i = 0; i < model->count; i++)
        target[i] = fit->with_response[model->variants[i]] - penalty * fit->signs[i];
    solve_triangle(fit, CblasNoTrans, target);
    solve_triangle(fit, CblasTrans, target);

    double reach = 1;
    size_t blocking = model->count;
    for (size_t i = 0; i < model->count; i++) {
        double crossing = model->weights[i] / (model->weights[i] - target[i]);
        if (target[i] * fit->signs[i] < 0 && crossing <= reach) {
            reach = crossing;
            blocking = i;
        }
    }
    for (size_t i = 0; i < model->count; i++)
        model->weights[i] += reach * (target[i] - model->weights[i]);
    if (blocking == model->count)
        return true;
    release(fit, blocking);
    return false;
}

/* Returns `n_variants` where no variant should join. */
static uint32_t find_newcomer(LcLassoFit *fit, double penalty)
{
    const LcLassoModel *model = &fit->model;
    int count = (int)fit->n_variants;
    cblas_dcopy(count, fit->with_response, 1, fit->with_residuals, 1);
    cblas_dgemv(CblasRowMajor, CblasTrans, (int)model->count, count, -1, fit->rows, count,
                model->weights, 1, 1, fit->with_residuals, 1);
    for (size_t i = 0; i < model->count; i++)
        fit->with_residuals[model->variants[i]] = 0;
    uint32_t newcomer = (uint32_t)count;
    double strongest = penalty;
    for (uint32_t v = 0; v < fit->n_variants; v++) {
        if (fabs(fit->with_residuals[v]) > strongest * (1 + SLACK)) {
            strongest = fabs(fit->with_residuals[v]);
            newcomer = v;
        }
    }
    return newcomer;
}

const LcLassoModel *lc_lasso_fit_solve(LcLassoFit *fit, double penalty)
{
    for (size_t step = 0; step < MAX_STEPS; step++) {
        if (!approach_solution(fit, penalty))
            continue;
        uint32_t newcomer = find_newcomer(fit, penalty);
        if (newcomer == fit->n_variants)
            return &fit->model;
        if (fit->model.count == MAX_KEPT)
            break;
        keep(fit, newcomer);
    }
    return NULL;
}

double lc_lasso_error(const LcLassoModel *model, const LcFolds *folds, size_t fold)
{
    double error = lc_fold_sums(folds, folds->response, folds->response)[fold];
    for (size_t i = 0; i < model->count; i++) {
        uint32_t variant = model->variants[i];
        double products = model->weights[i] * lc_fold_sums(folds, variant, variant)[fold] -
                          2 * lc_fold_sums(folds, variant, folds->response)[fold];
        for (size_t j = 0; j < i; j++)
            products +=
                2 * model->weights[j] * lc_fold_sums(folds, variant, model->variants[j])[fold];
        error += model->weights[i] * products;
    }
    return error;
}
