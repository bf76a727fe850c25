/* What the plots of an enrichment's sets share: the best rows of one trait and kind. */
#pragma once

#include "plot/plot.h"

/* The columns of lc_enrich_top_sets(). */
enum {
    LC_SET_ID,
    LC_SET_NAME,
    LC_SET_N_GENES,
    LC_SET_N_LOCI,
    LC_SET_P,
    LC_SET_Q,
    LC_SET_SIGNIFICANT,
    LC_SET_TOP_GENES,
    LC_SET_REDUNDANT_WITH,
};

/* The `top` best rows that are not redundant: one or more. With a `figure`, also adds a caption
 * that counts all sets of the `kind`. */
LcTable *lc_enrich_top_sets(const LcPlotRequest *request, const char *kind, LcFigure *figure,
                            GError **error);

/* The center's symbol, or else its id. */
const char *lc_neighborhood_row_name(const LcCell *row);
