#include "analyses/explain/regression.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <float.h>
#include <math.h>

LcTermTest lc_test_term(const LcRegression *regression, LcTermSums sums, double step)
{
    const LcDesign *design = regression->design;
    if (design->n_samples <= design->rank + sums.n_terms)
        return LC_NO_TEST;
    double freedom = (double)(design->n_samples - design->rank - sums.n_terms);
    double slope = sums.both / sums.term;
    double unexplained = fmax(sums.response - slope * sums.both, DBL_EPSILON);
    double error = sqrt(unexplained / freedom / sums.term);
    return (LcTermTest){
        .beta = slope * step * regression->scale,
        .se = error * step * regression->scale,
        .t = slope / error,
        .p = lc_student_p(slope / error, freedom),
    };
}

/* Single precision lets variants with the same calls tie, and so keep their order. */
static float strength(LcTermTest test)
{
    return isnan(test.t) ? -1 : (float)fabs(test.t);
}

static int compare_strength(const void *left, const void *right, void *data)
{
    const LcTermTest *tests = data;
    float a = strength(tests[*(const uint32_t *)left]);
    float b = strength(tests[*(const uint32_t *)right]);
    return (a < b) - (a > b);
}

uint32_t *lc_order_tests(const LcTermTest *tests, size_t count, GError **error)
{
    uint32_t *order = LC_NEW(uint32_t, count, error);
    if (!order)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    g_qsort_with_data(order, (int)count, sizeof *order, compare_strength, (void *)tests);
    return order;
}

double *lc_adjust_tests(const LcTermTest *tests, size_t count, GError **error)
{
    g_autofree double *made = LC_NEW(double, count, error);
    double *q = LC_NEW(double, count, error);
    if (!q)
        return NULL;
    size_t n_made = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(tests[i].p))
            made[n_made++] = tests[i].p;
    }
    lc_benjamini_hochberg(made, n_made, q);
    for (size_t i = count; i-- > 0;)
        q[i] = isnan(tests[i].p) ? NAN : q[--n_made];
    return q;
}
