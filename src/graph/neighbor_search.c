#include "locinet/neighbor_search.h"

#include "locinet/memory.h"
#include "locinet/names.h"
#include "locinet/sets.h"

LcNeighborSearch *lc_neighbor_search_new(uint32_t n_nodes, GError **error)
{
    g_autoptr(LcNeighborSearch) search = g_new0(LcNeighborSearch, 1);
    search->nodes = LC_NEW(uint32_t, n_nodes, error);
    search->parents = LC_NEW(uint32_t, n_nodes, error);
    search->is_found = LC_NEW(bool, n_nodes, error);
    return search->is_found ? g_steal_pointer(&search) : NULL;
}

void lc_neighbor_search_free(LcNeighborSearch *search)
{
    if (!search)
        return;
    g_free(search->nodes);
    g_free(search->parents);
    g_free(search->is_found);
    g_free(search);
}

/* Inlined, so that the search of an LcGraph makes no indirect calls. */
G_ALWAYS_INLINE static inline bool find(LcNeighborSearch *search, LcListNeighbors list_neighbors,
                                        void *graph, uint32_t center, unsigned max_hops,
                                        uint32_t max_count, GError **error)
{
    uint32_t *nodes = search->nodes, *parents = search->parents;
    bool *is_found = search->is_found;
    nodes[0] = center;
    parents[0] = LC_NONE;
    is_found[center] = true;

    bool ok = true;
    uint32_t count = 1, next = 0;
    size_t n_edges = 0;
    for (unsigned hop = 0; ok && hop < max_hops && next < count && count < max_count; hop++) {
        for (uint32_t ring_end = count; ok && next < ring_end && count < max_count; next++) {
            const uint32_t *neighbors = NULL;
            size_t n_neighbors = 0;
            ok = list_neighbors(graph, nodes[next], &neighbors, &n_neighbors, error);
            n_edges += n_neighbors;
            for (size_t i = 0; ok && i < n_neighbors && count < max_count; i++) {
                if (is_found[neighbors[i]])
                    continue;
                is_found[neighbors[i]] = true;
                parents[count] = next;
                nodes[count++] = neighbors[i];
            }
        }
    }

    for (uint32_t i = 0; i < count; i++)
        is_found[nodes[i]] = false;
    search->count = count;
    search->n_edges = n_edges;
    return ok;
}

static bool list_from_graph(void *data, uint32_t node, const uint32_t **neighbors,
                            size_t *n_neighbors, G_GNUC_UNUSED GError **error)
{
    const LcGraph *graph = data;
    *neighbors = graph->neighbors + graph->offsets[node];
    *n_neighbors = lc_graph_degree(graph, node);
    return true;
}

void lc_find_within_hops(LcNeighborSearch *search, const LcGraph *graph, uint32_t center,
                         unsigned hops)
{
    find(search, list_from_graph, (void *)graph, center, hops, hops ? graph->n_nodes : 1, NULL);
}

void lc_sort_found(LcNeighborSearch *search, uint32_t n_nodes)
{
    enum {
        NODES_SCANNED_PER_NODE_SORTED = 64
    };
    if (search->count < n_nodes / NODES_SCANNED_PER_NODE_SORTED) {
        lc_sort_distinct(search->nodes, search->count);
        return;
    }
    uint32_t *nodes = search->nodes, count = search->count;
    bool *is_found = search->is_found;
    for (uint32_t i = 0; i < count; i++)
        is_found[nodes[i]] = true;
    for (uint32_t node = 0, n_sorted = 0; n_sorted < count; node++) {
        nodes[n_sorted] = node;
        n_sorted += is_found[node];
        is_found[node] = false;
    }
}

bool lc_find_nearest(LcNeighborSearch *search, LcListNeighbors list_neighbors, void *graph,
                     uint32_t center, unsigned hops, uint32_t size, GError **error)
{
    return find(search, list_neighbors, graph, center, hops, size, error);
}
