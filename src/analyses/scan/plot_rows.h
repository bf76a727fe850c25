/* What the plots of a scan share: one trait's rows. */
#pragma once

#include "plot/dots.h"
#include "plot/plot.h"

#define LC_LRT_TITLE "Likelihood ratio statistic"

/* The columns of lc_scan_rows(). */
enum {
    LC_SCAN_GENE,
    LC_SCAN_SYMBOL,
    LC_SCAN_CHROM,
    LC_SCAN_START,
    LC_SCAN_END,
    LC_SCAN_N_GENES,
    LC_SCAN_N_VARIANTS,
    LC_SCAN_LRT,
    LC_SCAN_P,
    LC_SCAN_Q,
    LC_SCAN_SIGNIFICANT,
    LC_SCAN_REDUNDANT_WITH,
};

/* The trait's rows in rank order: one or more. */
LcTable *lc_scan_rows(const LcPlotRequest *request, GError **error);

/* The gene's symbol, or else its id. */
const char *lc_scan_row_name(const LcCell *row);
bool lc_scan_row_is_significant(const LcCell *row);

bool lc_scan_has_p(const LcTable *rows);
size_t lc_scan_count_significant(const LcTable *rows);

/* A caption that says how many neighborhoods were tested and how many are significant. */
void lc_scan_caption_counts(LcFigure *figure, const LcTable *rows);

/* A dot for each row, which points into `rows`; free the array with g_free(). Only rows that have
 * any signal and are not redundant may get a label. */
LcDot *lc_scan_dots(const LcTable *rows, GError **error);
