/* The tissues whose eQTLs hold more of the query than chance would give them. */
#include "analyses/rank/plots.h"
#include "plot/row_chart.h"

#include <math.h>

enum {
    TISSUE,
    N_QUERY,
    EXPECTED,
    RELEVANCE
};

static const LcColumn COLUMNS[] = {
    [TISSUE] = {"tissue", LC_CELL_TEXT},
    [N_QUERY] = {"n_query", LC_CELL_INTEGER},
    [EXPECTED] = {"expected", LC_CELL_NUMBER},
    [RELEVANCE] = {"relevance", LC_CELL_NUMBER},
};

static void draw_bars(LcFigure *figure, const LcTable *tissues, size_t count)
{
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (size_t t = 0; t < count; t++)
        names[t] = lc_table_row(tissues, t)[TISSUE].text;
    double highest = fmax(lc_table_row(tissues, 0)[RELEVANCE].number, 1);
    LcRowChart chart =
        lc_row_chart_new(figure, names, (const char *[]){"Query", "Expected", NULL},
                         (LcScale){LC_SCALE_LINEAR, 0, 1.03 * highest, "Relevance (−ln p)"});
    for (size_t t = 0; t < count; t++) {
        const LcCell *row = lc_table_row(tissues, t);
        lc_row_chart_bar(figure, &chart, t, 0, row[RELEVANCE].number, (LcPaint){LC_BLUE});
        lc_row_chart_cell(figure, &chart, t, 0, lc_whole_text((size_t)row[N_QUERY].integer).text);
        lc_row_chart_cell(figure, &chart, t, 1, lc_rounded_text(row[EXPECTED].number).text);
    }
}

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcTable) tissues =
        LC_READ_ROWS(request->source, "tissues", COLUMNS, LC_ALL_ROWS, error);
    if (!tissues)
        return false;
    size_t count = MIN(MAX(request->top, 1), tissues->n_rows);
    if (count == 0)
        return lc_figure_notice(figure,
                                "Tissues are weighed only where a ranking uses the eQTLs of "
                                "several, and this one did not.");
    if (count < tissues->n_rows)
        lc_figure_caption(figure, "The %zu most relevant of %zu tissues.", count, tissues->n_rows);
    lc_figure_caption(figure, "Beside each bar are the query's variants among the tissue's eQTLs, "
                              "and the number expected by chance.");
    lc_figure_caption(figure, "The hypergeometric p is not adjusted for the number of tissues.");
    draw_bars(figure, tissues, count);
    return true;
}

const LcPlot lc_tissue_plot = {
    .name = "tissues",
    .title = "Tissue relevance",
    .default_top = 20,
    .draw = draw,
};
