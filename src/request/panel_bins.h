/* Counts of a study's variants, a panel's and their matches, in each megabase of the panel. Two
 * genome builds agree in a few stretches and nowhere else, which a total would hide. */
#pragma once

#include "locinet/error.h"
#include "locinet/genotypes.h"

typedef struct {
    uint32_t n_panel, n_study, n_matched;
} LcBin;

typedef struct LcPanelBins LcPanelBins;

LcPanelBins *lc_panel_bins_new(const LcGenotypes *panel, GError **error);
void lc_panel_bins_free(LcPanelBins *bins);

/* Places that the panel does not reach share one bin, which counts for nothing. */
LcBin *lc_panel_bin_at(LcPanelBins *bins, uint32_t chromosome, int64_t position);

/* Of the variants that could meet, the share in bins where next to none do. Clears the counts of
 * the study. */
double lc_panel_bins_take_barren_share(LcPanelBins *bins);
