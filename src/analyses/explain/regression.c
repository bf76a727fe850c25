#include "analyses/explain/regression.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"
#include "locinet/sorting.h"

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

uint32_t *lc_order_tests(const LcTermTest *tests, size_t count, GError **error)
{
    g_autofree double *keys = LC_NEW(double, count, error);
    if (!keys)
        return NULL;
    for (size_t i = 0; i < count; i++)
        keys[i] = -strength(tests[i]);
    return lc_ascending_order(keys, (uint32_t)count, error);
}

double *lc_adjust_tests(const LcTermTest *tests, const uint32_t *order, size_t count,
                        GError **error)
{
    g_autofree double *p = LC_NEW(double, count, error);
    double *q = LC_NEW(double, count, error);
    if (!q)
        return NULL;
    size_t n_made = 0;
    for (; n_made < count && !isnan(tests[order[n_made]].p); n_made++)
        p[n_made] = tests[order[n_made]].p;
    lc_benjamini_hochberg(p, n_made, q);
    for (size_t rank = n_made; rank < count; rank++)
        q[rank] = NAN;
    return q;
}
