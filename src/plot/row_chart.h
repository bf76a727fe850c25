/* A chart with a named row for each item, one horizontal scale, and columns of numbers beside it.
 */
#pragma once

#include "plot/axes.h"

typedef struct {
    LcPanel panel;
    double row_height;
} LcRowChart;

/* Draws the axis, the `names` and the `headings` below what has been drawn. Both end with NULL. */
LcRowChart lc_row_chart_new(LcFigure *figure, const char *const *names, const char *const *headings,
                            LcScale scale);

/* The point of `value` in the middle of a row. */
LcPoint lc_row_chart_point(const LcRowChart *chart, size_t row, double value);

void lc_row_chart_bar(LcFigure *figure, const LcRowChart *chart, size_t row, double from, double to,
                      LcPaint paint);
void lc_row_chart_cell(LcFigure *figure, const LcRowChart *chart, size_t row, size_t column,
                       const char *text);
