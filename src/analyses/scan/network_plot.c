/* The network of a scan's top neighborhoods. */
#include "analyses/scan/top_neighborhoods.h"
#include "locinet/names.h"
#include "plot/graphml.h"

#include <math.h>

enum {
    MAX_DRAWN_NEIGHBORS = 120, /* shared among the neighborhoods */
    MAX_DRAWN_OF_ONE = 40,
};

static const char *const COLOURS[] = {LC_BLUE, LC_ORANGE, LC_GREEN,    LC_PURPLE,
                                      LC_SKY,  LC_YELLOW, LC_VERMILION};

/* The part of the network that is drawn. The centers are its first nodes too. */
typedef struct {
    const LcNeighborhoods *all;
    GArray *members; /* of each node */
    GArray *links;   /* between nodes */
    LcPoint *places;
} Drawing;

static void clear_drawing(Drawing *drawing)
{
    g_array_unref(drawing->members);
    g_array_unref(drawing->links);
    g_free(drawing->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawing, clear_drawing)

/* Each neighborhood shows its first members, which are the nearest and then the best-ranked. */
static Drawing choose_nodes(const LcNeighborhoods *all)
{
    Drawing drawing = {all, g_array_new(false, false, sizeof(uint32_t)),
                       g_array_new(false, false, sizeof(LcNodePair))};
    size_t n_neighbors = all->members->len - all->n_centers;
    size_t quota = n_neighbors <= MAX_DRAWN_NEIGHBORS
                       ? n_neighbors
                       : MIN(MAX_DRAWN_NEIGHBORS / all->n_centers, MAX_DRAWN_OF_ONE);
    g_autofree size_t *n_drawn = g_new0(size_t, all->n_centers);
    g_autofree uint32_t *node_of = g_new(uint32_t, all->members->len);
    for (uint32_t m = 0; m < all->members->len; m++) {
        const LcMember *member = lc_member(all, m);
        bool is_drawn = member->is_center ||
                        (node_of[member->parent] != LC_NONE && n_drawn[member->home]++ < quota);
        node_of[m] = is_drawn ? g_array_append_val(drawing.members, m)->len - 1 : LC_NONE;
    }
    for (guint e = 0; e < all->links->len; e++) {
        LcNodePair link = g_array_index(all->links, LcNodePair, e);
        link = (LcNodePair){node_of[link.from], node_of[link.to]};
        if (link.from != LC_NONE && link.to != LC_NONE)
            g_array_append_val(drawing.links, link);
    }
    drawing.places = g_new(LcPoint, drawing.members->len);
    return drawing;
}

static const char *colour_of(size_t home)
{
    return COLOURS[home % G_N_ELEMENTS(COLOURS)];
}

static char *describe_center(const LcCell *row)
{
    g_autofree char *name = lc_text_shorten(lc_scan_row_name(row), LC_FONT, 110);
    size_t n_genes = (size_t)row[LC_SCAN_N_GENES].integer;
    bool has_q = !isnan(row[LC_SCAN_Q].number);
    return g_strdup_printf("%s: %s gene%s, %s = %s%s", name, lc_whole_text(n_genes).text,
                           n_genes == 1 ? "" : "s", has_q ? "q" : "statistic",
                           lc_rounded_text(row[has_q ? LC_SCAN_Q : LC_SCAN_LRT].number).text,
                           lc_scan_row_is_significant(row) ? ", significant" : "");
}

static void draw_legend(LcFigure *figure, const LcNeighborhoods *all)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree LcKey *keys = g_new0(LcKey, all->n_centers + 1);
    for (size_t home = 0; home < all->n_centers; home++) {
        g_ptr_array_add(texts, describe_center(lc_member_row(all, home)));
        keys[home] = (LcKey){LC_MARK_DOT, colour_of(home), texts->pdata[home]};
    }
    for (size_t m = all->n_centers; m < all->members->len; m++)
        if (lc_member(all, m)->n_homes > 1)
            keys[all->n_centers] = (LcKey){LC_MARK_RING, LC_DARK_GREY, "In several"};
    lc_figure_legend(figure, keys, all->n_centers + 1);
}

static void explain(LcFigure *figure, const Drawing *drawing)
{
    const LcNeighborhoods *all = drawing->all;
    lc_scan_caption_counts(figure, all->rows);
    if (all->links->len == 0)
        lc_figure_caption(figure, "The best genes have no edges, and were each tested alone.");
    else
        lc_figure_caption(figure, "The best that are not redundant, with their centers in bold.");
    if (drawing->members->len < all->members->len)
        lc_figure_caption(figure, "%s of their %s genes are drawn; the GraphML file has all.",
                          lc_whole_text(drawing->members->len).text,
                          lc_whole_text(all->members->len).text);
    draw_legend(figure, all);
}

/* A center's edges stand out from those among its neighbors, which can be thousands. */
static void draw_edges(LcFigure *figure, LcLabels *labels, const Drawing *drawing)
{
    g_autoptr(GString) spokes = g_string_new(NULL);
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint e = 0; e < drawing->links->len; e++) {
        LcNodePair link = g_array_index(drawing->links, LcNodePair, e);
        GString *path = link.from < drawing->all->n_centers ? spokes : others;
        lc_path_move(path, drawing->places[link.from]);
        lc_path_line(path, drawing->places[link.to]);
        lc_labels_avoid_line(labels, drawing->places[link.from], drawing->places[link.to], true);
    }
    lc_draw_path(figure, others, (LcPaint){.stroke = "#d4d4d4", .width = 0.6});
    lc_draw_path(figure, spokes, (LcPaint){.stroke = LC_GREY, .width = 0.9});
}

static double radius_of(const LcMember *member)
{
    return member->is_center ? 8 : 4.5;
}

static void draw_nodes(LcFigure *figure, LcLabels *labels, const Drawing *drawing)
{
    const uint32_t *members = &g_array_index(drawing->members, uint32_t, 0);
    for (guint node = 0; node < drawing->members->len; node++) {
        const LcMember *member = lc_member(drawing->all, members[node]);
        bool is_shared = !member->is_center && member->n_homes > 1;
        LcPaint paint = {is_shared ? LC_WHITE : colour_of(member->home),
                         member->is_center ? LC_INK : LC_DARK_GREY, member->is_center ? 1.4 : 0.8};
        lc_draw_circle(figure, drawing->places[node], radius_of(member), paint);
        lc_labels_avoid_dot(labels, drawing->places[node], radius_of(member));
    }
    for (guint node = 0; node < drawing->members->len; node++) {
        const LcMember *member = lc_member(drawing->all, members[node]);
        lc_labels_place(labels, figure, drawing->places[node], radius_of(member),
                        lc_scan_row_name(lc_member_row(drawing->all, members[node])),
                        member->is_center ? (LcFont){12, .is_bold = true} : (LcFont){9});
    }
}

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcNeighborhoods) all = lc_neighborhoods_new(request, error);
    if (!all)
        return false;
    g_auto(Drawing) drawing = choose_nodes(all);
    explain(figure, &drawing);
    double top = figure->bottom + 6;
    figure->bottom = lc_lay_out_network(drawing.members->len, drawing.links, top, drawing.places);
    g_autoptr(LcLabels) labels =
        lc_labels_new((LcBox){2, top, LC_FIGURE_WIDTH - 2, figure->bottom});
    draw_edges(figure, labels, &drawing);
    draw_nodes(figure, labels, &drawing);
    return true;
}

static const LcColumn NODE_COLUMNS[] = {
    {"name", LC_CELL_TEXT},
    {"gene", LC_CELL_TEXT},
    {"is_center", LC_CELL_FLAG},
    {"neighborhood", LC_CELL_TEXT},
    {"n_neighborhoods", LC_CELL_INTEGER},
    {"chrom", LC_CELL_TEXT},
    {"start", LC_CELL_INTEGER},
    {"end", LC_CELL_INTEGER},
    {"rank", LC_CELL_INTEGER},
    {"lrt", LC_CELL_NUMBER},
    {"p", LC_CELL_NUMBER},
    {"q", LC_CELL_NUMBER},
    {"significant", LC_CELL_FLAG},
};

static const LcColumn EDGE_COLUMNS[] = {{"source", LC_CELL_INTEGER}, {"target", LC_CELL_INTEGER}};

static bool add_node(LcTable *nodes, const LcNeighborhoods *all, size_t index, GError **error)
{
    const LcMember *member = lc_member(all, index);
    const LcCell *row = lc_member_row(all, index);
    LcCell cells[G_N_ELEMENTS(NODE_COLUMNS)] = {
        {.text = lc_scan_row_name(row)},
        row[LC_SCAN_GENE],
        {.integer = member->is_center},
        lc_member_row(all, member->home)[LC_SCAN_GENE],
        {.integer = member->n_homes},
        row[LC_SCAN_CHROM],
        row[LC_SCAN_START],
        row[LC_SCAN_END],
        {.integer = member->row + 1},
        row[LC_SCAN_LRT],
        row[LC_SCAN_P],
        row[LC_SCAN_Q],
        row[LC_SCAN_SIGNIFICANT],
    };
    return lc_table_add(nodes, cells, error);
}

static GString *to_graphml(const LcPlotRequest *request, GError **error)
{
    g_autoptr(LcNeighborhoods) all = lc_neighborhoods_new(request, error);
    if (!all)
        return NULL;
    g_autoptr(LcTable) nodes = lc_table_new("nodes", NODE_COLUMNS, G_N_ELEMENTS(NODE_COLUMNS));
    g_autoptr(LcTable) edges = lc_table_new("edges", EDGE_COLUMNS, G_N_ELEMENTS(EDGE_COLUMNS));
    for (size_t m = 0; m < all->members->len; m++)
        if (!add_node(nodes, all, m, error))
            return NULL;
    for (guint e = 0; e < all->links->len; e++) {
        LcNodePair link = g_array_index(all->links, LcNodePair, e);
        if (!lc_table_add(edges, (LcCell[]){{.integer = link.from}, {.integer = link.to}}, error))
            return NULL;
    }
    return lc_graphml(nodes, edges, false);
}

const LcPlot lc_neighborhood_plot = {
    .name = "network",
    .title = "Top neighborhoods",
    .is_per_trait = true,
    .default_top = 5,
    .draw = draw,
    .to_graphml = to_graphml,
};
