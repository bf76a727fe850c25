/* P-values of a scan's statistics against those of its permutations. */
#pragma once

#include "locinet/phase.h"
#include "locinet/set_size.h"

/* A statistic and a size for each set: the observed ones, then each permutation's. */
typedef struct {
    const float *statistics;
    const LcSetSize *sizes;
    size_t n_sets;
    size_t n_permutations; /* one or more */
    const LcStop *stop;    /* for the p-values; may be NULL */
} LcNullPool;

/* Each writes a p-value for each observed set, which is 1 for a statistic of 0. */

/* Against all null statistics alike. */
bool lc_pooled_p(LcNullPool pool, double *p, GError **error) LC_MUST_CHECK;

/* Against null sets of similar size. Every statistic becomes its tail probability among those, and
 * the observed ones are then compared with all others, so that p can be as small as a pooled one.
 */
bool lc_size_matched_p(LcNullPool pool, double *p, GError **error) LC_MUST_CHECK;

/* The most that either allocates. */
size_t lc_null_pool_work_bytes(size_t n_sets, size_t n_permutations);

/* The observed statistics' 75th percentile over the null statistics'; not finite if that is 0. */
double lc_inflation(LcNullPool pool);
