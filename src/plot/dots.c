#include "plot/dots.h"

#include <math.h>

enum {
    MANY_DOTS = 2000 /* from which they are smaller */
};

size_t lc_count_significant_dots(const LcDot *dots, size_t n_dots)
{
    size_t count = 0;
    for (size_t i = 0; i < n_dots; i++)
        count += dots[i].is_significant;
    return count;
}

static double dot_radius(size_t n_dots)
{
    return n_dots < MANY_DOTS ? 2.2 : 1.7;
}

void lc_draw_test_dots(LcFigure *figure, LcLabels *labels, const LcDot *dots, size_t n_dots)
{
    g_autoptr(GArray) pale = g_array_new(false, false, sizeof(LcPoint));
    g_autoptr(GArray) plain = g_array_new(false, false, sizeof(LcPoint));
    g_autoptr(GArray) significant = g_array_new(false, false, sizeof(LcPoint));
    double radius = dot_radius(n_dots);
    for (const LcDot *dot = dots; dot < dots + n_dots; dot++) {
        if (isnan(dot->at.x))
            continue;
        GArray *points = dot->is_significant ? significant : dot->is_pale ? pale : plain;
        g_array_append_val(points, dot->at);
        lc_labels_avoid_dot(labels, dot->at, radius);
    }
    lc_draw_dots(figure, pale, radius, LC_SKY);
    lc_draw_dots(figure, plain, radius, LC_BLUE);
    lc_draw_dots(figure, significant, radius + 0.6, LC_VERMILION);
}

void lc_label_top_dots(LcFigure *figure, LcLabels *labels, const LcDot *dots, size_t n_dots,
                       size_t top)
{
    double radius = dot_radius(n_dots) + 1;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (const LcDot *dot = dots; dot < dots + n_dots && chosen->len < top; dot++) {
        if (isnan(dot->at.x) || !dot->label)
            continue;
        g_ptr_array_add(chosen, (LcDot *)dot);
        const char *colour = dot->is_significant ? LC_VERMILION : LC_BLUE;
        lc_draw_circle(figure, dot->at, radius, (LcPaint){colour, LC_INK, 0.8});
        lc_labels_avoid_dot(labels, dot->at, radius + 1);
    }
    for (guint i = 0; i < chosen->len; i++) {
        const LcDot *dot = chosen->pdata[i];
        lc_labels_place(labels, figure, dot->at, radius + 0.5, dot->label, LC_SMALL_FONT);
    }
}
