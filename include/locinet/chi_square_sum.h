/* The distribution of a weighted sum of independent chi-squares. */
#pragma once

#include <stddef.h>

/* The sum of weights[i] x chi-square(1), plus rest_weight x chi-square(rest_degrees). */
typedef struct {
    const double *weights; /* positive; one or more */
    size_t count;
    double rest_weight, rest_degrees; /* both may be 0 */
} LcChiSquareSum;

/* ln P(sum > statistic), with a relative error in the probability below 0.001 however small it is.
 */
double lc_log_chi_square_sum_tail(LcChiSquareSum sum, double statistic);
