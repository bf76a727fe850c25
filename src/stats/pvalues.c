#include "locinet/pvalues.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    double p;
    size_t index;
} IndexedP;

static int compare_p(const void *left, const void *right)
{
    double a = ((const IndexedP *)left)->p;
    double b = ((const IndexedP *)right)->p;
    return (a > b) - (a < b);
}

void lc_benjamini_hochberg(const double *p, size_t count, double *q)
{
    if (count == 0)
        return;
    g_autofree IndexedP *sorted = g_new(IndexedP, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (IndexedP){p[i], i};
    qsort(sorted, count, sizeof *sorted, compare_p);
    double smallest = 1;
    for (size_t rank = count; rank > 0; rank--) {
        smallest = fmin(smallest, sorted[rank - 1].p * (double)count / (double)rank);
        q[sorted[rank - 1].index] = smallest;
    }
}

void lc_hierarchical_fdr(const double *simes_p, size_t n_traits, double fdr, double trait_fdr,
                         double *max_q)
{
    lc_benjamini_hochberg(simes_p, n_traits, max_q);
    double trait_level = n_traits > 1 ? trait_fdr : fdr;
    size_t n_selected = 0;
    for (size_t t = 0; t < n_traits; t++)
        n_selected += max_q[t] <= trait_level;
    for (size_t t = 0; t < n_traits; t++)
        max_q[t] = max_q[t] <= trait_level ? fdr * ((double)n_selected / (double)n_traits) : -1;
}

static double log_factorial(double n)
{
    int sign = 0; /* lgamma() would write this to a global */
    return lgamma_r(n + 1, &sign);
}

static double log_choose(double n, double k)
{
    return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

/* ln P(X >= k) for k above the mean, where each term of the sum is smaller than the last. */
static double log_falling_tail(double successes, double failures, double draws, double k)
{
    double first = log_choose(successes, k) + log_choose(failures, draws - k) -
                   log_choose(successes + failures, draws);
    double sum = 0;
    double term = 1;
    while (term > 1e-17 * sum) {
        sum += term;
        term *= (successes - k) * (draws - k) / ((k + 1) * (failures - draws + k + 1));
        k++;
    }
    return first + log(sum);
}

double lc_log_hypergeometric_tail(uint64_t population, uint64_t successes, uint64_t draws,
                                  uint64_t observed)
{
    uint64_t failures = population - successes;
    if (observed == 0 || observed + failures <= draws)
        return 0;
    if (observed > MIN(successes, draws))
        return -INFINITY;
    if ((double)observed * (double)population > (double)draws * (double)successes)
        return log_falling_tail((double)successes, (double)failures, (double)draws,
                                (double)observed);
    /* Take the complement: X < observed means at least draws - observed + 1 failures, which is
     * above their mean. */
    return log1p(-exp(log_falling_tail((double)failures, (double)successes, (double)draws,
                                       (double)(draws - observed + 1))));
}

/* The regularized incomplete beta function I_x(a, b), with y = 1 - x, by Lentz's method for its
 * continued fraction (DLMF 8.17.22). That converges quickly for x below (a + 1) / (a + b + 2). */
static double incomplete_beta(double a, double b, double x, double y)
{
    double fraction = 1;
    /* Of two successive convergents: the new numerator over the old, and the old denominator over
     * the new. */
    double numerators = 1;
    double denominators = 0;
    double change = 0;
    for (unsigned step = 1; fabs(change - 1) > 1e-14; step++) {
        double m = floor(step / 2.0);
        double term = step % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        term *= x / ((a + step - 1) * (a + step));
        numerators = 1 + term / numerators;
        denominators = 1 / (1 + term * denominators);
        change = numerators * denominators;
        fraction *= change;
    }
    double log_beta = log_factorial(a - 1) + log_factorial(b - 1) - log_factorial(a + b - 1);
    return exp(a * log(x) + b * log(y) - log_beta) / (a * fraction);
}

double lc_student_p(double t, double degrees_of_freedom)
{
    double a = degrees_of_freedom / 2;
    double x = degrees_of_freedom / (degrees_of_freedom + t * t);
    double y = t * t / (degrees_of_freedom + t * t);
    if (x < (a + 1) / (a + 2.5))
        return fmax(incomplete_beta(a, 0.5, x, y), DBL_MIN);
    return 1 - incomplete_beta(0.5, a, y, x);
}
