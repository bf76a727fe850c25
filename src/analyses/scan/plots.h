/* The plots of a scan. */
#pragma once

#include "plot/plot.h"

extern const LcPlot lc_scan_manhattan_plot, lc_scan_qq_plot, lc_scan_null_plot,
    lc_scan_network_plot;
