/* The tests of one trait as dots, of which the best get labels. Manhattan and QQ plots are made of
 * them. An array of dots is always in rank order, with the best first. */
#pragma once

#include "plot/labels.h"

typedef struct {
    /* What the analysis says of a test. */
    const char *label; /* NULL where it never gets one, as for a redundant hit */
    double score;      /* -log10 p, or a statistic where there is no p */
    bool is_significant;
    const char *chromosome; /* NULL where it has no place in the genome */
    double position;        /* in bases */

    /* What the plot decides. */
    LcPoint at; /* `x` is NAN for a dot that is not drawn */
    bool is_pale;
} LcDot;

size_t lc_count_significant_dots(const LcDot *dots, size_t n_dots);

/* Draws the dots, and tells `labels` to keep clear of them. */
void lc_draw_test_dots(LcFigure *figure, LcLabels *labels, const LcDot *dots, size_t n_dots);

/* Outlines and labels the first `top` of the dots that have a label. */
void lc_label_top_dots(LcFigure *figure, LcLabels *labels, const LcDot *dots, size_t n_dots,
                       size_t top);
