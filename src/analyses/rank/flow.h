/* The variants and genes behind a ranking's top pathways, as a directed graph. */
#pragma once

#include "analyses/rank/plot_rows.h"

/* The columns of `nodes`. Those from the rank on are missing except for pathways. */
enum {
    LC_NODE_NAME,
    LC_NODE_TYPE, /* "variant", "gene" or "pathway" */
    LC_NODE_KEY,  /* what the tables call it */
    LC_NODE_RANK,
    LC_NODE_P,
    LC_NODE_Q,
    LC_NODE_SIGNIFICANT,
};

/* The columns of `edges`, which go from a variant to a gene, or from a gene to a pathway. */
enum {
    LC_EDGE_SOURCE,
    LC_EDGE_TARGET,
    LC_EDGE_SHARE,     /* of what flows into the target */
    LC_EDGE_IS_MEMBER, /* only of an edge to a pathway */
    LC_EDGE_EQTL,      /* these three only of an edge to a gene */
    LC_EDGE_PROXIMITY,
    LC_EDGE_CODING,
};

typedef struct {
    LcTable *rows; /* of lc_rank_rows() */
    LcTable *nodes, *edges;
} LcFlow;

/* How many of the largest shares to take. */
typedef struct {
    size_t genes_of_pathway, variants_of_gene;
} LcFlowLimits;

/* Of the `top` best pathways that are not redundant. Nodes come in the order in which they are met:
 * a pathway, its first gene, that gene's variants, and so on. */
LcFlow *lc_flow_new(const LcPlotRequest *request, LcFlowLimits limits, GError **error);
void lc_flow_free(LcFlow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcFlow, lc_flow_free)
