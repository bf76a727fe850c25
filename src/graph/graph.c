#include "locinet/graph.h"

#include "locinet/memory.h"
#include "locinet/names.h"
#include "locinet/sets.h"

#include <string.h>

void lc_graph_free(LcGraph *graph)
{
    if (!graph)
        return;
    g_free(graph->offsets);
    g_free(graph->neighbors);
    g_free(graph);
}

/* A counting sort of both directions of every edge. Leaves offsets[v] at the start of v's list. */
static void place_edges(LcGraph *graph, const LcEdge *edges, size_t n_edges)
{
    for (size_t e = 0; e < n_edges; e++) {
        if (edges[e].a != edges[e].b) {
            graph->offsets[edges[e].a]++;
            graph->offsets[edges[e].b]++;
        }
    }
    for (uint32_t node = 0; node < graph->n_nodes; node++)
        graph->offsets[node + 1] += graph->offsets[node];
    for (size_t e = 0; e < n_edges; e++) {
        if (edges[e].a != edges[e].b) {
            graph->neighbors[--graph->offsets[edges[e].a]] = edges[e].b;
            graph->neighbors[--graph->offsets[edges[e].b]] = edges[e].a;
        }
    }
}

/* Another counting sort, by the other end, puts each list in order. */
static bool sort_neighbors(LcGraph *graph, GError **error)
{
    g_autofree size_t *n_placed = LC_NEW(size_t, graph->n_nodes, error);
    uint32_t *sorted = n_placed ? LC_NEW(uint32_t, graph->offsets[graph->n_nodes], error) : NULL;
    if (!sorted)
        return false;
    for (uint32_t a = 0; a < graph->n_nodes; a++) {
        for (size_t at = graph->offsets[a]; at < graph->offsets[a + 1]; at++) {
            uint32_t b = graph->neighbors[at];
            sorted[graph->offsets[b] + n_placed[b]++] = a;
        }
    }
    g_free(graph->neighbors);
    graph->neighbors = sorted;
    return true;
}

static void merge_repeats(LcGraph *graph)
{
    size_t kept = 0;
    for (uint32_t node = 0; node < graph->n_nodes; node++) {
        uint32_t *list = graph->neighbors + graph->offsets[node];
        size_t degree = lc_sort_distinct(list, lc_graph_degree(graph, node));
        memmove(graph->neighbors + kept, list, degree * sizeof *list);
        graph->offsets[node] = kept;
        kept += degree;
    }
    graph->offsets[graph->n_nodes] = kept;
    graph->n_edges = kept / 2;
}

LcGraph *lc_graph_new(uint32_t n_nodes, const LcEdge *edges, size_t n_edges, GError **error)
{
    g_autoptr(LcGraph) graph = g_new0(LcGraph, 1);
    graph->n_nodes = n_nodes;
    graph->offsets = LC_NEW(size_t, (size_t)n_nodes + 1, error);
    graph->neighbors = LC_NEW(uint32_t, 2 * n_edges, error);
    if (!graph->neighbors)
        return NULL;
    place_edges(graph, edges, n_edges);
    if (!sort_neighbors(graph, error))
        return NULL;
    merge_repeats(graph);
    return g_steal_pointer(&graph);
}

LcGraph *lc_graph_subset(const LcGraph *graph, const uint32_t *new_node, uint32_t n_nodes,
                         GError **error)
{
    g_autofree LcEdge *edges = LC_NEW(LcEdge, graph->n_edges, error);
    if (!edges)
        return NULL;
    size_t n_edges = 0;
    for (uint32_t a = 0; a < graph->n_nodes; a++) {
        for (size_t at = graph->offsets[a]; at < graph->offsets[a + 1]; at++) {
            uint32_t b = graph->neighbors[at];
            if (a < b && new_node[a] != LC_NONE && new_node[b] != LC_NONE)
                edges[n_edges++] = (LcEdge){new_node[a], new_node[b]};
        }
    }
    return lc_graph_new(n_nodes, edges, n_edges, error);
}
