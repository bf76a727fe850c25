#include "analyses/scan/gene_swaps.h"

#include "locinet/memory.h"

#include <string.h>

typedef struct {
    const LcVariant *variants; /* the genotypes' */
    const LcTestedGenes *tested;
    int64_t reach; /* of a locus, in bases */
} Genome;

/* The bases from one tested variant to a later one, or -1 unless they are on one chromosome. */
static int64_t distance(const Genome *genome, uint32_t from, uint32_t to)
{
    const LcVariant *a = &genome->variants[genome->tested->variants[from]];
    const LcVariant *b = &genome->variants[genome->tested->variants[to]];
    return a->chromosome == b->chromosome && a->chromosome != LC_NONE ? b->position - a->position
                                                                      : -1;
}

/* A megabase is the custom for human loci. In a small genome it would join much of the network. */
static int64_t reach_of_locus(const Genome *genome)
{
    enum {
        LONGEST = 1000000,
        REACHES_IN_GENOME = 200
    };
    int64_t length = 0;
    for (uint32_t variant = 1; variant < genome->tested->n_variants; variant++)
        length += MAX(distance(genome, variant - 1, variant), 0);
    return MIN(LONGEST, length / REACHES_IN_GENOME);
}

static bool are_one_locus(const Genome *genome, LcEdge edge)
{
    const LcSets *owned = genome->tested->gene_variants;
    const uint32_t *a = lc_sets_members(owned, edge.a), *a_end = a + lc_sets_size(owned, edge.a);
    const uint32_t *b = lc_sets_members(owned, edge.b), *b_end = b + lc_sets_size(owned, edge.b);
    if (a_end[-1] < *b)
        a = a_end - 1;
    for (; a < a_end && b < b_end; *a < *b ? a++ : b++) {
        int64_t apart = *a == *b ? 0 : distance(genome, MIN(*a, *b), MAX(*a, *b));
        if (apart >= 0 && apart <= genome->reach)
            return true;
    }
    return false;
}

LcGeneSwaps *lc_gene_swaps_new(const LcStudy *study, const LcTestedGenes *tested, GError **error)
{
    const LcGraph *graph = tested->graph;
    g_autofree LcEdge *edges = LC_NEW(LcEdge, graph->n_edges, error);
    if (!edges)
        return NULL;
    Genome genome = {study->map->genotypes->variants, tested};
    genome.reach = reach_of_locus(&genome);
    size_t n_local = 0, n_distant = 0; /* they fill `edges` from its two ends */
    for (uint32_t gene = 0; gene < graph->n_nodes; gene++) {
        if (!lc_may_continue(study->stop, error))
            return NULL;
        for (size_t at = graph->offsets[gene]; at < graph->offsets[gene + 1]; at++) {
            LcEdge edge = {gene, graph->neighbors[at]};
            if (edge.a < edge.b)
                edges[are_one_locus(&genome, edge) ? n_local++ : graph->n_edges - ++n_distant] =
                    edge;
        }
    }
    g_autoptr(LcGeneSwaps) swaps = g_new0(LcGeneSwaps, 1);
    swaps->local = lc_graph_new(graph->n_nodes, edges, n_local, error);
    if (swaps->local)
        swaps->distant = lc_graph_new(graph->n_nodes, edges + n_local, n_distant, error);
    if (swaps->distant)
        swaps->strata =
            lc_swap_strata_new(tested, swaps->distant, study->stop, &swaps->confined, error);
    return swaps->strata ? g_steal_pointer(&swaps) : NULL;
}

void lc_gene_swaps_free(LcGeneSwaps *swaps)
{
    if (!swaps)
        return;
    lc_graph_free(swaps->local);
    lc_graph_free(swaps->distant);
    lc_sets_free(swaps->strata);
    g_free(swaps);
}

LcSwapped *lc_swapped_new(const LcGeneSwaps *swaps, GError **error)
{
    size_t n_genes = swaps->local->n_nodes;
    g_autoptr(LcSwapped) swapped = g_new0(LcSwapped, 1);
    swapped->swaps = swaps;
    swapped->stand_ins = LC_NEW(uint32_t, n_genes, error);
    swapped->places = LC_NEW(uint32_t, n_genes, error);
    swapped->neighbors = LC_NEW(uint32_t, 2 * n_genes, error);
    if (!swapped->neighbors)
        return NULL;
    for (uint32_t gene = 0; gene < n_genes; gene++)
        swapped->stand_ins[gene] = gene;
    return g_steal_pointer(&swapped);
}

void lc_swapped_free(LcSwapped *swapped)
{
    if (!swapped)
        return;
    g_free(swapped->stand_ins);
    g_free(swapped->places);
    g_free(swapped->neighbors);
    g_free(swapped);
}

void lc_swap_genes(LcSwapped *swapped, LcRandom random)
{
    const LcSets *strata = swapped->swaps->strata;
    uint32_t *stand_ins = swapped->stand_ins;
    for (uint32_t stratum = 0; stratum < strata->count; stratum++) {
        const uint32_t *genes = lc_sets_members(strata, stratum);
        /* The inside-out form of the Fisher-Yates shuffle. */
        for (size_t i = 0; i < lc_sets_size(strata, stratum); i++) {
            uint32_t other = genes[lc_random_below(&random, i + 1)];
            stand_ins[genes[i]] = stand_ins[other];
            stand_ins[other] = genes[i];
        }
    }
    for (uint32_t place = 0; place < swapped->swaps->local->n_nodes; place++)
        swapped->places[stand_ins[place]] = place;
}

bool lc_list_swapped(void *data, uint32_t gene, const uint32_t **neighbors, size_t *n_neighbors,
                     G_GNUC_UNUSED GError **error)
{
    LcSwapped *swapped = data;
    const LcGraph *local = swapped->swaps->local, *distant = swapped->swaps->distant;
    size_t count = lc_graph_degree(local, gene);
    memcpy(swapped->neighbors, local->neighbors + local->offsets[gene], count * sizeof(uint32_t));
    uint32_t place = swapped->places[gene];
    for (size_t at = distant->offsets[place]; at < distant->offsets[place + 1]; at++)
        swapped->neighbors[count++] = swapped->stand_ins[distant->neighbors[at]];
    *neighbors = swapped->neighbors;
    *n_neighbors = count;
    return true;
}
