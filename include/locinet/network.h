/* A gene network as its file gives it, and its translation into a graph on annotated genes. */
#pragma once

#include "locinet/genes.h"
#include "locinet/graph.h"
#include "locinet/report.h"

typedef struct {
    char *source; /* the file's name, for messages */
    LcNames *nodes;
    LcEdge *edges; /* may hold loops and repeats */
    float *scores; /* one for each edge, or NULL */
    size_t n_edges;
    double usual_min_score; /* 700 for STRING; otherwise NAN */
    LcAliases *aliases;     /* further names that the file gives its nodes; or NULL */
} LcNetwork;

void lc_network_free(LcNetwork *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNetwork, lc_network_free)

/* The simple graph whose nodes are the genes of `index`, from the edges that reach `min_score`
 * (NAN: the network's usual one). Edges and names that are left out are counted in `report`. It is
 * an error if no edge is left, if the network hardly meets the genes, or if `min_score` is given
 * for a network without scores. */
LcGraph *lc_network_graph(const LcNetwork *network, const LcGeneIndex *index, double min_score,
                          LcReport *report, GError **error);
