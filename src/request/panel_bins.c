#include "request/panel_bins.h"

#include "locinet/memory.h"

enum {
    BIN_BITS = 20,
    MAX_BINS_IN_CHROMOSOME = 4096,
    FEWEST_IN_BIN = 50,        /* variants that could meet, for a bin to be judged */
    MISSES_IN_BARREN_BIN = 20, /* for each match */
};

struct LcPanelBins {
    uint32_t n_chromosomes;
    size_t *first; /* for each chromosome and after the last, an index into `bins` */
    LcBin *bins;
    LcBin beyond;
};

static size_t bin_within_chromosome(int64_t position)
{
    return (size_t)CLAMP(position / (1 << BIN_BITS), 0, MAX_BINS_IN_CHROMOSOME - 1);
}

LcPanelBins *lc_panel_bins_new(const LcGenotypes *panel, GError **error)
{
    const LcVariant *end = panel->variants + panel->n_variants;
    uint32_t n_chromosomes = lc_names_count(panel->chromosomes);
    g_autofree size_t *first = g_new0(size_t, n_chromosomes + 1);
    for (const LcVariant *variant = panel->variants; variant < end; variant++)
        if (variant->chromosome != LC_NONE)
            first[variant->chromosome + 1] =
                MAX(first[variant->chromosome + 1], bin_within_chromosome(variant->position) + 1);
    for (uint32_t i = 0; i < n_chromosomes; i++)
        first[i + 1] += first[i];
    LcBin *all = LC_NEW(LcBin, first[n_chromosomes], error);
    if (!all)
        return NULL;
    LcPanelBins *bins = g_new(LcPanelBins, 1);
    *bins = (LcPanelBins){n_chromosomes, g_steal_pointer(&first), all};
    for (const LcVariant *variant = panel->variants; variant < end; variant++)
        lc_panel_bin_at(bins, variant->chromosome, variant->position)->n_panel++;
    return bins;
}

void lc_panel_bins_free(LcPanelBins *bins)
{
    if (!bins)
        return;
    g_free(bins->first);
    g_free(bins->bins);
    g_free(bins);
}

LcBin *lc_panel_bin_at(LcPanelBins *bins, uint32_t chromosome, int64_t position)
{
    if (chromosome == LC_NONE || position <= 0)
        return &bins->beyond;
    size_t index = bins->first[chromosome] + bin_within_chromosome(position);
    return index < bins->first[chromosome + 1] ? &bins->bins[index] : &bins->beyond;
}

double lc_panel_bins_take_barren_share(LcPanelBins *bins)
{
    uint64_t n_barren = 0, n_all = 0;
    for (LcBin *bin = bins->bins; bin < bins->bins + bins->first[bins->n_chromosomes]; bin++) {
        uint32_t n_offered = MIN(bin->n_panel, bin->n_study);
        n_all += n_offered;
        if (n_offered >= FEWEST_IN_BIN && bin->n_matched < n_offered / MISSES_IN_BARREN_BIN)
            n_barren += n_offered;
        bin->n_study = bin->n_matched = 0;
    }
    return (double)n_barren / (double)MAX(n_all, 1);
}
