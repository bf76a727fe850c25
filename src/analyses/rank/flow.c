#include "analyses/rank/flow.h"

#include "locinet/names.h"

#include <math.h>

static const LcColumn NODE_COLUMNS[] = {
    [LC_NODE_NAME] = {"name", LC_CELL_TEXT},
    [LC_NODE_TYPE] = {"type", LC_CELL_TEXT},
    [LC_NODE_KEY] = {"key", LC_CELL_TEXT},
    [LC_NODE_RANK] = {"rank", LC_CELL_INTEGER},
    [LC_NODE_P] = {"p", LC_CELL_NUMBER},
    [LC_NODE_Q] = {"q", LC_CELL_NUMBER},
    [LC_NODE_SIGNIFICANT] = {"significant", LC_CELL_FLAG},
};

static const LcColumn EDGE_COLUMNS[] = {
    [LC_EDGE_SOURCE] = {"source", LC_CELL_INTEGER},
    [LC_EDGE_TARGET] = {"target", LC_CELL_INTEGER},
    [LC_EDGE_SHARE] = {"share", LC_CELL_NUMBER},
    [LC_EDGE_IS_MEMBER] = {"is_member", LC_CELL_FLAG},
    [LC_EDGE_EQTL] = {"eqtl", LC_CELL_FLAG},
    [LC_EDGE_PROXIMITY] = {"proximity", LC_CELL_FLAG},
    [LC_EDGE_CODING] = {"coding", LC_CELL_FLAG},
};

/* The columns of both lists below: the id of an edge's source, its optional name, its share, and
 * flags. */
enum {
    KEY,
    NAME,
    SHARE,
    FIRST_FLAG
};

static const LcColumn GENE_COLUMNS[] = {
    {"gene", LC_CELL_TEXT},
    {"symbol", LC_CELL_TEXT},
    {"share", LC_CELL_NUMBER},
    {"is_member", LC_CELL_FLAG},
};

static const LcColumn LINK_COLUMNS[] = {
    {"variant", LC_CELL_TEXT}, {"id", LC_CELL_TEXT},        {"share_of_gene", LC_CELL_NUMBER},
    {"eqtl", LC_CELL_FLAG},    {"proximity", LC_CELL_FLAG}, {"coding", LC_CELL_FLAG},
};

static const LcCell NO_FLAG = {.integer = LC_MISSING_INTEGER};

typedef struct {
    const LcTableSource *source;
    LcFlowLimits limits;
    LcFlow *flow;
    LcNames *known; /* "TYPE KEY", numbered as the nodes are */
} Builder;

void lc_flow_free(LcFlow *flow)
{
    lc_table_free(flow->rows);
    lc_table_free(flow->nodes);
    lc_table_free(flow->edges);
    g_free(flow);
}

/* Sets `node` to the index of the node of these cells, which is added if it is new. */
static bool find_node(Builder *builder, const LcCell *cells, LcCell *node, GError **error)
{
    g_autofree char *name = g_strjoin(" ", cells[LC_NODE_TYPE].text, cells[LC_NODE_KEY].text, NULL);
    node->integer = lc_names_add(builder->known, name);
    LcTable *nodes = builder->flow->nodes;
    return node->integer < (int64_t)nodes->n_rows || lc_table_add(nodes, cells, error);
}

static bool find_source_node(Builder *builder, const char *type, const LcCell *row, LcCell *node,
                             GError **error)
{
    LcCell cells[G_N_ELEMENTS(NODE_COLUMNS)] = {
        row[row[NAME].text ? NAME : KEY],
        {.text = type},
        row[KEY],
        {.integer = LC_MISSING_INTEGER},
        {.number = NAN},
        {.number = NAN},
        NO_FLAG,
    };
    return find_node(builder, cells, node, error);
}

static int compare_shares(const void *left, const void *right)
{
    double a = (*(const LcCell *const *)left)[SHARE].number;
    double b = (*(const LcCell *const *)right)[SHARE].number;
    return (a < b) - (a > b);
}

static bool add_variants(Builder *builder, const char *gene, LcCell gene_node, GError **error)
{
    g_autoptr(LcTable) links =
        LC_READ_ROWS(builder->source, "links", LINK_COLUMNS, LC_WHERE({"gene", gene}), error);
    if (!links)
        return false;
    g_autoptr(GPtrArray) by_share = g_ptr_array_new();
    for (size_t r = 0; r < links->n_rows; r++)
        g_ptr_array_add(by_share, (LcCell *)lc_table_row(links, r));
    g_ptr_array_sort(by_share, compare_shares);
    for (size_t i = 0; i < MIN(by_share->len, builder->limits.variants_of_gene); i++) {
        const LcCell *link = by_share->pdata[i], *kinds = link + FIRST_FLAG;
        LcCell edge[] = {{0}, gene_node, link[SHARE], NO_FLAG, kinds[0], kinds[1], kinds[2]};
        if (!find_source_node(builder, "variant", link, &edge[LC_EDGE_SOURCE], error) ||
            !lc_table_add(builder->flow->edges, edge, error))
            return false;
    }
    return true;
}

static bool add_gene(Builder *builder, const LcCell *gene, LcCell pathway_node, GError **error)
{
    int64_t n_known = (int64_t)builder->flow->nodes->n_rows;
    LcCell edge[] = {{0}, pathway_node, gene[SHARE], gene[FIRST_FLAG], NO_FLAG, NO_FLAG, NO_FLAG};
    LcCell *node = &edge[LC_EDGE_SOURCE];
    return find_source_node(builder, "gene", gene, node, error) &&
           lc_table_add(builder->flow->edges, edge, error) &&
           (node->integer < n_known || add_variants(builder, gene[KEY].text, *node, error));
}

static bool add_pathway(Builder *builder, size_t r, GError **error)
{
    const LcCell *row = lc_table_row(builder->flow->rows, r);
    LcCell node, cells[G_N_ELEMENTS(NODE_COLUMNS)] = {
                     {.text = lc_rank_row_name(row)}, {.text = "pathway"}, row[LC_RANK_PATHWAY],
                     {.integer = (int64_t)r + 1},     row[LC_RANK_P],      row[LC_RANK_Q],
                     row[LC_RANK_SIGNIFICANT],
                 };
    /* It has the largest shares first. */
    g_autoptr(LcTable) genes =
        LC_READ_ROWS(builder->source, "gene_shares", GENE_COLUMNS,
                     LC_WHERE({"pathway", row[LC_RANK_PATHWAY].text}), error);
    if (!genes || !find_node(builder, cells, &node, error))
        return false;
    for (size_t g = 0; g < MIN(genes->n_rows, builder->limits.genes_of_pathway); g++)
        if (!add_gene(builder, lc_table_row(genes, g), node, error))
            return false;
    return true;
}

LcFlow *lc_flow_new(const LcPlotRequest *request, LcFlowLimits limits, GError **error)
{
    g_autoptr(LcFlow) flow = g_new(LcFlow, 1);
    *flow = (LcFlow){
        .rows = lc_rank_rows(request, error),
        .nodes = lc_table_new("nodes", NODE_COLUMNS, G_N_ELEMENTS(NODE_COLUMNS)),
        .edges = lc_table_new("edges", EDGE_COLUMNS, G_N_ELEMENTS(EDGE_COLUMNS)),
    };
    if (!flow->rows)
        return NULL;
    g_autoptr(LcNames) known = lc_names_new();
    Builder builder = {request->source, limits, flow, known};
    for (size_t r = 0, count = 0; r < flow->rows->n_rows && count < MAX(request->top, 1); r++) {
        if (lc_table_row(flow->rows, r)[LC_RANK_REDUNDANT_WITH].text)
            continue;
        if (!add_pathway(&builder, r, error))
            return NULL;
        count++;
    }
    return g_steal_pointer(&flow);
}
