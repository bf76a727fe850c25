/* The rounds of one group's scan. Round 0 is the observed data, and round i is permutation i.
 *
 * Under the size-matched null with a network, a permutation swaps genes (gene_swaps.h). Under any
 * other competitive null, it rewires the network and rotates the genome: with the n tested variants
 * on a circle, variant v is replaced by variant (v + shift) mod n. Under the self-contained null it
 * shuffles the trait, and the sets stay as observed. */
#pragma once

#include "analyses/scan/gene_swaps.h"
#include "analyses/scan/scan.h"
#include "locinet/rewire.h"
#include "study/neighborhood.h"

enum {
    /* What an unsettled trait gets at least, the size of the null's reference, and the longest
     * wave. */
    LC_USUAL_PERMUTATIONS = 300
};

typedef struct {
    const LcStudy *study;
    const LcSampleGroup *group;
    LcScanOptions options;
    LcTestedGenes *tested;
    size_t n_permutations; /* the most that a trait gets; it may be cut to the number of shifts */
    bool is_competitive;   /* whether permutations change the sets; if not, the trait */
    LcGeneSwaps *swaps;    /* where permutations swap genes */
    uint32_t *shifts;      /* where they rotate the genome: each round's shift */

    /* The size of each tested gene's neighborhood. */
    uint32_t *n_genes;
    uint32_t *n_variants;
    uint32_t *n_null_variants; /* in the first permutation, for estimating the cost of all */
    double gathering_seconds;  /* for the sets of one round */
} LcRounds;

LcRounds *lc_rounds_new(const LcStudy *study, const LcSampleGroup *group, LcScanOptions options,
                        GError **error);
void lc_rounds_free(LcRounds *rounds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRounds, lc_rounds_free)

/* The last permutation of the wave that follows `n_done` of them. */
size_t lc_wave_end(const LcRounds *rounds, size_t n_done);

/* One thread's working memory for making the sets of any round. */
typedef struct {
    const LcRounds *rounds;
    LcNeighborhood *neighborhood;
    LcSwapped *swapped; /* where permutations swap genes */
    LcRewirer *rewirer; /* or else */
    size_t round;       /* whose network those hold */
    double rewired;     /* the share of the original edges that this network lacks */
} LcRoundSets;

LcRoundSets *lc_round_sets_new(const LcRounds *rounds, GError **error);
void lc_round_sets_free(LcRoundSets *sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRoundSets, lc_round_sets_free)

/* The set of the tested gene `center` in round 0 or in a competitive round. It lasts until the next
 * call. A call for another round than the last permutes the network, which is slow. */
const LcNeighborhood *lc_round_set(LcRoundSets *sets, size_t round, uint32_t center);
