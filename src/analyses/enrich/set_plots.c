/* The top neighborhoods and the top pathways, as bars. */
#include "analyses/enrich/plot_rows.h"
#include "analyses/enrich/plots.h"
#include "plot/row_chart.h"

#include <math.h>

enum {
    GENE_LIST_GAP = 6
};

static const double LONGEST_BAR = 0.55; /* of the chart's width; the rest is for the top genes */

static double bar_length(const LcCell *row)
{
    return -log10(row[LC_SET_P].number);
}

static void draw_top_genes(LcFigure *figure, const LcRowChart *chart, size_t r, const LcCell *row)
{
    if (!row[LC_SET_TOP_GENES].text)
        return;
    g_autoptr(GString) genes = g_string_new(row[LC_SET_TOP_GENES].text);
    g_string_replace(genes, ",", ", ", 0);
    LcPoint at = lc_row_chart_point(chart, r, bar_length(row));
    at.x += GENE_LIST_GAP;
    lc_draw_text(
        figure, at, genes->str,
        (LcTextStyle){{9}, .colour = LC_DARK_GREY, .width = chart->panel.box.right - at.x});
}

static void draw_row(LcFigure *figure, const LcRowChart *chart, size_t r, const LcCell *row)
{
    lc_row_chart_bar(figure, chart, r, 0, bar_length(row),
                     (LcPaint){row[LC_SET_SIGNIFICANT].integer == 1 ? LC_VERMILION : LC_BLUE});
    draw_top_genes(figure, chart, r, row);
    lc_row_chart_cell(figure, chart, r, 0, lc_whole_text((size_t)row[LC_SET_N_GENES].integer).text);
    lc_row_chart_cell(figure, chart, r, 1, lc_whole_text((size_t)row[LC_SET_N_LOCI].integer).text);
    lc_row_chart_cell(figure, chart, r, 2, lc_rounded_text(row[LC_SET_Q].number).text);
}

static bool draw(const LcPlotRequest *request, const char *kind,
                 const char *(*name_of)(const LcCell *row), LcFigure *figure, GError **error)
{
    g_autoptr(LcTable) rows = lc_enrich_top_sets(request, kind, figure, error);
    if (!rows)
        return false;
    lc_figure_caption(figure, "The best that are not redundant, each with its strongest genes.");
    const LcCell *first = lc_table_row(rows, 0), *last = lc_table_row(rows, rows->n_rows - 1);
    LcKey keys[] = {
        {LC_MARK_BOX, LC_VERMILION, first[LC_SET_SIGNIFICANT].integer == 1 ? "Significant" : NULL},
        {LC_MARK_BOX, LC_BLUE, last[LC_SET_SIGNIFICANT].integer == 1 ? NULL : "Not significant"},
    };
    lc_figure_legend(figure, keys, G_N_ELEMENTS(keys));

    g_autofree const char **names = g_new0(const char *, rows->n_rows + 1);
    for (size_t r = 0; r < rows->n_rows; r++)
        names[r] = name_of(lc_table_row(rows, r));
    LcScale scale = {LC_SCALE_LINEAR, 0, fmax(bar_length(first), 2) / LONGEST_BAR, "−log₁₀ p"};
    LcRowChart chart =
        lc_row_chart_new(figure, names, (const char *[]){"Genes", "Loci", "q", NULL}, scale);
    for (size_t r = 0; r < rows->n_rows; r++)
        draw_row(figure, &chart, r, lc_table_row(rows, r));
    return true;
}

static bool draw_neighborhoods(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    return draw(request, "neighborhood", lc_neighborhood_row_name, figure, error);
}

static const char *pathway_name(const LcCell *row)
{
    return lc_pathway_label(row[LC_SET_ID].text, row[LC_SET_NAME].text);
}

static bool draw_pathways(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    return draw(request, "pathway", pathway_name, figure, error);
}

const LcPlot lc_enrich_neighborhood_plot = {
    .name = "neighborhoods",
    .title = "Top neighborhoods",
    .is_per_trait = true,
    .default_top = 15,
    .needs = "neighbors",
    .needs_input = "network",
    .draw = draw_neighborhoods,
};

const LcPlot lc_enrich_pathway_plot = {
    .name = "pathways",
    .title = "Top pathways",
    .is_per_trait = true,
    .default_top = 15,
    .needs = "pathways",
    .needs_input = "pathways",
    .draw = draw_pathways,
};
