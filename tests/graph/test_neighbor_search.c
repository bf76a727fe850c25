#include "locinet/neighbor_search.h"

#include "locinet/names.h"

enum {
    N_NODES = 30,
    UNREACHABLE = 1000
};

typedef struct {
    LcGraph *graph;
    unsigned distance[N_NODES][N_NODES];
} Example;

/* A random graph, with its distances by Floyd and Warshall's method. */
static Example random_example(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Example example = {0};
    for (int a = 0; a < N_NODES; a++)
        for (int b = 0; b < N_NODES; b++)
            example.distance[a][b] = a == b ? 0 : UNREACHABLE;
    LcEdge edges[2 * N_NODES];
    size_t n_edges = (size_t)g_rand_int_range(random, 0, G_N_ELEMENTS(edges));
    for (size_t e = 0; e < n_edges; e++) {
        uint32_t a = g_rand_int(random) % N_NODES, b = g_rand_int(random) % N_NODES;
        edges[e] = (LcEdge){a, b};
        example.distance[a][b] = example.distance[b][a] = a != b;
    }
    for (int via = 0; via < N_NODES; via++)
        for (int a = 0; a < N_NODES; a++)
            for (int b = 0; b < N_NODES; b++)
                example.distance[a][b] = MIN(example.distance[a][b],
                                             example.distance[a][via] + example.distance[via][b]);
    example.graph = lc_graph_new(N_NODES, edges, n_edges, NULL);
    return example;
}

static void check_found(const LcNeighborSearch *search, const Example *example, uint32_t center,
                        unsigned hops)
{
    const unsigned *distance = example->distance[center];
    unsigned times_found[N_NODES] = {0};
    for (uint32_t i = 0; i < search->count; i++)
        times_found[search->nodes[i]]++;
    for (uint32_t node = 0; node < N_NODES; node++)
        g_assert_cmpuint(times_found[node], ==, distance[node] <= hops);
    g_assert_cmpuint(search->nodes[0], ==, center);
    g_assert_cmpuint(search->parents[0], ==, LC_NONE);
    for (uint32_t i = 1; i < search->count; i++) {
        uint32_t node = search->nodes[i], parent = search->nodes[search->parents[i]];
        g_assert_cmpuint(distance[search->nodes[i - 1]], <=, distance[node]);
        g_assert_cmpuint(example->distance[parent][node], ==, 1);
        g_assert_cmpuint(distance[parent] + 1, ==, distance[node]);
    }
}

typedef struct {
    const Example *example;
    uint32_t center;
    unsigned hops;
} Question;

static bool list_inner_nodes(void *data, uint32_t node, const uint32_t **neighbors,
                             size_t *n_neighbors, G_GNUC_UNUSED GError **error)
{
    const Question *question = data;
    const LcGraph *graph = question->example->graph;
    g_assert_cmpuint(question->example->distance[question->center][node], <, question->hops);
    *neighbors = graph->neighbors + graph->offsets[node];
    *n_neighbors = lc_graph_degree(graph, node);
    return true;
}

static void test_agrees_with_shortest_paths(void)
{
    g_autoptr(LcNeighborSearch) search = lc_neighbor_search_new(N_NODES, NULL);
    for (guint32 seed = 0; seed < 40; seed++) {
        Example example = random_example(seed);
        for (uint32_t center = 0; center < N_NODES; center++) {
            for (unsigned hops = 0; hops < 5; hops++) {
                lc_find_within_hops(search, hops > 0 ? example.graph : NULL, center, hops);
                check_found(search, &example, center, hops);
                g_assert_true(lc_find_nearest(search, list_inner_nodes,
                                              &(Question){&example, center, hops}, center, UINT_MAX,
                                              search->count, NULL));
                check_found(search, &example, center, hops);
            }
        }
        lc_graph_free(example.graph);
    }
}

static bool fail_beyond_center(G_GNUC_UNUSED void *data, uint32_t node, const uint32_t **neighbors,
                               size_t *n_neighbors, GError **error)
{
    static const uint32_t OF_CENTER[] = {1, 2};
    *neighbors = OF_CENTER;
    *n_neighbors = G_N_ELEMENTS(OF_CENTER);
    return node == 0 || lc_fail(error, LC_ERROR_SYSTEM, "cannot read");
}

static void test_is_usable_after_a_failure(void)
{
    g_autoptr(LcNeighborSearch) search = lc_neighbor_search_new(N_NODES, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_false(lc_find_nearest(search, fail_beyond_center, NULL, 0, UINT_MAX, 4, &error));
    g_assert_error(error, LC_ERROR, LC_ERROR_SYSTEM);
    g_assert_true(lc_find_nearest(search, fail_beyond_center, NULL, 0, UINT_MAX, 2, NULL));
    g_assert_cmpuint(search->count, ==, 2);
    g_assert_cmpuint(search->nodes[1], ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/neighbor_search/agrees_with_shortest_paths", test_agrees_with_shortest_paths);
    g_test_add_func("/neighbor_search/is_usable_after_a_failure", test_is_usable_after_a_failure);
    return g_test_run();
}
