#include "plot/manhattan.h"

#include "plot/genome_axis.h"

#include <math.h>

enum {
    HEIGHT = 270
};

static const double HEADROOM = 0.15; /* for labels */
static const double FOOTROOM = 1.0 / 60;

static void add_captions(LcFigure *figure, const LcDot *dots, size_t n_dots, bool has_significant,
                         size_t top)
{
    if (top > 0)
        lc_figure_caption(figure, "Labels mark the best that are not redundant with a better one.");
    size_t n_unplaced = 0;
    for (size_t i = 0; i < n_dots; i++)
        n_unplaced += !dots[i].chromosome;
    if (n_unplaced > 0)
        lc_figure_caption(figure, "Left out for lack of a position: %s.",
                          lc_whole_text(n_unplaced).text);
    LcKey keys[] = {
        {LC_MARK_DOT, LC_VERMILION, "Significant"},
        {LC_MARK_DASHES, LC_VERMILION, "Largest significant p"},
    };
    lc_figure_legend(figure, keys, has_significant ? G_N_ELEMENTS(keys) : 0);
}

void lc_draw_manhattan(LcFigure *figure, LcDot *dots, size_t n_dots, const char *statistic_title,
                       size_t top)
{
    double highest = fmax(dots[0].score, 2);
    LcScale scores = statistic_title ? (LcScale){LC_SCALE_LINEAR, -FOOTROOM * highest,
                                                 (1 + HEADROOM) * highest, statistic_title}
                                     : lc_log_p_scale(highest, HEADROOM, FOOTROOM, "−log₁₀ p");
    lc_caption_log_p_scale(figure, scores);
    size_t n_significant = lc_count_significant_dots(dots, n_dots);
    add_captions(figure, dots, n_dots, n_significant > 0, top);

    g_autoptr(LcGenomeAxis) axis = lc_genome_axis_new(dots, n_dots);
    LcPanel panel = lc_panel_new(figure, HEIGHT, lc_genome_axis_scale(axis), scores);
    g_autoptr(LcLabels) labels = lc_labels_new(panel.box);
    lc_draw_y_axis(figure, &panel);
    lc_draw_genome_axis(figure, &panel, axis);
    if (n_significant > 0) {
        LcPoint from = lc_panel_point(&panel, panel.x.low, dots[n_significant - 1].score);
        LcPoint to = {panel.box.right, from.y};
        lc_draw_line(figure, from, to, (LcPaint){NULL, LC_VERMILION, 0.8, .is_dashed = true});
        lc_labels_avoid_line(labels, from, to, false);
    }

    for (LcDot *dot = dots; dot < dots + n_dots; dot++) {
        double place = lc_genome_axis_place(axis, dot, &dot->is_pale);
        dot->at = isnan(place) ? (LcPoint){NAN} : lc_panel_point(&panel, place, dot->score);
    }
    lc_draw_test_dots(figure, labels, dots, n_dots);
    lc_label_top_dots(figure, labels, dots, n_dots, top);
}
