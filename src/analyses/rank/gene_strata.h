/* Draws random sets of genes that are matched to a query of genes.
 *
 * Well-studied genes have more edges and more pathways, and most lists favor them. So the genes
 * that may be drawn are cut into strata that are alike in both numbers, and a set has as many
 * distinct genes of each stratum as the query. */
#pragma once

#include "analyses/rank/query.h"
#include "locinet/random.h"

typedef struct LcGeneStrata LcGeneStrata;

/* Says in `report` what the sets are drawn from. */
LcGeneStrata *lc_gene_strata_new(const LcRankReference *reference, const LcQuery *query,
                                 LcReport *report);
void lc_gene_strata_free(LcGeneStrata *strata);

/* Writes a set, with as many genes as the query uses. Its links last as long as `strata`. */
void lc_gene_strata_draw(const LcGeneStrata *strata, LcRandom *random, LcVariantLinks *links_of);
