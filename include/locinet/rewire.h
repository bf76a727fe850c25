/* Random graphs with the degrees of a given one. */
#pragma once

#include "locinet/graph.h"
#include "locinet/phase.h"
#include "locinet/random.h"

typedef struct LcRewirer LcRewirer;

/* `original` must outlive the rewirer. */
LcRewirer *lc_rewirer_new(const LcGraph *original, GError **error);
void lc_rewirer_free(LcRewirer *rewirer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRewirer, lc_rewirer_free)

/* Starts from the original graph, and swaps the ends of pairs of edges that no edge joins, until
 * `share` of the original edges is gone or 100 pairs an edge have been drawn. Returns the share
 * that is gone. Ends early if `stop`, which may be NULL, is set. */
double lc_rewire(LcRewirer *rewirer, double share, LcRandom *random, const LcStop *stop);

/* The graph that lc_rewire() last made. Its lists of neighbors are in no particular order. */
const LcGraph *lc_rewirer_graph(const LcRewirer *rewirer);
