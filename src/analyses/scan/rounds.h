/* The rounds of one group's scan. Round 0 is the observed data, and round i is permutation i.
 *
 * Under a competitive null, a permutation rewires the network and rotates the genome: with the n
 * tested variants on a circle, variant v is replaced by variant (v + shift) mod n. Under the
 * self-contained null it shuffles the trait, and the sets stay as observed. */
#pragma once

#include "analyses/scan/scan.h"
#include "locinet/rewire.h"
#include "study/neighborhood.h"

typedef struct {
    const LcStudy *study;
    const LcSampleGroup *group;
    LcScanOptions options;
    LcTestedGenes *tested;
    size_t n_permutations; /* fewer than asked for where there are not enough shifts */
    bool is_competitive;   /* whether permutations change the sets; if not, the trait */
    uint32_t *shifts;      /* each round's rotation, under a competitive null */

    /* The size of each tested gene's neighborhood. */
    uint32_t *n_genes;
    uint32_t *n_variants;
    uint32_t *n_null_variants; /* in the first permutation, for estimating the cost of all */
} LcRounds;

LcRounds *lc_rounds_new(const LcStudy *study, const LcSampleGroup *group, LcScanOptions options,
                        GError **error);
void lc_rounds_free(LcRounds *rounds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRounds, lc_rounds_free)

/* One thread's working memory for making the sets of any round. */
typedef struct {
    const LcRounds *rounds;
    LcNeighborhood *neighborhood;
    LcRewirer *rewirer;
    size_t round;   /* whose network the rewirer holds */
    double rewired; /* the share of the original edges that this network lacks */
} LcRoundSets;

LcRoundSets *lc_round_sets_new(const LcRounds *rounds, GError **error);
void lc_round_sets_free(LcRoundSets *sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRoundSets, lc_round_sets_free)

/* The set of the tested gene `center` in round 0 or in a competitive round. It lasts until the next
 * call. A call for another round than the last rewires the network, which is slow. */
const LcNeighborhood *lc_round_set(LcRoundSets *sets, size_t round, uint32_t center);
