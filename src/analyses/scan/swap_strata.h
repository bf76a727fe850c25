/* Which genes may stand in for each other in a null network.
 *
 * Causal genes tend to have many edges, and a gene's signal depends on its length. So the tested
 * genes are cut into classes by their edges, and each class into strata by variants. A complex
 * whose genes had their classes to themselves could only be compared with itself, so classes are
 * joined until a shuffle takes some of its genes from every neighborhood. */
#pragma once

#include "study/tested_genes.h"

/* The neighborhoods that can expect to keep over half of their genes all the same. */
typedef struct {
    uint32_t count;
    uint32_t worst; /* the center of the one that keeps the most */
} LcConfined;

/* Each stratum is one of the sets, and its members are tested genes. `graph` is on those too.
 * A gene without an edge in it is in no stratum. */
LcSets *lc_swap_strata_new(const LcTestedGenes *tested, const LcGraph *graph, const LcStop *stop,
                           LcConfined *confined, GError **error);
