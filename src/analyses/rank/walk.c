#include "analyses/rank/walk.h"

#include "locinet/memory.h"

void lc_walk_free(LcWalk *walk)
{
    if (!walk)
        return;
    g_free(walk->node_of_gene);
    g_free(walk->gene_of_node);
    g_free(walk->offsets);
    g_free(walk->steps);
    g_free(walk->step_probabilities);
    g_free(walk->strength);
    g_free(walk);
}

static size_t degree_in(const LcGraph *network, uint32_t gene)
{
    return gene < network->n_nodes ? lc_graph_degree(network, gene) : 0;
}

/* Numbers the nodes, and returns how many steps there are. */
static size_t number_nodes(LcWalk *walk, const GPtrArray *networks, const LcSets *pathways_of_gene)
{
    size_t n_steps = pathways_of_gene->offsets[pathways_of_gene->count];
    for (uint32_t gene = 0; gene < pathways_of_gene->count; gene++) {
        size_t degree = lc_sets_size(pathways_of_gene, gene);
        for (guint n = 0; n < networks->len; n++)
            degree += degree_in(networks->pdata[n], gene);
        n_steps += degree;
        walk->node_of_gene[gene] = degree > 0 ? walk->n_genes : LC_NONE;
        if (degree > 0)
            walk->gene_of_node[walk->n_genes++] = gene;
    }
    walk->n_pathways = pathways_of_gene->universe;
    walk->n_nodes = walk->n_genes + walk->n_pathways;
    return n_steps;
}

/* Appends a step, with its weight in W. Nodes get their steps in node order, so offsets[from + 1]
 * is the next free slot. */
static void add_step(LcWalk *walk, uint32_t from, uint32_t to, double weight)
{
    size_t step = walk->offsets[from + 1]++;
    walk->steps[step].node = to;
    walk->step_probabilities[step] = weight;
    walk->strength[from] += weight;
}

/* Turns a node's row of W into its row of T. */
static void normalize_steps(LcWalk *walk, uint32_t node)
{
    for (size_t step = walk->offsets[node]; step < walk->offsets[node + 1]; step++) {
        walk->step_probabilities[step] /= walk->strength[node];
        walk->steps[step].weight = (float)walk->step_probabilities[step];
    }
}

/* A network edge weighs 1 / (2 * that network's edges), and a membership 1 / (all memberships). The
 * method gives each step from a pathway the weight 1, but any constant gives the same T. Using the
 * membership's weight makes W symmetric, which the solvers rely on. */
static void add_steps(LcWalk *walk, const GPtrArray *networks, const LcSets *pathways,
                      const LcSets *pathways_of_gene)
{
    double membership = 1 / (double)pathways->offsets[pathways->count];
    for (uint32_t node = 0; node < walk->n_genes; node++) {
        uint32_t gene = walk->gene_of_node[node];
        walk->offsets[node + 1] = walk->offsets[node];
        for (guint n = 0; n < networks->len; n++) {
            const LcGraph *network = networks->pdata[n];
            for (size_t i = 0; i < degree_in(network, gene); i++) {
                uint32_t neighbor = network->neighbors[network->offsets[gene] + i];
                add_step(walk, node, walk->node_of_gene[neighbor], 0.5 / (double)network->n_edges);
            }
        }
        for (size_t i = 0; i < lc_sets_size(pathways_of_gene, gene); i++)
            add_step(walk, node, walk->n_genes + lc_sets_members(pathways_of_gene, gene)[i],
                     membership);
        normalize_steps(walk, node);
    }
    for (uint32_t pathway = 0; pathway < walk->n_pathways; pathway++) {
        uint32_t node = walk->n_genes + pathway;
        walk->offsets[node + 1] = walk->offsets[node];
        for (size_t i = 0; i < lc_sets_size(pathways, pathway); i++)
            add_step(walk, node, walk->node_of_gene[lc_sets_members(pathways, pathway)[i]],
                     membership);
        normalize_steps(walk, node);
    }
}

LcWalk *lc_walk_new(const GPtrArray *networks, const LcSets *pathways, GError **error)
{
    g_autoptr(LcWalk) walk = g_new0(LcWalk, 1);
    g_autoptr(LcSets) pathways_of_gene = lc_sets_invert(pathways, error);
    walk->node_of_gene = LC_NEW(uint32_t, pathways->universe, error);
    walk->gene_of_node = LC_NEW(uint32_t, pathways->universe, error);
    if (!walk->gene_of_node)
        return NULL;
    size_t n_steps = number_nodes(walk, networks, pathways_of_gene);
    walk->offsets = LC_NEW(size_t, (size_t)walk->n_nodes + 1, error);
    walk->steps = LC_NEW(LcNodeWeight, n_steps, error);
    walk->step_probabilities = LC_NEW(double, n_steps, error);
    walk->strength = LC_NEW(double, walk->n_nodes, error);
    if (!walk->strength)
        return NULL;
    add_steps(walk, networks, pathways, pathways_of_gene);
    return g_steal_pointer(&walk);
}
