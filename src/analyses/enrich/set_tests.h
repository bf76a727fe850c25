/* The test of one set, and the ranking of a family's sets. */
#pragma once

#include "analyses/enrich/scores.h"

enum {
    LC_N_TOP_GENES = 5
};

typedef struct {
    double z, p;
    uint32_t n_genes, n_loci;
    /* The members with the highest positive scores, the best first; then LC_NONE. */
    uint32_t top_genes[LC_N_TOP_GENES];
} LcTestedSet;

/* `members` are in genome order. */
void lc_test_gene_set(const LcFamily *family, const LcAdjustedScores *scores,
                      const uint32_t *members, uint32_t count, LcTestedSet *tested);

typedef struct {
    uint32_t set;
    uint32_t redundant_with; /* a set, or LC_NONE */
    double q;
} LcRankedSet;

/* How many members the sets that are compared for `redundant_with` may have in all. This bounds
 * memory and time; at one hop it covers every set of a network of a million edges. */
enum {
    LC_MAX_COMPARED_MEMBERS = 2100000
};

typedef struct {
    size_t n_compared;  /* the first rows, of which `redundant_with` is known */
    LcRankedSet rows[]; /* one for each set, from the smallest p on */
} LcSetRanking;

/* `tested` has each of the family's sets. The bytes are an LcSetRanking. */
GBytes *lc_rank_sets(const LcFamily *family, const LcTestedSet *tested, LcNeighborSearch *search,
                     const LcStop *stop, GError **error);
