/* Scales, and the panel that two of them span. */
#pragma once

#include "plot/figure.h"

typedef enum {
    LC_SCALE_LINEAR,
    LC_SCALE_LOG,
    LC_SCALE_LOG_FROM_ZERO, /* the logarithm of 1 more than the value */
    LC_SCALE_LOG_FROM_TEN,  /* linear up to 10; each tenfold beyond takes as much room again */
} LcScaleType;

typedef struct {
    LcScaleType type;
    double low, high; /* `low` is the smaller */
    const char *title;
} LcScale;

typedef struct {
    LcBox box;
    LcScale x, y;
} LcPanel;

/* For values of -log10 p up to `highest`, with room above it and below 0, each as a share of
 * the height between the two. Where the highest would flatten all the others, the scale is
 * logarithmic from 10 on. */
LcScale lc_log_p_scale(double highest, double headroom, double footroom, const char *title);

/* Adds a caption if the scale is not evenly spaced. */
void lc_caption_log_p_scale(LcFigure *figure, LcScale scale);

/* A panel across the figure, below what has been drawn, with room for its axes. */
LcPanel lc_panel_new(LcFigure *figure, double height, LcScale x, LcScale y);

/* Values beyond a scale stay at its end. */
double lc_panel_x(const LcPanel *panel, double x);
LcPoint lc_panel_point(const LcPanel *panel, double x, double y);

/* Each draws ticks, faint grid lines and the title, and so comes before the data. */
void lc_draw_x_axis(LcFigure *figure, const LcPanel *panel);
void lc_draw_y_axis(LcFigure *figure, const LcPanel *panel);

/* The parts of an x axis, for one with ticks of its own. */
void lc_draw_x_title(LcFigure *figure, const LcPanel *panel);
void lc_draw_x_tick(LcFigure *figure, const LcPanel *panel, double pixel, const char *text);

/* The room that an x axis takes below its panel. */
#define LC_X_AXIS_HEIGHT 40.0
