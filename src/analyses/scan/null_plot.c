/* The observed statistics by the size of their sets, over percentiles of the null. */
#include "analyses/scan/plot_rows.h"
#include "analyses/scan/plots.h"
#include "plot/axes.h"

#include <math.h>

enum {
    HEIGHT = 340
};

enum {
    FEWEST,
    MOST,
    P75,
    P95,
    P99
};

static const LcColumn COLUMNS[] = {
    [FEWEST] = {"min_variants", LC_CELL_INTEGER}, [MOST] = {"max_variants", LC_CELL_INTEGER},
    [P75] = {"percentile_75", LC_CELL_NUMBER},    [P95] = {"percentile_95", LC_CELL_NUMBER},
    [P99] = {"percentile_99", LC_CELL_NUMBER},
};

/* Lines differ in more than their colour. */
static const struct {
    size_t column;
    LcKey key;
} LINES[] = {
    {P99, {LC_MARK_LINE, LC_INK, "Null: 99th percentile"}},
    {P95, {LC_MARK_DASHES, LC_INK, "95th"}},
    {P75, {LC_MARK_LINE, LC_ORANGE, "75th"}},
};

static LcScale size_scale(const LcTable *rows)
{
    double fewest = INFINITY, most = 0;
    for (size_t r = 0; r < rows->n_rows; r++) {
        double size = fmax((double)lc_table_row(rows, r)[LC_SCAN_N_VARIANTS].integer, 1);
        fewest = fmin(fewest, size);
        most = fmax(most, size);
    }
    double margin = most < 3 * fewest ? 2 : 1.15;
    return (LcScale){LC_SCALE_LOG, fewest / margin, most * margin,
                     "Variants in the set (log scale)"};
}

static double largest(const LcTable *rows, size_t column, double least)
{
    for (size_t r = 0; r < rows->n_rows; r++)
        least = fmax(least, lc_table_row(rows, r)[column].number);
    return least;
}

static LcScale statistic_scale(const LcTable *rows, const LcTable *bands)
{
    double highest = largest(rows, LC_SCAN_LRT, largest(bands, P99, 2));
    return (LcScale){LC_SCALE_LOG_FROM_ZERO, -0.05, pow(1 + highest, 1.1) - 1,
                     LC_LRT_TITLE " (log scale)"};
}

/* A step for each band, since a percentile says nothing of the sizes within one. */
static GString *trace_percentile(LcLabels *labels, const LcPanel *panel, const LcTable *bands,
                                 size_t column)
{
    GString *path = g_string_new(NULL);
    for (size_t b = 0; b < bands->n_rows; b++) {
        const LcCell *band = lc_table_row(bands, b);
        LcPoint from =
            lc_panel_point(panel, (double)band[FEWEST].integer - 0.5, band[column].number);
        LcPoint to = lc_panel_point(panel, (double)band[MOST].integer + 0.5, band[column].number);
        lc_path_line(path, from);
        lc_path_line(path, to);
        lc_labels_avoid_line(labels, from, to, false);
    }
    return path;
}

static void add_captions(LcFigure *figure, const LcTable *rows, bool has_null)
{
    lc_scan_caption_counts(figure, rows);
    LcKey keys[2 + G_N_ELEMENTS(LINES)] = {
        {LC_MARK_DOT, LC_SKY, "Observed"},
        {LC_MARK_DOT, LC_VERMILION, lc_scan_count_significant(rows) > 0 ? "Significant" : NULL},
    };
    for (size_t i = 0; has_null && i < G_N_ELEMENTS(LINES); i++)
        keys[2 + i] = LINES[i].key;
    lc_figure_legend(figure, keys, G_N_ELEMENTS(keys));
}

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcTable) rows = lc_scan_rows(request, error);
    g_autoptr(LcTable) bands = rows ? LC_READ_ROWS(request->source, "null_by_size", COLUMNS,
                                                   LC_WHERE({"trait", request->trait}), error)
                                    : NULL;
    g_autofree LcDot *dots = bands ? lc_scan_dots(rows, error) : NULL;
    if (!dots)
        return false;
    add_captions(figure, rows, bands->n_rows > 0);
    LcPanel panel = lc_panel_new(figure, HEIGHT, size_scale(rows), statistic_scale(rows, bands));
    lc_draw_x_axis(figure, &panel);
    lc_draw_y_axis(figure, &panel);
    for (size_t r = 0; r < rows->n_rows; r++) {
        const LcCell *row = lc_table_row(rows, r);
        double size = (double)row[LC_SCAN_N_VARIANTS].integer;
        dots[r].at = lc_panel_point(&panel, size, row[LC_SCAN_LRT].number);
        dots[r].is_pale = true;
    }
    g_autoptr(LcLabels) labels = lc_labels_new(panel.box);
    lc_draw_test_dots(figure, labels, dots, rows->n_rows);
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        g_autoptr(GString) path = trace_percentile(labels, &panel, bands, LINES[i].column);
        lc_draw_path(figure, path,
                     (LcPaint){NULL, LINES[i].key.colour, 1.3,
                               .is_dashed = LINES[i].key.mark == LC_MARK_DASHES});
    }
    lc_label_top_dots(figure, labels, dots, rows->n_rows, request->top);
    return true;
}

const LcPlot lc_scan_null_plot = {
    .name = "null",
    .title = "Observed and null statistics by set size",
    .is_per_trait = true,
    .default_top = 10,
    .needs = "null_by_size",
    .draw = draw,
};
