/* What the plots of a ranking share: the rows of its pathways. */
#pragma once

#include "plot/plot.h"

/* The columns of lc_rank_rows(). */
enum {
    LC_RANK_PATHWAY,
    LC_RANK_NAME,
    LC_RANK_N_GENES,
    LC_RANK_N_HIT_GENES,
    LC_RANK_PROBABILITY,
    LC_RANK_Z,
    LC_RANK_P,
    LC_RANK_Q,
    LC_RANK_SIGNIFICANT,
    LC_RANK_REDUNDANT_WITH,
};

/* In rank order. */
LcTable *lc_rank_rows(const LcPlotRequest *request, GError **error);

/* Whichever of the GMT's first two columns is the pathway's name: files have it in either, beside
 * an id or an address. */
const char *lc_rank_row_name(const LcCell *row);
bool lc_rank_row_is_significant(const LcCell *row);

bool lc_rank_has_p(const LcTable *rows);

/* A caption that says how many pathways were ranked and how many are significant. */
void lc_rank_caption_counts(LcFigure *figure, const LcTable *rows);
