/* The genes that a group of samples can test, and the set of variants around each. */
#pragma once

#include "locinet/study.h"

/* Tested genes are numbered in genome order. Their variants stand in that order on a circle, whose
 * positions are called slots. */
typedef struct {
    uint32_t n_genes;
    uint32_t *genes;     /* the annotation's index of each tested gene */
    uint32_t *tested_as; /* the reverse, with LC_NONE for a gene that is not tested */
    LcGraph *graph;      /* on the tested genes; without a network it has no edges */
    unsigned hops;
    uint32_t n_slots;
    uint32_t *variants; /* the genotyped variant in each slot */
    LcSets *gene_slots;
} LcTestedGenes;

/* Counts the genes, edges and variants that are used and dropped in `report`, which may be NULL.
 * Fails where no gene is left. */
LcTestedGenes *lc_tested_genes_new(const LcStudy *study, const LcSampleGroup *group,
                                   LcReport *report, GError **error);
void lc_tested_genes_free(LcTestedGenes *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcTestedGenes, lc_tested_genes_free)

/* One neighborhood at a time, in memory that is used again for the next. */
typedef struct {
    const LcTestedGenes *layout;
    uint32_t *genes; /* in increasing order */
    uint32_t n_genes;
    uint32_t *slots; /* distinct, and in an order that only `genes` decides */
    uint32_t n_slots;
    bool *is_gathered; /* all false between calls */
} LcNeighborhood;

LcNeighborhood *lc_neighborhood_new(const LcTestedGenes *layout, GError **error);
void lc_neighborhood_free(LcNeighborhood *neighborhood);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNeighborhood, lc_neighborhood_free)

/* Gathers what lies within the layout's hops of `center` in `graph`: its own, or a rewired one. */
void lc_neighborhood_gather(LcNeighborhood *neighborhood, const LcGraph *graph, uint32_t center);

/* Moves the genotypes on by `shift`, which is less than the number of slots: each of the gathered
 * slots becomes the one whose variant is now there. */
void lc_neighborhood_rotate(LcNeighborhood *neighborhood, uint32_t shift);
