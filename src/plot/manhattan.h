/* The Manhattan plot: each test's score at its place in the genome. */
#pragma once

#include "plot/dots.h"

#define LC_LOG_P_TITLE "−log₁₀ p"

/* Adds its captions, legend and panel below what has been drawn, and labels the `top` best dots. At
 * least one of the dots has a chromosome. */
void lc_draw_manhattan(LcFigure *figure, LcDot *dots, size_t n_dots, const char *score_title,
                       size_t top);
