/* The plots of a result. They are made from its tables alone, and the same tables always give the
 * same bytes. docs/plots.md describes each. */
#pragma once

#include "plot/figure.h"
#include "result/source.h"

enum {
    LC_MAX_PLOT_TOP = 100
};

typedef struct {
    const LcTableSource *source;
    const char *trait; /* one that the result has; NULL for a result without traits */
    size_t top;        /* how many of the best rows to label, or to show (then 0 counts as 1) */
} LcPlotRequest;

typedef struct {
    const char *name;
    const char *title;
    bool is_per_trait;
    size_t default_top;
    double width;            /* 0 stands for LC_FIGURE_WIDTH */
    const char *needs;       /* optional: a table that it reads, and that not every result has */
    const char *needs_input; /* the input that gives that table; NULL if only old results lack it */

    bool (*draw)(const LcPlotRequest *request, LcFigure *figure, GError **error);
    GString *(*to_graphml)(const LcPlotRequest *request, GError **error); /* optional */
} LcPlot;
