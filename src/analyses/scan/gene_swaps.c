#include "analyses/scan/gene_swaps.h"

#include "locinet/memory.h"

#include <stdlib.h>

static const double WIDTH = 1.2; /* a class spans at least this factor in its measure */

static size_t count_edges(const LcTestedGenes *tested, uint32_t gene)
{
    return lc_graph_degree(tested->graph, gene);
}

static size_t count_variants(const LcTestedGenes *tested, uint32_t gene)
{
    return lc_sets_size(tested->gene_variants, gene);
}

typedef struct {
    const LcTestedGenes *tested;
    size_t (*measure)(const LcTestedGenes *tested, uint32_t gene);
    size_t fewest; /* genes in a class */
} Order;

static int compare_descending(const void *left, const void *right, void *data)
{
    const Order *order = data;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    size_t of_a = order->measure(order->tested, a), of_b = order->measure(order->tested, b);
    return of_a != of_b ? (of_a < of_b) - (of_a > of_b) : (a > b) - (a < b);
}

/* How many of the `genes`, which are in that order, make up the first class. */
static size_t cut(Order order, const uint32_t *genes, size_t count)
{
    size_t largest = order.measure(order.tested, genes[0]);
    for (size_t end = order.fewest; end + order.fewest <= count; end++) {
        size_t next = order.measure(order.tested, genes[end]);
        if ((double)next * WIDTH < (double)largest &&
            next < order.measure(order.tested, genes[end - 1]))
            return end;
    }
    return count;
}

LcSets *lc_swap_strata_new(const LcTestedGenes *tested, GError **error)
{
    g_autoptr(LcSets) strata = lc_sets_new(tested->n_genes);
    g_autofree uint32_t *genes = LC_NEW(uint32_t, tested->n_genes, error);
    if (!genes)
        return NULL;
    for (uint32_t gene = 0; gene < tested->n_genes; gene++)
        genes[gene] = gene;
    /* Larger classes leave a hub's neighbors with more edges than their stand-ins. Smaller ones
     * bring the genes of a true hit together again by chance. */
    Order by_edges = {tested, count_edges, 12}, by_variants = {tested, count_variants, 30};
    qsort_r(genes, tested->n_genes, sizeof *genes, compare_descending, &by_edges);
    for (size_t first = 0; first < tested->n_genes;) {
        size_t end = first + cut(by_edges, genes + first, tested->n_genes - first);
        qsort_r(genes + first, end - first, sizeof *genes, compare_descending, &by_variants);
        for (size_t count = 0; first < end; first += count) {
            count = cut(by_variants, genes + first, end - first);
            if (!lc_sets_add(strata, genes + first, count, error))
                return NULL;
        }
    }
    return g_steal_pointer(&strata);
}

void lc_swap_genes(const LcSets *strata, LcRandom random, uint32_t *stand_ins)
{
    for (uint32_t stratum = 0; stratum < strata->count; stratum++) {
        const uint32_t *genes = lc_sets_members(strata, stratum);
        /* The inside-out form of the Fisher-Yates shuffle. */
        for (size_t i = 0; i < lc_sets_size(strata, stratum); i++) {
            uint32_t other = genes[lc_random_below(&random, i + 1)];
            stand_ins[genes[i]] = stand_ins[other];
            stand_ins[other] = genes[i];
        }
    }
}
