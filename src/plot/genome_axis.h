/* The chromosomes that some dots lie on, end to end in their usual order. */
#pragma once

#include "plot/axes.h"
#include "plot/dots.h"

typedef struct LcGenomeAxis LcGenomeAxis;

/* At least one of the dots has a chromosome. */
LcGenomeAxis *lc_genome_axis_new(const LcDot *dots, size_t n_dots);
void lc_genome_axis_free(LcGenomeAxis *axis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGenomeAxis, lc_genome_axis_free)

LcScale lc_genome_axis_scale(const LcGenomeAxis *axis);

/* The place on that scale of one of the dots, or NAN if it has no chromosome. `is_even` alternates
 * from one chromosome to the next. */
double lc_genome_axis_place(const LcGenomeAxis *axis, const LcDot *dot, bool *is_even);

void lc_draw_genome_axis(LcFigure *figure, const LcPanel *panel, const LcGenomeAxis *axis);
