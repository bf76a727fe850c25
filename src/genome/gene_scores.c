#include "locinet/gene_scores.h"

void lc_gene_scores_free(LcGeneScores *scores)
{
    if (!scores)
        return;
    for (uint32_t t = 0; t < lc_names_count(scores->trait_names); t++)
        g_free(scores->traits[t].scores);
    g_free(scores->traits);
    lc_names_free(scores->trait_names);
    lc_genes_free(scores->genes);
    g_free(scores);
}
