#include "locinet/rewire.h"

#include <string.h>

enum {
    MAX_NODES = 80
};

typedef struct {
    unsigned char joins[MAX_NODES][MAX_NODES];
} Adjacency;

static Adjacency adjacency_of(const LcGraph *graph)
{
    Adjacency adjacency = {0};
    for (uint32_t a = 0; a < graph->n_nodes; a++) {
        for (size_t at = graph->offsets[a]; at < graph->offsets[a + 1]; at++)
            adjacency.joins[a][graph->neighbors[at]]++;
    }
    return adjacency;
}

/* Checks that `rewired` is simple and has the degrees of `original`; returns the share gone. */
static double check_rewired(const LcGraph *original, const LcGraph *rewired)
{
    Adjacency before = adjacency_of(original);
    Adjacency after = adjacency_of(rewired);
    size_t gone = 0;
    for (uint32_t a = 0; a < original->n_nodes; a++) {
        size_t degree = 0;
        g_assert_cmpuint(after.joins[a][a], ==, 0);
        for (uint32_t b = 0; b < original->n_nodes; b++) {
            g_assert_cmpuint(after.joins[a][b], <=, 1);
            g_assert_cmpuint(after.joins[a][b], ==, after.joins[b][a]);
            degree += after.joins[b][a];
            gone += a < b && before.joins[a][b] && !after.joins[a][b];
        }
        g_assert_cmpuint(degree, ==, lc_graph_degree(original, a));
    }
    return (double)gone / (double)original->n_edges;
}

/* Low nodes are hubs. */
static LcGraph *random_graph(LcRandom *random, uint32_t n_nodes, size_t n_edges)
{
    g_autofree LcEdge *edges = g_new0(LcEdge, n_edges);
    edges[0].b = 1;
    for (size_t e = 1; e < n_edges; e++) {
        edges[e].a = (uint32_t)lc_random_below(random, n_nodes);
        edges[e].b = (uint32_t)lc_random_below(random, 1 + lc_random_below(random, n_nodes));
    }
    return lc_graph_new(n_nodes, edges, n_edges, NULL);
}

static void test_keeps_degrees_and_stays_simple(void)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        LcRandom random = lc_random_new(seed, "test", 0);
        uint32_t n_nodes = 2 + (uint32_t)lc_random_below(&random, MAX_NODES - 1);
        g_autoptr(LcGraph) graph =
            random_graph(&random, n_nodes, 1 + lc_random_below(&random, 300));
        g_autoptr(LcRewirer) rewirer = lc_rewirer_new(graph, NULL);
        for (int quarters = 4; quarters >= 0; quarters--) {
            double reached = lc_rewire(rewirer, quarters / 4.0, &random, NULL);
            g_assert_cmpfloat(reached, ==, check_rewired(graph, lc_rewirer_graph(rewirer)));
            g_assert_cmpfloat(reached, <, quarters / 4.0 + 2.0 / (double)graph->n_edges);
        }
    }
}

static void test_reaches_its_share_from_the_original(void)
{
    LcRandom random = lc_random_new(1, "test", 0);
    g_autoptr(LcGraph) graph = random_graph(&random, MAX_NODES, 200);
    g_autoptr(LcRewirer) rewirer = lc_rewirer_new(graph, NULL);
    LcRandom same = random;
    g_assert_cmpfloat(lc_rewire(rewirer, 0.5, &random, NULL), >=, 0.5);
    Adjacency first = adjacency_of(lc_rewirer_graph(rewirer));
    lc_rewire(rewirer, 0.5, &same, NULL);
    Adjacency second = adjacency_of(lc_rewirer_graph(rewirer));
    g_assert_true(memcmp(&first, &second, sizeof first) == 0);
}

static void assert_cannot_be_rewired(uint32_t n_nodes, const LcEdge *edges)
{
    g_autoptr(LcGraph) tree = lc_graph_new(n_nodes, edges, n_nodes - 1, NULL);
    g_autoptr(LcRewirer) rewirer = lc_rewirer_new(tree, NULL);
    LcRandom random = lc_random_new(1, "test", 0);
    g_assert_cmpfloat(lc_rewire(rewirer, 0.5, &random, NULL), ==, 0);
    g_assert_cmpfloat(check_rewired(tree, lc_rewirer_graph(rewirer)), ==, 0);
}

static void test_ends_on_a_star(void)
{
    LcEdge edges[MAX_NODES - 1];
    for (uint32_t leaf = 1; leaf < MAX_NODES; leaf++)
        edges[leaf - 1] = (LcEdge){0, leaf};
    assert_cannot_be_rewired(MAX_NODES, edges);
}

/* The path 0 - 1 - 2 - 3 has the degrees of 0 - 2 - 1 - 3, but an edge joins its outer edges. */
static void test_leaves_joined_edges_alone(void)
{
    assert_cannot_be_rewired(4, (LcEdge[]){{0, 1}, {1, 2}, {2, 3}});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rewire/keeps-degrees", test_keeps_degrees_and_stays_simple);
    g_test_add_func("/rewire/reaches-share", test_reaches_its_share_from_the_original);
    g_test_add_func("/rewire/star", test_ends_on_a_star);
    g_test_add_func("/rewire/joined-edges", test_leaves_joined_edges_alone);
    return g_test_run();
}
