/* Puts labels beside their points, never on one another, and on as little else as it can. */
#pragma once

#include "plot/figure.h"

typedef struct LcLabels LcLabels;

/* Labels stay within `bounds`. */
LcLabels *lc_labels_new(LcBox bounds);
void lc_labels_free(LcLabels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcLabels, lc_labels_free)

/* What labels should keep clear of, to be told before the first is placed. */
void lc_labels_avoid_dot(LcLabels *labels, LcPoint center, double radius);
void lc_labels_avoid_line(LcLabels *labels, LcPoint from, LcPoint to, bool is_faint);

/* Draws the label of a dot, with a line to it unless it is the nearest dot. Earlier labels get the
 * better places. Returns false, and draws nothing, where there is no room. */
bool lc_labels_place(LcLabels *labels, LcFigure *figure, LcPoint center, double radius,
                     const char *text, LcFont font);
