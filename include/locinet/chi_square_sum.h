/* The distribution of a weighted sum of independent chi-squares. */
#pragma once

#include <stddef.h>

/* `weight` times a chi-square. Both numbers are positive, and `degrees` need not be whole. */
typedef struct {
    double weight, degrees;
} LcChiSquare;

typedef struct {
    const LcChiSquare *terms;
    size_t count; /* one or more */
} LcChiSquareSum;

/* ln P(sum > statistic), with a relative error in the probability below 0.001 however small it is.
 */
double lc_log_chi_square_sum_tail(LcChiSquareSum sum, double statistic);
