/* The chromosomes of a scan's rows, end to end in their usual order. */
#pragma once

#include "analyses/scan/plot_rows.h"

typedef struct LcGenomeAxis LcGenomeAxis;

/* A gene that has no position takes that of its first variant. `rows` must outlive the axis. */
LcGenomeAxis *lc_genome_axis_new(const LcTableSource *source, const LcTable *rows, GError **error);
void lc_genome_axis_free(LcGenomeAxis *axis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGenomeAxis, lc_genome_axis_free)

/* How many rows have no position even so. */
size_t lc_genome_axis_n_unplaced(const LcGenomeAxis *axis);

LcScale lc_genome_axis_scale(const LcGenomeAxis *axis);

/* A row's place on that scale, or NAN. `is_even` alternates from one chromosome to the next. */
double lc_genome_axis_place(const LcGenomeAxis *axis, size_t row, bool *is_even);

void lc_draw_genome_axis(LcFigure *figure, const LcPanel *panel, const LcGenomeAxis *axis);
