/* Variants, genes and pathways in three columns, joined by bands as wide as their shares. */
#include "analyses/rank/flow.h"
#include "analyses/rank/plots.h"
#include "plot/graphml.h"

#include <math.h>

typedef enum {
    VARIANTS,
    GENES,
    PATHWAYS,
    N_LAYERS
} Layer;

static const struct {
    const char *type, *heading;
    double x;           /* of its nodes */
    double label_width; /* a gene's label is its node */
    double least_height;
} LAYERS[] = {
    [VARIANTS] = {"variant", "Variants", 126, 102, 13},
    [GENES] = {"gene", "Genes", 262, 76, 20},
    [PATHWAYS] = {"pathway", "Pathways", 490, 204, 56},
};

static const LcFlowLimits DRAWN = {.genes_of_pathway = 5, .variants_of_gene = 2};
static const double GENE_HALF_WIDTH = 41;

typedef struct {
    Layer layer;
    double weighted_y,
        weight; /* over its edges, the sums of share times the target's y, and of share */
    LcPoint at;
} Node;

static Layer layer_of(const LcCell *node)
{
    Layer layer = VARIANTS;
    while (layer < PATHWAYS && !g_str_equal(node[LC_NODE_TYPE].text, LAYERS[layer].type))
        layer++;
    return layer;
}

static int compare_mean_heights(const void *left, const void *right)
{
    const Node *a = *(Node *const *)left, *b = *(Node *const *)right;
    double order = a->weighted_y * b->weight - b->weighted_y * a->weight;
    return fabs(order) < 1e-9 ? 0 : order < 0 ? -1 : 1;
}

/* Spreads a layer evenly, in the order of the mean height of each node's targets, so that few bands
 * cross. Pathways have no targets, and stay in rank order. */
static void place_layer(const LcFlow *flow, Node *nodes, Layer layer, double top, double height)
{
    for (size_t e = 0; e < flow->edges->n_rows; e++) {
        const LcCell *edge = lc_table_row(flow->edges, e);
        Node *source = &nodes[edge[LC_EDGE_SOURCE].integer];
        if (source->layer != layer)
            continue;
        source->weighted_y += edge[LC_EDGE_SHARE].number * nodes[edge[LC_EDGE_TARGET].integer].at.y;
        source->weight += edge[LC_EDGE_SHARE].number;
    }
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (size_t n = 0; n < flow->nodes->n_rows; n++)
        if (nodes[n].layer == layer)
            g_ptr_array_add(order, &nodes[n]);
    g_ptr_array_sort(order, compare_mean_heights);
    for (guint i = 0; i < order->len; i++)
        ((Node *)order->pdata[i])->at =
            (LcPoint){LAYERS[layer].x, top + height * (i + 0.5) / order->len};
}

static Node *place_nodes(LcFigure *figure, const LcFlow *flow)
{
    Node *nodes = g_new0(Node, flow->nodes->n_rows);
    double heights[N_LAYERS] = {0}, height = 0;
    for (size_t n = 0; n < flow->nodes->n_rows; n++) {
        Layer layer = nodes[n].layer = layer_of(lc_table_row(flow->nodes, n));
        heights[layer] += LAYERS[layer].least_height;
        height = fmax(height, heights[layer]);
    }
    for (int layer = PATHWAYS; layer >= VARIANTS && heights[layer] > 0; layer--) {
        LcAlign align = layer == GENES      ? LC_ALIGN_CENTER
                        : layer == PATHWAYS ? LC_ALIGN_LEFT
                                            : LC_ALIGN_RIGHT;
        lc_draw_text(figure, (LcPoint){LAYERS[layer].x, figure->bottom + 16}, LAYERS[layer].heading,
                     (LcTextStyle){{11, .is_bold = true}, align});
        place_layer(flow, nodes, (Layer)layer, figure->bottom + 26, height);
    }
    figure->bottom += 26 + height;
    return nodes;
}

static const char *colour_of(const LcCell *edge)
{
    if (edge[LC_EDGE_IS_MEMBER].integer != LC_MISSING_INTEGER)
        return edge[LC_EDGE_IS_MEMBER].integer ? LC_BLUE : LC_ORANGE;
    return edge[LC_EDGE_CODING].integer ? LC_INK : edge[LC_EDGE_EQTL].integer ? LC_GREEN : LC_GREY;
}

static void draw_legend(LcFigure *figure, const LcFlow *flow)
{
    static const LcKey KEYS[] = {
        {LC_MARK_LINE, LC_INK, "Coding"},
        {LC_MARK_LINE, LC_GREEN, "eQTL"},
        {LC_MARK_LINE, LC_GREY, "Nearby"},
        {LC_MARK_BOX, LC_BLUE, "Member of the pathway"},
        {LC_MARK_BOX, LC_ORANGE, "Reaches it through the network"},
    };
    LcKey used[G_N_ELEMENTS(KEYS)] = {0};
    for (size_t e = 0; e < flow->edges->n_rows; e++)
        for (size_t k = 0; k < G_N_ELEMENTS(KEYS); k++)
            if (g_str_equal(KEYS[k].colour, colour_of(lc_table_row(flow->edges, e))))
                used[k] = KEYS[k];
    lc_figure_legend(figure, used, G_N_ELEMENTS(used));
}

static void draw_edge(LcFigure *figure, const LcCell *edge, const Node *nodes)
{
    const Node *source = &nodes[edge[LC_EDGE_SOURCE].integer];
    LcPoint from = source->at, to = nodes[edge[LC_EDGE_TARGET].integer].at;
    bool is_from_gene = source->layer == GENES;
    from.x += is_from_gene ? GENE_HALF_WIDTH : 0;
    to.x -= is_from_gene ? 0 : GENE_HALF_WIDTH;
    g_autoptr(GString) path = g_string_new(NULL);
    lc_path_link(path, from, to);
    double width = 0.6 + edge[LC_EDGE_SHARE].number * (is_from_gene ? 14 : 1.6);
    lc_draw_path(figure, path, (LcPaint){NULL, colour_of(edge), width, is_from_gene ? 0.6 : 0.9});
}

static void draw_pathway(LcFigure *figure, const LcCell *node, LcPoint at)
{
    bool is_significant = node[LC_NODE_SIGNIFICANT].integer == 1;
    lc_draw_box(figure, (LcBox){at.x, at.y - 10, at.x + 5, at.y + 10},
                (LcPaint){is_significant ? LC_VERMILION : LC_DARK_GREY});
    LcTextStyle style = {LC_FONT, .width = LAYERS[PATHWAYS].label_width, .max_lines = 3};
    g_auto(GStrv) lines = lc_text_wrap(node[LC_NODE_NAME].text, LC_FONT, style.width, 3);
    g_autoptr(GString) note = g_string_new(NULL);
    g_string_printf(note, "Rank %d", (int)node[LC_NODE_RANK].integer);
    if (!isnan(node[LC_NODE_Q].number))
        g_string_append_printf(note, ", q = %s%s", lc_rounded_text(node[LC_NODE_Q].number).text,
                               is_significant ? ", significant" : "");
    lc_draw_text(figure, (LcPoint){at.x + 10, at.y - 6}, node[LC_NODE_NAME].text, style);
    lc_draw_text(figure, (LcPoint){at.x + 10, at.y + 6.5 * g_strv_length(lines)}, note->str,
                 (LcTextStyle){LC_SMALL_FONT, .colour = LC_DARK_GREY});
}

static void draw_node(LcFigure *figure, const LcCell *cells, const Node *node)
{
    LcPoint at = node->at;
    LcTextStyle style = {LC_SMALL_FONT, LC_ALIGN_CENTER, .width = LAYERS[node->layer].label_width};
    if (node->layer == PATHWAYS) {
        draw_pathway(figure, cells, at);
        return;
    }
    if (node->layer == GENES) {
        lc_draw_box(figure,
                    (LcBox){at.x - GENE_HALF_WIDTH, at.y - 8, at.x + GENE_HALF_WIDTH, at.y + 8},
                    (LcPaint){"#f5f5f5", LC_DARK_GREY, 0.7});
    } else {
        lc_draw_circle(figure, at, 2.5, (LcPaint){LC_DARK_GREY});
        at.x -= 7;
        style.align = LC_ALIGN_RIGHT;
    }
    lc_draw_text(figure, at, cells[LC_NODE_NAME].text, style);
}

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcFlow) flow = lc_flow_new(request, DRAWN, error);
    if (!flow)
        return false;
    if (flow->edges->n_rows == 0)
        return lc_figure_notice(figure, "The result lists no genes behind its top pathways: no "
                                        "linked gene reaches them, or detail_rows was 0.");
    lc_rank_caption_counts(figure, flow->rows);
    lc_figure_caption(figure,
                      "The best that are not redundant, each with up to %zu genes, and a gene with "
                      "up to %zu variants. Wider lines carry larger shares.",
                      DRAWN.genes_of_pathway, DRAWN.variants_of_gene);
    draw_legend(figure, flow);
    g_autofree Node *nodes = place_nodes(figure, flow);
    for (size_t e = 0; e < flow->edges->n_rows; e++)
        draw_edge(figure, lc_table_row(flow->edges, e), nodes);
    for (size_t n = 0; n < flow->nodes->n_rows; n++)
        draw_node(figure, lc_table_row(flow->nodes, n), &nodes[n]);
    return true;
}

static GString *to_graphml(const LcPlotRequest *request, GError **error)
{
    g_autoptr(LcFlow) flow = lc_flow_new(request, (LcFlowLimits){SIZE_MAX, SIZE_MAX}, error);
    return flow ? lc_graphml(flow->nodes, flow->edges, true) : NULL;
}

const LcPlot lc_flow_plot = {
    .name = "network",
    .title = "From the query to pathways",
    .default_top = 6,
    .draw = draw,
    .to_graphml = to_graphml,
};
