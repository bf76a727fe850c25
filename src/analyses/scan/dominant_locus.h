/* Detects one large locus that fills the tail of a competitive null.
 *
 * Every permutation puts such a locus into some set. Those sets have huge statistics, so
 * that not even the locus's own neighborhood can get a small p. lc_summarize_null() gives the
 * warning.
 *
 * Each permutation gives its set that is highest for its size, and the K highest of those are the
 * *top sets*. With E of them expected to hold a given short stretch of the genome, a stretch is
 * dominant if at least E + 3/4 (K - E) do, E is at most K / 2, and no top set may be noise. */
#pragma once

#include "analyses/scan/rounds.h"
#include "locinet/null_pool.h"

typedef struct {
    uint32_t peak, first, last; /* genotyped variants */
    uint32_t n_sets;            /* how many of the null's highest sets were looked at */
    uint32_t n_holding;         /* how many of those hold the locus; 0 where none dominates */
} LcDominantLocus;

/* `peaks` has one for each permutation of the reference. Leaves `locus` as it is where none
 * dominates. */
bool lc_find_dominant_locus(const LcRounds *rounds, LcNullPool pool, const LcNullPeak *peaks,
                            LcDominantLocus *locus, GError **error) LC_MUST_CHECK;
