#include "locinet/design.h"

#include "locinet/memory.h"
#include "locinet/padding.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* A column is collinear if its residual is no longer than this share of its centered length. */
static const double RANK_TOLERANCE = 1e-7;

bool lc_design_reserve(LcDesign *design, size_t n_columns, GError **error)
{
    double *basis = LC_NEW(double, (design->rank + n_columns) * design->stride, error);
    if (!basis)
        return false;
    if (design->rank > 0)
        memcpy(basis, design->basis, design->rank * design->stride * sizeof *basis);
    g_free(design->basis);
    design->basis = basis;
    return true;
}

LcDesign *lc_design_new_empty(size_t n_samples, size_t max_columns, GError **error)
{
    g_autoptr(LcDesign) design = g_new0(LcDesign, 1);
    design->n_samples = n_samples;
    design->stride = lc_padded_samples(n_samples);
    return lc_design_reserve(design, max_columns, error) ? g_steal_pointer(&design) : NULL;
}

LcDesign *lc_design_new(size_t n_samples, size_t max_columns, GError **error)
{
    LcDesign *design = lc_design_new_empty(n_samples, 1 + max_columns, error);
    if (!design)
        return NULL;
    for (size_t i = 0; i < n_samples; i++)
        design->basis[i] = 1 / sqrt((double)n_samples);
    design->rank = 1;
    design->has_intercept = true;
    return design;
}

void lc_design_free(LcDesign *design)
{
    if (!design)
        return;
    g_free(design->basis);
    g_free(design);
}

/* Maps the values linearly onto [-1, 1], so that neither their unit nor their offset matters.
 * Returns false if they are constant. */
static bool normalize_range(double *values, size_t count)
{
    double low = values[0];
    double high = values[0];
    for (size_t i = 1; i < count; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    double half_range = high / 2 - low / 2;
    if (half_range == 0)
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - (low / 2 + high / 2)) / half_range;
    return true;
}

/* Projects `values` off the first `n_rows` of the basis by modified Gram-Schmidt, and returns the
 * length of what is left. */
static double project_off(const LcDesign *design, size_t n_rows, double *values)
{
    int n = (int)design->n_samples;
    for (size_t row = 0; row < n_rows; row++) {
        const double *direction = design->basis + row * design->stride;
        cblas_daxpy(n, -cblas_ddot(n, direction, 1, values, 1), direction, 1, values, 1);
    }
    return sqrt(cblas_ddot(n, values, 1, values, 1));
}

double lc_design_project(const LcDesign *design, double *values)
{
    return project_off(design, design->rank, values);
}

bool lc_design_residualize(const LcDesign *design, double *values)
{
    if (design->has_intercept && !normalize_range(values, design->n_samples))
        return false;
    double centered_length = project_off(design, design->has_intercept ? 1 : 0, values);
    project_off(design, design->rank, values);
    /* A second pass restores the orthogonality that cancellation in the first one loses. */
    double length = project_off(design, design->rank, values);
    if (!(length > RANK_TOLERANCE * centered_length))
        return false;
    cblas_dscal((int)design->n_samples, 1 / length, values, 1);
    return true;
}

bool lc_design_add(LcDesign *design, const double *column)
{
    double *row = design->basis + design->rank * design->stride;
    memcpy(row, column, design->n_samples * sizeof *row);
    if (!lc_design_residualize(design, row))
        return false;
    design->rank++;
    return true;
}
