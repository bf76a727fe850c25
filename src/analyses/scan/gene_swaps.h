/* Null networks in which each place has another gene that is like its own (swap_strata.h), so that
 * every observed set has null sets of its own size and make-up.
 *
 * An edge between genes of one locus stays with those genes. Such genes share variants or are in
 * LD, and if null sets never held them together, one causal variant would make their neighborhood
 * significant. */
#pragma once

#include "analyses/scan/swap_strata.h"
#include "locinet/random.h"

typedef struct {
    LcGraph *local;   /* the edges within loci */
    LcGraph *distant; /* all others, whose ends are the places */
    LcSets *strata;
    LcConfined confined;
} LcGeneSwaps;

LcGeneSwaps *lc_gene_swaps_new(const LcStudy *study, const LcTestedGenes *tested, GError **error);
void lc_gene_swaps_free(LcGeneSwaps *swaps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGeneSwaps, lc_gene_swaps_free)

/* One null network at a time. */
typedef struct {
    const LcGeneSwaps *swaps;
    uint32_t *stand_ins; /* the gene in each place, where a place is named by its own gene */
    uint32_t *places;    /* the reverse */
    uint32_t *neighbors; /* that were listed last */
} LcSwapped;

LcSwapped *lc_swapped_new(const LcGeneSwaps *swaps, GError **error);
void lc_swapped_free(LcSwapped *swapped);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSwapped, lc_swapped_free)

void lc_swap_genes(LcSwapped *swapped, LcRandom random);

/* An LcListNeighbors for an LcSwapped. It cannot fail, and may list a gene twice. */
bool lc_list_swapped(void *data, uint32_t gene, const uint32_t **neighbors, size_t *n_neighbors,
                     GError **error);
