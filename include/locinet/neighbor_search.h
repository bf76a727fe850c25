/* The breadth-first search for a node's neighborhood. One search object serves many centers in
 * turn, at a cost that depends on the neighborhood and not on the size of the graph. */
#pragma once

#include "locinet/graph.h"

typedef struct {
    /* The neighborhood that was found last: the center, then the other nodes by their distance from
     * it. The caller may reorder `nodes`. */
    uint32_t count;
    uint32_t *nodes;
    uint32_t *parents; /* where in `nodes` each was reached from; LC_NONE for the center */
    size_t n_edges;    /* that were followed, as a measure of the work */

    bool *is_found; /* for each node of the graph; all false between searches */
} LcNeighborSearch;

/* For graphs on the nodes 0 .. n_nodes - 1. */
LcNeighborSearch *lc_neighbor_search_new(uint32_t n_nodes, GError **error);
void lc_neighbor_search_free(LcNeighborSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNeighborSearch, lc_neighbor_search_free)

/* Finds the nodes within `hops` edges of `center`. With no hops, `graph` may be NULL. */
void lc_find_within_hops(LcNeighborSearch *search, const LcGraph *graph, uint32_t center,
                         unsigned hops);

/* Puts the nodes that were found last in increasing order, which `parents` does not follow. The
 * graph has `n_nodes`. */
void lc_sort_found(LcNeighborSearch *search, uint32_t n_nodes);

/* Gives the neighbors of `node`, which must stay valid until the next call. */
typedef bool (*LcListNeighbors)(void *graph, uint32_t node, const uint32_t **neighbors,
                                size_t *n_neighbors, GError **error);

/* Finds `center` and the nodes nearest to it, `size` in all or as many as are within `hops`. This
 * is for a graph that is read on demand: only the nodes that the search expands are asked about. */
bool lc_find_nearest(LcNeighborSearch *search, LcListNeighbors list_neighbors, void *graph,
                     uint32_t center, unsigned hops, uint32_t size, GError **error) LC_MUST_CHECK;
