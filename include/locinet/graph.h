/* Simple undirected graphs on the nodes 0 .. n_nodes - 1. */
#pragma once

#include "locinet/error.h"

#include <stdint.h>

typedef struct {
    uint32_t a, b;
} LcEdge;

/* The neighbors of node v are neighbors[offsets[v] .. offsets[v + 1] - 1], in increasing order. */
typedef struct {
    uint32_t n_nodes;
    size_t n_edges;
    size_t *offsets;
    uint32_t *neighbors;
} LcGraph;

/* Loops are left out, and an edge given more than once, either way round, counts once. */
LcGraph *lc_graph_new(uint32_t n_nodes, const LcEdge *edges, size_t n_edges, GError **error);
void lc_graph_free(LcGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGraph, lc_graph_free)

static inline size_t lc_graph_degree(const LcGraph *graph, uint32_t node)
{
    return graph->offsets[node + 1] - graph->offsets[node];
}

/* The graph among the nodes that `new_node` maps to 0 .. n_nodes - 1 and not to LC_NONE. */
LcGraph *lc_graph_subset(const LcGraph *graph, const uint32_t *new_node, uint32_t n_nodes,
                         GError **error);
