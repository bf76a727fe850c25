#include "locinet/tested_genes.h"

#include "locinet/memory.h"

LcNeighborhood *lc_neighborhood_new(const LcTestedGenes *layout, GError **error)
{
    g_autoptr(LcNeighborhood) neighborhood = g_new0(LcNeighborhood, 1);
    neighborhood->layout = layout;
    neighborhood->genes = LC_NEW(uint32_t, layout->n_genes, error);
    neighborhood->slots = LC_NEW(uint32_t, layout->n_slots, error);
    neighborhood->is_gathered = LC_NEW(bool, MAX(layout->n_genes, layout->n_slots), error);
    return neighborhood->is_gathered ? g_steal_pointer(&neighborhood) : NULL;
}

void lc_neighborhood_free(LcNeighborhood *neighborhood)
{
    if (!neighborhood)
        return;
    g_free(neighborhood->genes);
    g_free(neighborhood->slots);
    g_free(neighborhood->is_gathered);
    g_free(neighborhood);
}

/* Returns the new length of `list`. */
static uint32_t append_new(uint32_t *list, uint32_t length, const uint32_t *items, size_t n_items,
                           bool *is_gathered)
{
    for (size_t i = 0; i < n_items; i++) {
        if (!is_gathered[items[i]])
            list[length++] = items[i];
        is_gathered[items[i]] = true;
    }
    return length;
}

static void forget(const uint32_t *list, uint32_t length, bool *is_gathered)
{
    for (uint32_t i = 0; i < length; i++)
        is_gathered[list[i]] = false;
}

void lc_neighborhood_gather(LcNeighborhood *neighborhood, const LcGraph *graph, uint32_t center)
{
    const LcTestedGenes *layout = neighborhood->layout;
    bool *is_gathered = neighborhood->is_gathered;
    uint32_t *genes = neighborhood->genes;
    uint32_t n_genes = append_new(genes, 0, &center, 1, is_gathered);
    uint32_t next = 0;
    for (unsigned hop = 0; hop < layout->hops; hop++) {
        for (uint32_t ring_end = n_genes; next < ring_end; next++)
            n_genes = append_new(genes, n_genes, graph->neighbors + graph->offsets[genes[next]],
                                 lc_graph_degree(graph, genes[next]), is_gathered);
    }
    forget(genes, n_genes, is_gathered);
    /* Equal sets are then summed in the same order, and get exactly equal statistics. */
    neighborhood->n_genes = (uint32_t)lc_sort_distinct(genes, n_genes);

    uint32_t n_slots = 0;
    for (uint32_t g = 0; g < n_genes; g++)
        n_slots =
            append_new(neighborhood->slots, n_slots, lc_sets_members(layout->gene_slots, genes[g]),
                       lc_sets_size(layout->gene_slots, genes[g]), is_gathered);
    forget(neighborhood->slots, n_slots, is_gathered);
    neighborhood->n_slots = n_slots;
}

void lc_neighborhood_rotate(LcNeighborhood *neighborhood, uint32_t shift)
{
    uint32_t until_wrap = neighborhood->layout->n_slots - shift;
    for (uint32_t *slot = neighborhood->slots; slot < neighborhood->slots + neighborhood->n_slots;
         slot++)
        *slot = *slot < until_wrap ? *slot + shift : *slot - until_wrap;
}
