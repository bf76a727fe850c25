/* The top pathways, each against what the random sets gave it. */
#include "analyses/rank/plot_rows.h"
#include "analyses/rank/plots.h"
#include "plot/row_chart.h"

#include <math.h>

enum {
    MEAN,
    SD,
    P5,
    P25,
    P50,
    P75,
    P95,
    P99
};

static const LcColumn NULL_COLUMNS[] = {
    [MEAN] = {"mean", LC_CELL_NUMBER},         [SD] = {"sd", LC_CELL_NUMBER},
    [P5] = {"percentile_5", LC_CELL_NUMBER},   [P25] = {"percentile_25", LC_CELL_NUMBER},
    [P50] = {"percentile_50", LC_CELL_NUMBER}, [P75] = {"percentile_75", LC_CELL_NUMBER},
    [P95] = {"percentile_95", LC_CELL_NUMBER}, [P99] = {"percentile_99", LC_CELL_NUMBER},
};

#define BOX_COLOUR "#c4c4c4"

/* Pathways of all sizes share one scale: that of the column z. */
static double z_of(const LcCell *null, size_t column)
{
    return (null[column].number - null[MEAN].number) / null[SD].number;
}

static LcScale z_scale(const LcTable *rows, const LcTable *nulls, size_t count)
{
    double low = -1, high = 2;
    for (size_t r = 0; r < count; r++) {
        double z = lc_table_row(rows, r)[LC_RANK_Z].number;
        low = fmin(low, fmin(z, z_of(lc_table_row(nulls, r), P5)));
        high = fmax(high, fmax(z, z_of(lc_table_row(nulls, r), P99)));
    }
    double margin = (high - low) / 25;
    return (LcScale){LC_SCALE_LINEAR, low - margin, high + margin,
                     "Standard deviations above random sets (z)"};
}

static void draw_null(LcFigure *figure, const LcRowChart *chart, size_t r, const LcCell *null)
{
    LcPaint line = {.stroke = LC_DARK_GREY};
    lc_draw_line(figure, lc_row_chart_point(chart, r, z_of(null, P5)),
                 lc_row_chart_point(chart, r, z_of(null, P95)), line);
    lc_row_chart_bar(figure, chart, r, z_of(null, P25), z_of(null, P75), (LcPaint){BOX_COLOUR});
    LcPoint median = lc_row_chart_point(chart, r, z_of(null, P50));
    lc_draw_line(figure, (LcPoint){median.x, median.y - 5}, (LcPoint){median.x, median.y + 5},
                 line);
    lc_draw_circle(figure, lc_row_chart_point(chart, r, z_of(null, P99)), 2.2,
                   (LcPaint){LC_WHITE, LC_DARK_GREY});
}

static void draw_test(LcFigure *figure, const LcRowChart *chart, size_t r, const LcCell *row,
                      const LcCell *null)
{
    lc_row_chart_cell(figure, chart, r, 1, lc_rounded_text(row[LC_RANK_P].number).text);
    lc_row_chart_cell(figure, chart, r, 2, lc_rounded_text(row[LC_RANK_Q].number).text);
    if (isnan(row[LC_RANK_Z].number)) {
        lc_draw_text(figure, lc_row_chart_point(chart, r, 0), "The random sets do not vary",
                     (LcTextStyle){LC_SMALL_FONT, .colour = LC_DARK_GREY});
        return;
    }
    draw_null(figure, chart, r, null);
    lc_draw_circle(figure, lc_row_chart_point(chart, r, row[LC_RANK_Z].number), 4,
                   (LcPaint){lc_rank_row_is_significant(row) ? LC_VERMILION : LC_BLUE});
}

static LcRowChart start_chart(LcFigure *figure, const LcTable *rows, size_t count, LcScale scale)
{
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (size_t r = 0; r < count; r++)
        names[r] = lc_rank_row_name(lc_table_row(rows, r));
    const char *headings[] = {"Genes hit", lc_rank_has_p(rows) ? "p" : NULL, "q", NULL};
    LcRowChart chart = lc_row_chart_new(figure, names, headings, scale);
    for (size_t r = 0; r < count; r++) {
        const LcCell *row = lc_table_row(rows, r);
        g_autofree char *hits = g_strdup_printf("%d/%d", (int)row[LC_RANK_N_HIT_GENES].integer,
                                                (int)row[LC_RANK_N_GENES].integer);
        lc_row_chart_cell(figure, &chart, r, 0, hits);
    }
    return chart;
}

static void draw_tests(LcFigure *figure, const LcTable *rows, const LcTable *nulls, size_t count)
{
    LcKey keys[] = {
        {LC_MARK_DOT, LC_VERMILION},
        {LC_MARK_DOT, LC_BLUE},
        {LC_MARK_BOX, BOX_COLOUR, "Random sets: middle half"},
        {LC_MARK_LINE, LC_DARK_GREY, "5th to 95th percentile"},
        {LC_MARK_RING, LC_DARK_GREY, "99th"},
    };
    if (lc_rank_row_is_significant(lc_table_row(rows, 0)))
        keys[0].text = "Query: significant";
    if (!lc_rank_row_is_significant(lc_table_row(rows, count - 1)))
        keys[1].text = keys[0].text ? "Not significant" : "Query";
    lc_figure_legend(figure, keys, G_N_ELEMENTS(keys));
    LcRowChart chart = start_chart(figure, rows, count, z_scale(rows, nulls, count));
    for (size_t r = 0; r < count; r++)
        draw_test(figure, &chart, r, lc_table_row(rows, r), lc_table_row(nulls, r));
}

static void draw_probabilities(LcFigure *figure, const LcTable *rows, size_t count)
{
    lc_figure_caption(figure, "A pathway's probability grows with its size.");
    double highest = fmax(lc_table_row(rows, 0)[LC_RANK_PROBABILITY].number, 1e-9);
    LcRowChart chart =
        start_chart(figure, rows, count, (LcScale){LC_SCALE_LINEAR, 0, highest, "Probability"});
    for (size_t r = 0; r < count; r++)
        lc_row_chart_bar(figure, &chart, r, 0, lc_table_row(rows, r)[LC_RANK_PROBABILITY].number,
                         (LcPaint){LC_BLUE});
}

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcTable) rows = lc_rank_rows(request, error);
    /* It has the top pathways in rank order. */
    g_autoptr(LcTable) nulls =
        rows ? LC_READ_ROWS(request->source, "pathway_nulls", NULL_COLUMNS, LC_ALL_ROWS, error)
             : NULL;
    if (!nulls)
        return false;
    size_t count = MIN(MAX(request->top, 1), lc_rank_has_p(rows) ? nulls->n_rows : rows->n_rows);
    if (count == 0)
        return lc_figure_notice(figure, "No pathway was ranked.");
    lc_rank_caption_counts(figure, rows);
    if (lc_rank_has_p(rows))
        draw_tests(figure, rows, nulls, count);
    else
        draw_probabilities(figure, rows, count);
    return true;
}

const LcPlot lc_pathway_plot = {
    .name = "pathways",
    .title = "Top pathways",
    .default_top = 20,
    .needs = "pathway_nulls",
    .draw = draw,
};
