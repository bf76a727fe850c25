/* The plots of an enrichment. */
#pragma once

#include "plot/plot.h"

extern const LcPlot lc_enrich_neighborhood_plot, lc_enrich_pathway_plot, lc_enrich_network_plot,
    lc_enrich_manhattan_plot, lc_enrich_qq_plot;
