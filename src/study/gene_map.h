/* Which genotyped variants belong to which genes, whatever the samples and traits. */
#pragma once

#include "locinet/gene_windows.h"
#include "locinet/sets.h"

/* All of it outlives the map. At least one of `genes` and `variant_genes` is given. */
typedef struct {
    const LcGenotypes *genotypes;
    const LcGenes *genes;
    const LcVariantGenes *variant_genes; /* in place of positions and `window` */
    const LcAliases *aliases;            /* or NULL */
    LcWindow window;
} LcGeneMapInputs;

/* A variant's "ordinal" is its index into `sorted_variants`. */
typedef struct {
    const LcGenotypes *genotypes;
    const LcGenes *genes;
    LcGeneIndex *index;
    uint32_t *sorted_variants; /* from lc_sort_variants() */
    LcSets *gene_ordinals;     /* each gene's variants, as increasing ordinals */
    LcSets *segments; /* groups of ordinals that lie in the same genes; first, those in no gene */
    uint32_t *annotated_chromosomes; /* for each genotyped one, its index in `genes` or LC_NONE */
    LcGenes *own_genes; /* `genes`, where they were made from the names in `variant_genes` */
} LcGeneMap;

/* Counts what does not match in the job's `report`. Fails where no variant lies in a gene. */
LcGeneMap *lc_gene_map_new(LcGeneMapInputs inputs, LcReport *report, GError **error);
void lc_gene_map_free(LcGeneMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGeneMap, lc_gene_map_free)

/* The name of a variant's chromosome, or NULL. It is spelled as the genes' is, so that results
 * have one name for it. */
const char *lc_variant_chromosome(const LcGeneMap *map, const LcVariant *variant);

static inline size_t lc_gene_n_variants(const LcGeneMap *map, uint32_t gene)
{
    return lc_sets_size(map->gene_ordinals, gene);
}

/* The genotypes' index of the gene's variant number `i`. */
static inline uint32_t lc_gene_variant(const LcGeneMap *map, uint32_t gene, size_t i)
{
    return map->sorted_variants[lc_sets_members(map->gene_ordinals, gene)[i]];
}
