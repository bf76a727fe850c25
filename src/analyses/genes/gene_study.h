/* What the gene test works on, whether it starts from summary statistics or from genotypes: each
 * trait's z^2 for the variants, and the genes that those make up. */
#pragma once

#include "locinet/calls.h"
#include "locinet/gene_scores.h"
#include "study/gene_map.h"

typedef struct {
    char *name;
    LcReport *report;       /* its section of the summary, `traits.NAME` */
    float *chi_squares;     /* z^2 of each genotyped variant; NAN where the trait has none */
    LcSampleSubset samples; /* that LD is measured in */
} LcGeneTrait;

/* An empty array that owns its LcGeneTraits. */
GPtrArray *lc_gene_traits_new(void);

/* Adds a trait that has no z^2 yet. `report` is the job's. */
LcGeneTrait *lc_gene_traits_add(GPtrArray *traits, const char *name, LcSampleSubset samples,
                                LcReport *report, GError **error);

typedef struct {
    const LcGeneMap *map;
    GPtrArray *traits;     /* of LcGeneTrait */
    GArray *genes;         /* of uint32_t: those that have a variant, in genome order */
    LcScoredTrait *scored; /* for each trait, the genes that it tests, in that order */
    uint32_t max_variants; /* that a trait has in a gene */
    size_t max_mapped;     /* that are genotyped in a gene */
} LcGeneStudy;

/* Gives each trait a score, still without p, for each gene in which it has a z^2, and reports the
 * other genes. Takes a reference to `traits`; `map` outlives the study. */
LcGeneStudy *lc_gene_study_new(const LcGeneMap *map, GPtrArray *traits, const LcStop *stop,
                               GError **error);
void lc_gene_study_free(LcGeneStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGeneStudy, lc_gene_study_free)

static inline const LcGeneTrait *lc_gene_trait(const LcGeneStudy *study, size_t trait)
{
    return study->traits->pdata[trait];
}

/* Writes the genotypes' indexes of the gene's variants that the trait has, in genome order, and
 * returns their number. `variants` has room for all of the gene's, or is NULL. */
uint32_t lc_gene_variants_of_trait(const LcGeneStudy *study, size_t trait, uint32_t gene,
                                   uint32_t *variants);
