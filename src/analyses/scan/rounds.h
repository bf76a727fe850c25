/* The rounds of one group's scan. Round 0 is the observed data, and round i is permutation i. */
#pragma once

#include "analyses/scan/scan.h"
#include "locinet/rewire.h"
#include "locinet/tested_genes.h"

typedef struct {
    const LcStudy *study;
    const LcSampleGroup *group;
    LcScanOptions options;
    LcTestedGenes *layout;
    size_t n_permutations; /* fewer than asked for where there are not enough shifts */
    bool is_competitive;   /* whether permutations move the sets, or else the trait */
    uint32_t *shifts;      /* of each round, if competitive */

    /* Of each gene's set: as observed, and in a rewired graph as a guide to cost. */
    uint32_t *n_genes;
    uint32_t *n_variants;
    uint32_t *n_null_variants;
} LcRounds;

LcRounds *lc_rounds_new(const LcStudy *study, const LcSampleGroup *group, LcScanOptions options,
                        GError **error);
void lc_rounds_free(LcRounds *rounds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRounds, lc_rounds_free)

/* One thread's view of the sets of any round. */
typedef struct {
    const LcRounds *rounds;
    LcNeighborhood *neighborhood;
    LcRewirer *rewirer;
    size_t round;   /* that the rewirer holds */
    double rewired; /* the share of the edges that are gone in it */
} LcRoundSets;

LcRoundSets *lc_round_sets_new(const LcRounds *rounds, GError **error);
void lc_round_sets_free(LcRoundSets *sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRoundSets, lc_round_sets_free)

/* The set of the tested gene `center` in round 0 or in a competitive round. It lasts until the next
 * call, which is quick if it stays in the round. */
const LcNeighborhood *lc_round_set(LcRoundSets *sets, size_t round, uint32_t center);
