#include "plot/row_chart.h"

#include <math.h>

enum {
    MAX_NAME_WIDTH = 250,
    COLUMN_WIDTH = 52,
    GAP = 8,
    BAR_HEIGHT = 10,
};

static double column_end(const LcRowChart *chart, size_t column)
{
    return chart->panel.box.right + COLUMN_WIDTH * (double)(column + 1);
}

LcPoint lc_row_chart_point(const LcRowChart *chart, size_t row, double value)
{
    return (LcPoint){lc_panel_x(&chart->panel, value),
                     chart->panel.box.top + chart->row_height * ((double)row + 0.5)};
}

LcRowChart lc_row_chart_new(LcFigure *figure, const char *const *names, const char *const *headings,
                            LcScale scale)
{
    size_t n_rows = g_strv_length((char **)names), n_columns = g_strv_length((char **)headings);
    double widest = 0;
    for (size_t row = 0; row < n_rows; row++)
        widest = fmax(widest, lc_text_width(names[row], LC_FONT));
    LcRowChart chart = {.panel.x = scale, .row_height = widest > MAX_NAME_WIDTH ? 27 : 19};
    LcBox *box = &chart.panel.box;
    box->left = LC_FIGURE_MARGIN + fmin(widest, MAX_NAME_WIDTH) + GAP;
    box->right = LC_FIGURE_WIDTH - LC_FIGURE_MARGIN - COLUMN_WIDTH * (double)n_columns;
    box->top = figure->bottom + 22;
    box->bottom = box->top + chart.row_height * (double)n_rows;
    figure->bottom = box->bottom + LC_X_AXIS_HEIGHT;

    lc_draw_x_axis(figure, &chart.panel);
    for (size_t row = 0; row < n_rows; row++)
        lc_draw_text(
            figure, (LcPoint){box->left - GAP, lc_row_chart_point(&chart, row, 0).y}, names[row],
            (LcTextStyle){LC_FONT, LC_ALIGN_RIGHT, .width = MAX_NAME_WIDTH, .max_lines = 2});
    for (size_t column = 0; column < n_columns; column++)
        lc_draw_text(figure, (LcPoint){column_end(&chart, column), box->top - 7}, headings[column],
                     (LcTextStyle){{10, .is_bold = true}, LC_ALIGN_RIGHT});
    return chart;
}

void lc_row_chart_bar(LcFigure *figure, const LcRowChart *chart, size_t row, double from, double to,
                      LcPaint paint)
{
    LcPoint start = lc_row_chart_point(chart, row, from), end = lc_row_chart_point(chart, row, to);
    lc_draw_box(figure,
                (LcBox){start.x, start.y - BAR_HEIGHT / 2.0, end.x, end.y + BAR_HEIGHT / 2.0},
                paint);
}

void lc_row_chart_cell(LcFigure *figure, const LcRowChart *chart, size_t row, size_t column,
                       const char *text)
{
    lc_draw_text(figure, (LcPoint){column_end(chart, column), lc_row_chart_point(chart, row, 0).y},
                 text, (LcTextStyle){LC_SMALL_FONT, LC_ALIGN_RIGHT});
}
