/* A p-value for each gene, for one or more traits: what `genes` gives and `enrich` starts from. */
#pragma once

#include "locinet/genes.h"

typedef struct {
    uint32_t gene;                     /* an index into the LcGenes that the scores belong to */
    double log_p;                      /* ln p, so that genes beyond 1e-300 keep their order */
    double n_variants, effective_size; /* NAN where unknown */
    double statistic;                  /* where the gene has been tested here */
} LcGeneScore;

typedef struct {
    const char *name;
    LcGeneScore *scores; /* one for each gene that has one */
    uint32_t count;
} LcScoredTrait;

/* The content of one file. A p-value that it gives as 0, and in no other way, is -INFINITY. */
typedef struct {
    LcGenes *genes; /* as the file names them; they have no chromosomes if it has no positions */
    LcNames *trait_names;
    LcScoredTrait *traits; /* one for each name, and at least one */
} LcGeneScores;

void lc_gene_scores_free(LcGeneScores *scores);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGeneScores, lc_gene_scores_free)
