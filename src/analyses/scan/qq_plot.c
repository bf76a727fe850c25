/* A scan's p-values against those expected under the null. */
#include "analyses/scan/plot_rows.h"
#include "analyses/scan/plots.h"
#include "plot/qq.h"

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcTable) rows = lc_scan_rows(request, error);
    g_autofree LcDot *dots = rows ? lc_scan_dots(rows, error) : NULL;
    if (!dots)
        return false;
    if (!lc_scan_has_p(rows))
        return lc_figure_notice(figure,
                                "The scan ran without permutations, so it has no p-values.");
    lc_scan_caption_counts(figure, rows);
    if (lc_table_row(rows, rows->n_rows * 9 / 10)[LC_SCAN_LRT].number == 0)
        lc_figure_caption(figure, "A statistic of 0 has p = 1, so the lowest points lie flat.");
    lc_draw_qq(figure, dots, rows->n_rows, request->top);
    return true;
}

const LcPlot lc_scan_qq_plot = {
    .name = "qq",
    .title = "QQ plot",
    .is_per_trait = true,
    .default_top = 5,
    .width = LC_QQ_WIDTH,
    .draw = draw,
};
