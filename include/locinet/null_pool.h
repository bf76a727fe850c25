/* Permutation p-values. The null distribution is the pool of all sets' statistics in all
 * permutations. */
#pragma once

#include "locinet/phase.h"
#include "locinet/set_size.h"

/* Both arrays have n_sets * (1 + n_permutations + n_later) entries: the observed sets, then each
 * permutation's. No statistic is negative. */
typedef struct {
    const float *statistics;
    const LcSetSize *sizes;
    size_t n_sets;
    size_t n_permutations; /* one or more; these are the *reference* */
    const LcStop *stop;    /* cancels the counting; may be NULL */

    /* Further permutations, which are judged against the reference just as the observed sets are.
     * So any number can be counted, a few at a time, in bounded memory. */
    size_t n_later;
} LcNullPool;

/* The null values that are at least as extreme as one observed value. lc_empirical_p() turns their
 * count into a p-value, which is 1 for a statistic of 0. */
typedef struct {
    uint64_t count;
    double squares; /* of each permutation's own count, summed */
} LcExceedances;

/* The highest set of one permutation: by its statistic, or by how far that lies above those of its
 * size. Starts as zeros. */
typedef struct {
    float value;
    uint32_t set;
} LcNullPeak;

/* Each adds to every observed set's `counts`: the later permutations, if there are any, and
 * otherwise the reference. Unless `peaks` is NULL, it gets one for each of the reference's. */

/* Compares each observed statistic with all null statistics, whatever the size of their sets. */
bool lc_count_pooled(LcNullPool pool, LcExceedances *counts, LcNullPeak *peaks,
                     GError **error) LC_MUST_CHECK;

/* Adjusts for the size of the set. Every statistic, observed or null, first becomes its tail
 * probability among the reference's sets of similar size. Each observed tail probability is then
 * compared with all null ones, so that p can be as small as a pooled p-value. */
bool lc_count_size_matched(LcNullPool pool, LcExceedances *counts, LcNullPeak *peaks,
                           GError **error) LC_MUST_CHECK;

/* The most that either allocates, for all the permutations of a pool. */
size_t lc_null_pool_work_bytes(size_t n_sets, size_t n_permutations);

/* The observed statistics' 75th percentile over the null statistics'; not finite if that is 0. */
double lc_inflation(LcNullPool pool);
