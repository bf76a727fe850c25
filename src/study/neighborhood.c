#include "study/neighborhood.h"

#include "locinet/memory.h"

static const double EDGE_SECONDS = 4e-9, LISTED_VARIANT_SECONDS = 1e-9;

LcNeighborhood *lc_neighborhood_new(const LcTestedGenes *tested, GError **error)
{
    g_autoptr(LcNeighborhood) neighborhood = g_new0(LcNeighborhood, 1);
    neighborhood->tested = tested;
    neighborhood->search = lc_neighbor_search_new(tested->n_genes, error);
    neighborhood->variants = LC_NEW(uint32_t, tested->n_variants, error);
    neighborhood->is_gathered = LC_NEW(bool, tested->n_variants, error);
    return neighborhood->is_gathered ? g_steal_pointer(&neighborhood) : NULL;
}

void lc_neighborhood_free(LcNeighborhood *neighborhood)
{
    if (!neighborhood)
        return;
    lc_neighbor_search_free(neighborhood->search);
    g_free(neighborhood->variants);
    g_free(neighborhood->is_gathered);
    g_free(neighborhood);
}

/* Takes the genes from the last search. */
static void gather_variants(LcNeighborhood *neighborhood)
{
    LcNeighborSearch *search = neighborhood->search;
    /* Equal sets are then summed in the same order, and get exactly equal statistics. */
    lc_sort_found(search, neighborhood->tested->n_genes);
    neighborhood->genes = search->nodes;
    neighborhood->n_genes = search->count;

    const LcSets *gene_variants = neighborhood->tested->gene_variants;
    bool *is_gathered = neighborhood->is_gathered;
    uint32_t count = 0;
    size_t n_listed = 0;
    for (uint32_t g = 0; g < neighborhood->n_genes; g++) {
        const uint32_t *variant = lc_sets_members(gene_variants, neighborhood->genes[g]);
        const uint32_t *end = variant + lc_sets_size(gene_variants, neighborhood->genes[g]);
        n_listed += (size_t)(end - variant);
        for (; variant < end; variant++) {
            if (!is_gathered[*variant])
                neighborhood->variants[count++] = *variant;
            is_gathered[*variant] = true;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        is_gathered[neighborhood->variants[i]] = false;
    neighborhood->n_variants = count;
    neighborhood->seconds =
        EDGE_SECONDS * (double)search->n_edges + LISTED_VARIANT_SECONDS * (double)n_listed;
}

void lc_neighborhood_gather(LcNeighborhood *neighborhood, const LcGraph *graph, uint32_t center)
{
    lc_find_within_hops(neighborhood->search, graph, center, neighborhood->tested->hops);
    gather_variants(neighborhood);
}

void lc_neighborhood_gather_listed(LcNeighborhood *neighborhood, LcListNeighbors list_neighbors,
                                   void *graph, uint32_t center)
{
    const LcTestedGenes *tested = neighborhood->tested;
    if (lc_find_nearest(neighborhood->search, list_neighbors, graph, center, tested->hops,
                        tested->n_genes, NULL))
        gather_variants(neighborhood);
}
