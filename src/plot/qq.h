/* The QQ plot: p-values against those expected under the null. */
#pragma once

#include "plot/dots.h"

/* The width of figure that suits it: 140 mm. */
#define LC_QQ_WIDTH 530.0

/* Adds its legend and panel below what has been drawn, and labels the `top` best dots. There is at
 * least one dot, and each one's score is -log10 p. */
void lc_draw_qq(LcFigure *figure, LcDot *dots, size_t n_dots, size_t top);
