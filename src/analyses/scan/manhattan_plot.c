/* Each neighborhood's evidence, at its center's place in the genome. */
#include "analyses/scan/genome_axis.h"
#include "locinet/memory.h"

#include <math.h>

enum {
    HEIGHT = 270
};

static const double HEADROOM = 1.15; /* for labels */

static double height_of(const LcCell *row)
{
    return isnan(row[LC_SCAN_P].number) ? row[LC_SCAN_LRT].number : -log10(row[LC_SCAN_P].number);
}

static LcScale height_scale(const LcTable *rows)
{
    double highest = fmax(height_of(lc_table_row(rows, 0)), 2);
    return (LcScale){LC_SCALE_LINEAR, -highest / 60, HEADROOM * highest,
                     lc_scan_has_p(rows) ? "−log₁₀ p" : LC_LRT_TITLE};
}

static void draw_threshold(LcFigure *figure, LcLabels *labels, const LcPanel *panel,
                           const LcTable *rows, size_t n_significant)
{
    double last = height_of(lc_table_row(rows, n_significant - 1));
    LcPoint from = lc_panel_point(panel, panel->x.low, last);
    LcPoint to = {panel->box.right, from.y};
    lc_draw_line(figure, from, to, (LcPaint){NULL, LC_VERMILION, 0.8, .is_dashed = true});
    lc_labels_avoid_line(labels, from, to, false);
}

static void explain(LcFigure *figure, const LcTable *rows, size_t n_unplaced, size_t n_significant,
                    size_t top)
{
    lc_scan_caption_counts(figure, rows);
    if (top > 0)
        lc_figure_caption(figure, "Labels mark the best that are not redundant with a better one.");
    if (n_unplaced > 0)
        lc_figure_caption(figure, "Left out for lack of a position: %s.",
                          lc_whole_text(n_unplaced).text);
    LcKey keys[] = {
        {LC_MARK_DOT, LC_VERMILION, "Significant"},
        {LC_MARK_DASHES, LC_VERMILION, "Largest significant p"},
    };
    lc_figure_legend(figure, keys, n_significant > 0 ? G_N_ELEMENTS(keys) : 0);
}

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcTable) rows = lc_scan_rows(request, error);
    g_autoptr(LcGenomeAxis) axis = rows ? lc_genome_axis_new(request->source, rows, error) : NULL;
    g_autofree LcScanDot *dots = axis ? LC_NEW(LcScanDot, rows->n_rows, error) : NULL;
    if (!dots)
        return false;
    if (lc_genome_axis_n_unplaced(axis) == rows->n_rows)
        return lc_figure_notice(figure, "Neither the genes nor their variants have positions.");
    size_t n_significant = lc_scan_count_significant(rows);
    explain(figure, rows, lc_genome_axis_n_unplaced(axis), n_significant, request->top);

    LcPanel panel = lc_panel_new(figure, HEIGHT, lc_genome_axis_scale(axis), height_scale(rows));
    g_autoptr(LcLabels) labels = lc_labels_new(panel.box);
    lc_draw_y_axis(figure, &panel);
    lc_draw_genome_axis(figure, &panel, axis);
    if (n_significant > 0)
        draw_threshold(figure, labels, &panel, rows, n_significant);
    for (size_t r = 0; r < rows->n_rows; r++) {
        double place = lc_genome_axis_place(axis, r, &dots[r].is_pale);
        dots[r].at = isnan(place) ? (LcPoint){NAN}
                                  : lc_panel_point(&panel, place, height_of(lc_table_row(rows, r)));
    }
    lc_draw_scan_dots(figure, labels, rows, dots);
    lc_label_scan_dots(figure, labels, rows, dots, request->top);
    return true;
}

const LcPlot lc_manhattan_plot = {
    .name = "manhattan",
    .title = "Manhattan plot",
    .is_per_trait = true,
    .default_top = 10,
    .draw = draw,
};
