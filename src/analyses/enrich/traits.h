/* The traits of an `enrich` job: each one's scored genes, with their positions and in genome order,
 * and the annotation through which their names meet those of the sets. */
#pragma once

#include "locinet/gene_scores.h"
#include "request/job_type.h"

typedef struct {
    uint32_t chromosome; /* an index into the trait's `chromosomes` */
    int64_t start, end;
} LcGeneSpan;

typedef struct {
    uint32_t gene; /* an index into the annotation of the traits' index */
    LcGeneSpan span;
    const LcGeneScore *score;
} LcPlacedGene;

typedef struct {
    char *name;
    LcReport *report;           /* its section of the summary, `traits.NAME` */
    const LcNames *chromosomes; /* of the file that its positions come from */
    LcPlacedGene *genes;        /* distinct */
    uint32_t count;
} LcEnrichTrait;

typedef struct {
    const LcGeneIndex *index;
    GPtrArray *traits; /* of LcEnrichTrait */

    /* Private: what has been read from the request. */
    GPtrArray *files;
    LcGenes *annotation;
    LcAliases *aliases;
    LcGeneIndex *own_index;
} LcEnrichTraits;

/* From the inputs `gene_scores`, `genes` and `aliases`, and the parameter `exclude_regions`. A file
 * that has positions keeps them, so the annotation may be on another build. */
LcEnrichTraits *lc_enrich_traits_read(LcRequest *request, LcReport *report, GError **error);

/* From `count` traits whose scores refer to the annotation of `index`. Both must outlive the
 * result. The p-values are not read here, so they may be filled in later. */
LcEnrichTraits *lc_enrich_traits_new(const LcGeneIndex *index, const LcScoredTrait *scored,
                                     size_t count, LcReport *report, GError **error);

void lc_enrich_traits_free(LcEnrichTraits *traits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcEnrichTraits, lc_enrich_traits_free)

/* The symbol or, for a gene without one, the id. */
static inline const char *lc_gene_label(const LcGene *gene)
{
    return gene->symbol ? gene->symbol : gene->id;
}
