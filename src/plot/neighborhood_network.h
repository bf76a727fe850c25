/* Drawing neighborhoods as a network. Where they have too many genes for one figure, each shows its
 * first members, which are the nearest and then the best. */
#pragma once

#include "plot/neighborhoods.h"

typedef struct {
    const char *label;
    const char *colour;
} LcNodeStyle;

bool lc_neighborhoods_fit_figure(const LcNeighborhoods *neighborhoods);

/* Adds a caption if not all members are drawn, the legend of `keys`, and the network. `styles` has
 * an entry for each member. There is at least one center. */
void lc_draw_neighborhoods(LcFigure *figure, const LcNeighborhoods *neighborhoods,
                           const LcNodeStyle *styles, const LcKey *keys, size_t n_keys);
