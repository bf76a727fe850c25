/* The network of a scan's top neighborhoods, each in a colour of its own. */
#include "analyses/scan/plot_rows.h"
#include "analyses/scan/plots.h"
#include "plot/neighborhood_network.h"

#include <math.h>

static const char *const COLOURS[] = {LC_BLUE, LC_ORANGE, LC_GREEN,    LC_PURPLE,
                                      LC_SKY,  LC_YELLOW, LC_VERMILION};

/* Those of the `top` best rows that are not redundant. Genes are numbered as `rows` are. */
static LcNeighborhoods *read_neighborhoods(const LcPlotRequest *request, const LcTable *rows,
                                           GError **error)
{
    g_autoptr(LcNames) genes = lc_names_new();
    g_autoptr(GArray) centers = g_array_new(false, false, sizeof(LcCenter));
    for (size_t r = 0; r < rows->n_rows; r++) {
        const LcCell *row = lc_table_row(rows, r);
        LcCenter center = {lc_names_add(genes, row[LC_SCAN_GENE].text),
                           (uint32_t)row[LC_SCAN_N_GENES].integer};
        if (centers->len < MAX(request->top, 1) && !row[LC_SCAN_REDUNDANT_WITH].text)
            g_array_append_val(centers, center);
    }
    return lc_neighborhoods_read(request->source, genes, centers, error);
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

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcTable) rows = lc_scan_rows(request, error);
    g_autoptr(LcNeighborhoods) top = rows ? read_neighborhoods(request, rows, error) : NULL;
    if (!top)
        return false;
    lc_scan_caption_counts(figure, rows);
    if (top->links->len == 0)
        lc_figure_caption(figure, "The best genes have no edges, and were each tested alone.");
    else
        lc_figure_caption(figure, "The best that are not redundant, with their centers in bold.");

    /* The legend has a key for each center, and a last one for genes that several share. */
    g_autofree LcKey *keys = g_new0(LcKey, top->n_centers + 1);
    g_autoptr(GPtrArray) key_texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree LcNodeStyle *styles = g_new(LcNodeStyle, top->members->len);
    for (size_t m = 0; m < top->members->len; m++) {
        const LcMember *member = lc_member(top, m);
        const LcCell *row = lc_table_row(rows, member->gene);
        styles[m] = (LcNodeStyle){lc_scan_row_name(row),
                                  COLOURS[member->neighborhood % G_N_ELEMENTS(COLOURS)]};
        if (member->is_center) {
            g_ptr_array_add(key_texts, describe_center(row));
            keys[m] = (LcKey){LC_MARK_DOT, styles[m].colour, key_texts->pdata[m]};
        } else if (member->n_neighborhoods > 1) {
            styles[m].colour = LC_WHITE;
            keys[top->n_centers] = (LcKey){LC_MARK_RING, LC_DARK_GREY, "In several"};
        }
    }
    lc_draw_neighborhoods(figure, top, styles, keys, top->n_centers + 1);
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

static GString *to_graphml(const LcPlotRequest *request, GError **error)
{
    g_autoptr(LcTable) rows = lc_scan_rows(request, error);
    g_autoptr(LcNeighborhoods) top = rows ? read_neighborhoods(request, rows, error) : NULL;
    if (!top)
        return NULL;
    g_autoptr(LcTable) nodes = lc_table_new("nodes", NODE_COLUMNS, G_N_ELEMENTS(NODE_COLUMNS));
    for (size_t m = 0; m < top->members->len; m++) {
        const LcMember *member = lc_member(top, m);
        const LcCell *row = lc_table_row(rows, member->gene);
        const LcCell *center = lc_table_row(rows, lc_member(top, member->neighborhood)->gene);
        LcCell cells[G_N_ELEMENTS(NODE_COLUMNS)] = {
            {.text = lc_scan_row_name(row)},
            row[LC_SCAN_GENE],
            {.integer = member->is_center},
            center[LC_SCAN_GENE],
            {.integer = member->n_neighborhoods},
            row[LC_SCAN_CHROM],
            row[LC_SCAN_START],
            row[LC_SCAN_END],
            {.integer = member->gene + 1},
            row[LC_SCAN_LRT],
            row[LC_SCAN_P],
            row[LC_SCAN_Q],
            row[LC_SCAN_SIGNIFICANT],
        };
        if (!lc_table_add(nodes, cells, error))
            return NULL;
    }
    return lc_neighborhoods_graphml(top, nodes, error);
}

const LcPlot lc_scan_network_plot = {
    .name = "network",
    .title = "Top neighborhoods",
    .is_per_trait = true,
    .default_top = 5,
    .draw = draw,
    .to_graphml = to_graphml,
};
