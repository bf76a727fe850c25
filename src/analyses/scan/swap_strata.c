#include "analyses/scan/swap_strata.h"

#include "locinet/memory.h"

#include <stdlib.h>
#include <string.h>

static const double WIDTH = 1.2; /* a class spans at least this factor in its measure */

/* The share of its genes that a neighborhood may expect to keep, beyond what it would without
 * strata. Less would give the yeast ribosome more power, but also hits wherever causal genes
 * tend to have many edges. */
static const double MOST_KEPT = 0.9;

/* Both measures are the lengths of a gene's lists. */
typedef struct {
    const size_t *offsets;
    size_t fewest; /* genes in a class */
} Order;

static size_t measure(const Order *order, uint32_t gene)
{
    return order->offsets[gene + 1] - order->offsets[gene];
}

static int compare_descending(const void *left, const void *right, void *order)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    size_t of_a = measure(order, a), of_b = measure(order, b);
    return of_a != of_b ? (of_a < of_b) - (of_a > of_b) : (a > b) - (a < b);
}

/* How many of the `genes`, which are in that order, make up the first class. */
static uint32_t cut(Order order, const uint32_t *genes, uint32_t count)
{
    size_t largest = measure(&order, genes[0]);
    for (size_t end = order.fewest; end + order.fewest <= count; end++) {
        size_t next = measure(&order, genes[end]);
        if ((double)next * WIDTH < (double)largest && next < measure(&order, genes[end - 1]))
            return (uint32_t)end;
    }
    return count;
}

typedef struct {
    uint32_t class, first, count; /* the last two give its place in `genes` */
} Stratum;

typedef struct {
    const LcGraph *graph;
    Order by_variants;
    uint32_t *genes;  /* by class, and within each by variants */
    uint32_t *starts; /* of the classes in `genes`, and then its end */
    uint32_t n_classes;
    Stratum *stratum_of; /* each gene */
    uint32_t *n_members; /* of a neighborhood in each stratum, at its `first`; 0 between uses */
} Strata;

static void cut_classes(Strata *strata)
{
    for (uint32_t class = 0; class < strata->n_classes; class ++) {
        uint32_t first = strata->starts[class], end = strata->starts[class + 1];
        qsort_r(strata->genes + first, end - first, sizeof *strata->genes, compare_descending,
                &strata->by_variants);
        while (first < end) {
            Stratum stratum = {class, first,
                               cut(strata->by_variants, strata->genes + first, end - first)};
            while (first < stratum.first + stratum.count)
                strata->stratum_of[strata->genes[first++]] = stratum;
        }
    }
}

/* The share that MOST_KEPT bounds, for `center` and its neighbors. Writes the class of the stratum
 * that keeps the most. */
static double share_kept(Strata *strata, uint32_t center, uint32_t *class)
{
    const uint32_t *neighbors = strata->graph->neighbors + strata->graph->offsets[center];
    size_t degree = lc_graph_degree(strata->graph, center);
    for (size_t i = 0; i <= degree; i++)
        strata->n_members[strata->stratum_of[i < degree ? neighbors[i] : center].first]++;
    double kept = 0, most = 0;
    for (size_t i = 0; i <= degree; i++) {
        Stratum stratum = strata->stratum_of[i < degree ? neighbors[i] : center];
        double members = strata->n_members[stratum.first], here = members * members / stratum.count;
        strata->n_members[stratum.first] = 0;
        kept += here;
        *class = here > most ? stratum.class : *class;
        most = MAX(most, here);
    }
    double size = (double)degree + 1, anyway = size / strata->starts[strata->n_classes];
    return anyway < 1 ? (kept / size - anyway) / (1 - anyway) : 0;
}

/* Joins the class that confines a neighborhood the most with the next, if there is need to. */
static bool widen(Strata *strata, LcConfined *confined)
{
    double worst = 0;
    uint32_t narrow = 0;
    *confined = (LcConfined){0};
    for (uint32_t center = 0; center < strata->graph->n_nodes; center++) {
        uint32_t class = 0;
        double kept =
            lc_graph_degree(strata->graph, center) > 0 ? share_kept(strata, center, &class) : 0;
        confined->count += kept > 0.5;
        if (kept > worst) {
            worst = kept;
            narrow = class;
            confined->worst = center;
        }
    }
    if (worst <= MOST_KEPT || strata->n_classes == 1)
        return false;
    uint32_t border = MIN(narrow + 1, strata->n_classes - 1);
    memmove(strata->starts + border, strata->starts + border + 1,
            (strata->n_classes-- - border) * sizeof *strata->starts);
    return true;
}

LcSets *lc_swap_strata_new(const LcTestedGenes *tested, const LcGraph *graph, const LcStop *stop,
                           LcConfined *confined, GError **error)
{
    uint32_t n_genes = tested->n_genes;
    g_autofree uint32_t *genes = LC_NEW(uint32_t, n_genes, error);
    g_autofree uint32_t *starts = LC_NEW(uint32_t, n_genes + 1, error);
    g_autofree Stratum *stratum_of = LC_NEW(Stratum, n_genes, error);
    g_autofree uint32_t *n_members = LC_NEW(uint32_t, n_genes, error);
    if (!n_members)
        return NULL;
    /* Larger classes leave a hub's neighbors with more edges than their stand-ins. Smaller ones
     * bring the genes of a true hit together again by chance. */
    Order by_edges = {graph->offsets, 12}, by_variants = {tested->gene_variants->offsets, 30};
    Strata strata = {graph, by_variants, genes, starts, 0, stratum_of, n_members};
    uint32_t n_linked = 0;
    for (uint32_t gene = 0; gene < n_genes; gene++)
        if (lc_graph_degree(graph, gene) > 0)
            genes[n_linked++] = gene;
    qsort_r(genes, n_linked, sizeof *genes, compare_descending, &by_edges);
    for (uint32_t end = 0; end < n_linked; starts[++strata.n_classes] = end)
        end += cut(by_edges, genes + end, n_linked - end);
    do {
        if (!lc_may_continue(stop, error))
            return NULL;
        cut_classes(&strata);
    } while (widen(&strata, confined));
    g_autoptr(LcSets) sets = lc_sets_new(n_genes);
    for (uint32_t first = 0; first < n_linked; first += stratum_of[genes[first]].count) {
        if (!lc_sets_add(sets, genes + first, stratum_of[genes[first]].count, error))
            return NULL;
    }
    return g_steal_pointer(&sets);
}
