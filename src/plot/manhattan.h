/* The Manhattan plot: each test's score at its place in the genome. */
#pragma once

#include "plot/dots.h"

/* Adds its captions, legend and panel below what has been drawn, and labels the `top` best dots. At
 * least one of the dots has a chromosome. The scores are -log10 p, unless they are of a statistic
 * with this `statistic_title`. */
void lc_draw_manhattan(LcFigure *figure, LcDot *dots, size_t n_dots, const char *statistic_title,
                       size_t top);
