/* Gives each place in the network another gene that is like its own.
 *
 * Causal genes tend to have many edges, and a gene's signal depends on its length. So the tested
 * genes are cut into strata that are alike in their numbers of edges and of variants, and a
 * permutation shuffles each stratum. The network keeps its shape, and every observed set has null
 * sets of its own size and make-up, even a hub among hubs. */
#pragma once

#include "locinet/random.h"
#include "study/tested_genes.h"

/* Each stratum is one of the sets, and its members are tested genes. */
LcSets *lc_swap_strata_new(const LcTestedGenes *tested, GError **error);

/* Writes for each tested gene the gene that takes its place. */
void lc_swap_genes(const LcSets *strata, LcRandom random, uint32_t *stand_ins);
