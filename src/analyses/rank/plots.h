/* The plots of a ranking. */
#pragma once

#include "plot/plot.h"

extern const LcPlot lc_pathway_plot, lc_tissue_plot, lc_flow_plot;
