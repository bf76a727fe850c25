/* Where to draw the nodes of a small network. The same network always gets the same layout. */
#pragma once

#include "plot/figure.h"

#include <stdint.h>

typedef struct {
    uint32_t from, to;
} LcNodePair;

/* Fills `places` for `n_nodes` nodes and a GArray of LcNodePair, with room for a label at each
 * node. Connected parts lie side by side in the order of their first nodes, below `top` and between
 * the figure's margins. Returns where they end. Time grows with the cube of a part's nodes. */
double lc_lay_out_network(size_t n_nodes, const GArray *links, double top, LcPoint *places);
