#include "locinet/graph.h"
#include "locinet/names.h"

#include <string.h>

static void test_graph_is_simple(void)
{
    LcEdge edges[] = {{3, 0}, {0, 3}, {1, 1}, {0, 1}, {3, 0}};
    g_autoptr(LcGraph) graph = lc_graph_new(4, edges, G_N_ELEMENTS(edges), NULL);
    size_t offsets[] = {0, 2, 3, 3, 4};
    uint32_t neighbors[] = {1, 3, 0, 0};
    g_assert_cmpuint(graph->n_edges, ==, 2);
    g_assert_true(memcmp(graph->offsets, offsets, sizeof offsets) == 0);
    g_assert_true(memcmp(graph->neighbors, neighbors, sizeof neighbors) == 0);

    g_autoptr(LcGraph) subset = lc_graph_subset(graph, (uint32_t[]){1, LC_NONE, 2, 0}, 3, NULL);
    g_assert_cmpuint(subset->n_edges, ==, 1);
    g_assert_cmpuint(subset->neighbors[0], ==, 1);
    g_assert_cmpuint(lc_graph_degree(subset, 2), ==, 0);
}

static void test_empty_graph(void)
{
    g_autoptr(LcGraph) graph = lc_graph_new(0, NULL, 0, NULL);
    g_assert_cmpuint(graph->n_edges, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/graph/simple", test_graph_is_simple);
    g_test_add_func("/graph/empty", test_empty_graph);
    return g_test_run();
}
