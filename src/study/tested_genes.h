/* The genes that a group of samples can test, with their variants and the edges between them. */
#pragma once

#include "study/study.h"

/* Tested genes and their variants are each numbered from 0 in genome order. Those numbers are the
 * "tested genes" and "tested variants" of other comments. */
typedef struct {
    uint32_t n_genes;
    uint32_t *genes;     /* the annotation's index of each tested gene */
    uint32_t *tested_as; /* the reverse, with LC_NONE for a gene that is not tested */
    LcGraph *graph;      /* on the tested genes; without a network it has no edges */
    unsigned hops;
    uint32_t n_variants;
    uint32_t *variants;    /* the genotypes' index of each tested variant */
    LcSets *gene_variants; /* each tested gene's tested variants */
} LcTestedGenes;

/* A gene is tested if it has a usable variant and, where there is a network and `lone_genes` is
 * off, an edge to another such gene. Counts the genes, edges and variants that are used and dropped
 * in `report`, which may be NULL. Fails where no gene is left. */
LcTestedGenes *lc_tested_genes_new(const LcStudy *study, const LcSampleGroup *group,
                                   LcReport *report, GError **error);
void lc_tested_genes_free(LcTestedGenes *tested);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcTestedGenes, lc_tested_genes_free)

/* Roughly the memory that it holds, for a plan that frees it and makes it again for the work. */
size_t lc_tested_genes_bytes(const LcTestedGenes *tested);
