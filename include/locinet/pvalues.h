/* P-values and false discovery rates. */
#pragma once

#include "locinet/error.h"

#include <stdint.h>

/* The permutation p-value of a statistic that `n_at_least` of `n_null` null values reach. The
 * observed statistic counts as one more draw from the null, so this is never 0. */
static inline double lc_empirical_p(uint64_t n_at_least, uint64_t n_null)
{
    return (double)(n_at_least + 1) / (double)(n_null + 1);
}

/* Benjamini-Hochberg adjusted p-values. The smallest is Simes's p-value for the whole family. */
void lc_benjamini_hochberg(const double *p, size_t count, double *q);

/* The hierarchical FDR of Peterson et al. (2016), over traits that each have a family of tests. It
 * selects traits by their Simes p-values at `trait_fdr`, or at `fdr` where there is only one.
 * Writes for each trait the largest q that is significant, which is negative if it is not selected.
 */
void lc_hierarchical_fdr(const double *simes_p, size_t n_traits, double fdr, double trait_fdr,
                         double *max_q);

/* ln P(X >= observed), for the number X of successes among draws without replacement. It stays
 * accurate where the probability itself would underflow. */
double lc_log_hypergeometric_tail(uint64_t population, uint64_t successes, uint64_t draws,
                                  uint64_t observed);

/* The two-sided p-value of Student's t, or the smallest normal double where it is less. */
double lc_student_p(double t, double degrees_of_freedom);
