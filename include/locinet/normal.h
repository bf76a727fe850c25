/* From a variant's p-value back to its squared z-score, and the median of many of those. */
#pragma once

#include <stdint.h>

/* The z^2 whose two-sided p-value is `p`, which is above 0 and at most 1. */
double lc_chi_square_of_p(double p);

/* The same from ln p, also where p itself would underflow. */
double lc_chi_square_of_log_p(double log_p);

enum {
    LC_INFLATION_BINS = 1 << 15
};

/* A histogram of z^2, which starts zeroed. */
typedef struct {
    uint64_t count;
    uint64_t bins[LC_INFLATION_BINS];
} LcInflation;

void lc_inflation_add(LcInflation *inflation, float chi_square);

/* The genomic inflation factor: the median z^2 over that of the null, to within 0.05% where that
 * median is from 2^-16 to 2^16. NAN without values. */
double lc_inflation_lambda(const LcInflation *inflation);
