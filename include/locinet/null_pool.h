/* Permutation p-values. The null distribution is the pool of all sets' statistics in all
 * permutations. */
#pragma once

#include "locinet/phase.h"
#include "locinet/set_size.h"

/* Both arrays have n_sets * (1 + n_permutations) entries: the observed sets, then each
 * permutation's. No statistic is negative. */
typedef struct {
    const float *statistics;
    const LcSetSize *sizes;
    size_t n_sets;
    size_t n_permutations; /* one or more */
    const LcStop *stop;    /* cancels the computation of p-values; may be NULL */
} LcNullPool;

/* Each writes a p-value for each observed set, which is 1 for a statistic of 0. */

/* Compares each observed statistic with all null statistics, whatever the size of their sets. */
bool lc_pooled_p(LcNullPool pool, double *p, GError **error) LC_MUST_CHECK;

/* Adjusts for the size of the set. Every statistic, observed or null, first becomes its tail
 * probability among the null sets of similar size. Each observed tail probability is then compared
 * with all null ones, so that p can be as small as a pooled p-value. */
bool lc_size_matched_p(LcNullPool pool, double *p, GError **error) LC_MUST_CHECK;

/* The most that either allocates. */
size_t lc_null_pool_work_bytes(size_t n_sets, size_t n_permutations);

/* The observed statistics' 75th percentile over the null statistics'; not finite if that is 0. */
double lc_inflation(LcNullPool pool);
