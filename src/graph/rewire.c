/* An edge is two half-edges, one in the neighbor list of each end. A swap only changes which
 * half-edges are mates, so degrees cannot change. */
#include "locinet/rewire.h"

#include "locinet/memory.h"

#include <math.h>
#include <string.h>

enum {
    DRAWS_PER_EDGE = 100
};

struct LcRewirer {
    const LcGraph *original;
    LcGraph graph; /* shares the original's offsets */
    size_t *mate;
    size_t *original_mate;
    bool *is_original; /* whether the half-edge is part of an edge of the original graph */
};

/* Where `neighbor` is, or would be, in the sorted list of `node`. */
static size_t find_half_edge(const LcGraph *graph, uint32_t node, uint32_t neighbor)
{
    size_t low = graph->offsets[node];
    for (size_t span = lc_graph_degree(graph, node); span > 1; span -= span / 2)
        low += graph->neighbors[low + span / 2] <= neighbor ? span / 2 : 0;
    return low;
}

LcRewirer *lc_rewirer_new(const LcGraph *original, GError **error)
{
    size_t n_halves = 2 * original->n_edges;
    g_autoptr(LcRewirer) rewirer = g_new0(LcRewirer, 1);
    rewirer->original = original;
    rewirer->graph = *original;
    rewirer->graph.neighbors = LC_NEW(uint32_t, n_halves, error);
    rewirer->mate = LC_NEW(size_t, n_halves, error);
    rewirer->original_mate = LC_NEW(size_t, n_halves, error);
    rewirer->is_original = LC_NEW(bool, n_halves, error);
    if (!rewirer->is_original)
        return NULL;
    for (uint32_t node = 0; node < original->n_nodes; node++) {
        for (size_t half = original->offsets[node]; half < original->offsets[node + 1]; half++)
            rewirer->original_mate[half] =
                find_half_edge(original, original->neighbors[half], node);
    }
    return g_steal_pointer(&rewirer);
}

void lc_rewirer_free(LcRewirer *rewirer)
{
    if (!rewirer)
        return;
    g_free(rewirer->graph.neighbors);
    g_free(rewirer->mate);
    g_free(rewirer->original_mate);
    g_free(rewirer->is_original);
    g_free(rewirer);
}

const LcGraph *lc_rewirer_graph(const LcRewirer *rewirer)
{
    return &rewirer->graph;
}

static bool are_joined(const LcGraph *graph, uint32_t a, uint32_t b)
{
    uint32_t searched = lc_graph_degree(graph, a) < lc_graph_degree(graph, b) ? a : b;
    uint32_t sought = searched == a ? b : a;
    uint32_t found = 0;
    /* Without an early exit, the compiler compares a vector of neighbors at a time. */
    for (size_t half = graph->offsets[searched]; half < graph->offsets[searched + 1]; half++)
        found |= graph->neighbors[half] == sought;
    return found;
}

/* Makes an edge of two half-edges; returns 1 if the original graph has that edge. */
static size_t join(LcRewirer *rewirer, size_t half, uint32_t node, size_t mate, uint32_t neighbor)
{
    const LcGraph *original = rewirer->original;
    rewirer->mate[half] = mate;
    rewirer->mate[mate] = half;
    rewirer->graph.neighbors[half] = neighbor;
    rewirer->graph.neighbors[mate] = node;
    bool is_original = original->neighbors[find_half_edge(original, node, neighbor)] == neighbor;
    rewirer->is_original[half] = rewirer->is_original[mate] = is_original;
    return is_original;
}

/* Turns (a,b) and (c,d) into (a,c) and (b,d) where that is allowed. */
static void try_swap(LcRewirer *rewirer, size_t from_a, size_t from_c, size_t *n_original)
{
    const LcGraph *graph = &rewirer->graph;
    size_t from_b = rewirer->mate[from_a];
    size_t from_d = rewirer->mate[from_c];
    uint32_t a = graph->neighbors[from_b];
    uint32_t b = graph->neighbors[from_a];
    uint32_t c = graph->neighbors[from_d];
    uint32_t d = graph->neighbors[from_c];
    if (a == c || a == d || b == c || b == d || are_joined(graph, a, c) ||
        are_joined(graph, a, d) || are_joined(graph, b, c) || are_joined(graph, b, d))
        return;
    *n_original -= (size_t)rewirer->is_original[from_a] + rewirer->is_original[from_c];
    *n_original += join(rewirer, from_a, a, from_c, c);
    *n_original += join(rewirer, from_b, b, from_d, d);
}

double lc_rewire(LcRewirer *rewirer, double share, LcRandom *random, const LcStop *stop)
{
    size_t n_edges = rewirer->original->n_edges;
    size_t n_halves = 2 * n_edges;
    memcpy(rewirer->graph.neighbors, rewirer->original->neighbors, n_halves * sizeof(uint32_t));
    memcpy(rewirer->mate, rewirer->original_mate, n_halves * sizeof *rewirer->mate);
    memset(rewirer->is_original, true, n_halves);

    size_t n_original = n_edges;
    size_t n_to_keep = n_edges - (size_t)ceil(share * (double)n_edges);
    for (size_t draw = 0;
         n_original > n_to_keep && draw < DRAWS_PER_EDGE * n_edges && lc_may_continue(stop, NULL);
         draw++) {
        size_t from_a = lc_random_below(random, n_halves);
        size_t from_c = lc_random_below(random, n_halves);
        try_swap(rewirer, from_a, from_c, &n_original);
    }
    return n_edges == 0 ? 0 : (double)(n_edges - n_original) / (double)n_edges;
}
