/* The genes and variants of one neighborhood at a time, in memory that is used again for the next.
 */
#pragma once

#include "locinet/neighbor_search.h"
#include "study/tested_genes.h"

typedef struct {
    const LcTestedGenes *tested;
    uint32_t *genes; /* tested genes, in increasing order */
    uint32_t n_genes;
    uint32_t *variants; /* distinct tested variants, in an order that only `genes` decides */
    uint32_t n_variants;
    double seconds; /* an estimate of what gathering it took */

    LcNeighborSearch *search; /* owns `genes` */
    bool *is_gathered;        /* for each tested variant; all false between calls */
} LcNeighborhood;

LcNeighborhood *lc_neighborhood_new(const LcTestedGenes *tested, GError **error);
void lc_neighborhood_free(LcNeighborhood *neighborhood);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNeighborhood, lc_neighborhood_free)

/* Gathers what lies within the study's hops of `center` in `graph`, which is the tested genes' own
 * or a rewired copy. */
void lc_neighborhood_gather(LcNeighborhood *neighborhood, const LcGraph *graph, uint32_t center);

/* The same in a graph on the tested genes that is made on demand, without fail. */
void lc_neighborhood_gather_listed(LcNeighborhood *neighborhood, LcListNeighbors list_neighbors,
                                   void *graph, uint32_t center);
