/* Whether more permutations could change which of a trait's rows are significant.
 *
 * Each set's count of higher null values gets confidence bounds, and so does its q. A trait is
 * *settled* when the same rows are significant if every trait's counts are at their lower bounds as
 * if they are at their upper bounds. */
#pragma once

#include "locinet/null_pool.h"

typedef enum {
    LC_LOW,
    LC_ESTIMATE,
    LC_HIGH,
    LC_N_BOUNDS
} LcBound;

/* What is known of the Simes p-values of all of a study's traits. */
typedef struct LcStopping LcStopping;

LcStopping *lc_stopping_new(size_t n_traits, double fdr, double trait_fdr);
void lc_stopping_free(LcStopping *stopping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcStopping, lc_stopping_free)

/* For a trait that gets no more permutations. */
void lc_stopping_close(LcStopping *stopping, size_t trait, double simes_p);

/* One trait after a wave. */
typedef struct {
    size_t trait;
    const LcExceedances *counts;
    bool goes_on; /* the answer */
} LcCandidate;

typedef struct {
    size_t n_sets, n_permutations; /* that the candidates have had */
    size_t usual, most;            /* permutations */
} LcWaveEnd;

/* Decides which of the `candidates` go on. One that is not settled stops all the same once it has
 * the usual permutations and enough for a lone hit, or the most. */
bool lc_stopping_decide(LcStopping *stopping, LcCandidate *candidates, size_t n_candidates,
                        LcWaveEnd wave, GError **error) LC_MUST_CHECK;

/* The permutations with which a set that beats every null value is significant, if no other set of
 * any trait is. Infinite where a rate is 0. */
double lc_permutations_for_lone_hit(size_t n_traits, size_t n_sets, double fdr, double trait_fdr);
