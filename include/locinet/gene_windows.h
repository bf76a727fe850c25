/* Which positions, and which genotyped variants, lie in a window around each gene. */
#pragma once

#include "locinet/genes.h"
#include "locinet/genotypes.h"

typedef struct {
    int64_t upstream, downstream; /* in bases; a gene without a strand counts as '+' */
    bool is_around_start;         /* the transcription start stands for the whole gene */
} LcWindow;

/* Positions on one chromosome, 1-based and inclusive. */
typedef struct {
    int64_t first, last;
} LcInterval;

/* The window of a gene that has a place. It may reach past either end of the chromosome. */
LcInterval lc_gene_window(const LcGene *gene, LcWindow window);

/* The indexes of the genotyped variants, sorted by chromosome and position, with unplaced ones
 * last. Chromosomes go in the natural order of their names. Free the array with g_free(). */
uint32_t *lc_sort_variants(const LcGenotypes *genotypes, GError **error);

/* sorted_variants[first .. end - 1] */
typedef struct {
    uint32_t first, end;
    uint32_t chromosome; /* the genotypes' index of the gene's chromosome, or LC_NONE */
} LcVariantRange;

/* For each gene, the variants in its window; free the array with g_free(). `sorted_variants` is
 * from lc_sort_variants(), and is first reordered where `genes` show what PLINK's codes stand for:
 * the pseudoautosomal regions then lie among the other variants of X. */
LcVariantRange *lc_variants_in_windows(const LcGenotypes *genotypes, uint32_t *sorted_variants,
                                       const LcGenes *genes, LcWindow window, GError **error);
