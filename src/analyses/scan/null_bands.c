/* Percentiles come from a histogram with logarithmic buckets, so that millions of statistics need
 * no copy and no sorting. */
#include "analyses/scan/null_bands.h"

#include <math.h>

enum {
    FEWEST_IN_BAND = 500,
    LOWEST_EXPONENT = -9, /* as frexp() gives it */
    N_DOUBLINGS = 32,
    STEPS = 128, /* buckets in a doubling */
    N_BUCKETS = 1 + N_DOUBLINGS * STEPS,
};

static const unsigned PERCENTS[LC_N_NULL_PERCENTILES] = {50, 75, 95, 99};

static size_t bucket_of(double statistic)
{
    int exponent = 0;
    double fraction = frexp(statistic, &exponent);
    if (!(statistic > 0) || exponent < LOWEST_EXPONENT)
        return 0;
    if (isinf(statistic) || exponent >= LOWEST_EXPONENT + N_DOUBLINGS)
        return N_BUCKETS - 1;
    return 1 + (size_t)(exponent - LOWEST_EXPONENT) * STEPS + (size_t)((2 * fraction - 1) * STEPS);
}

static double middle_of(size_t bucket)
{
    if (bucket == 0)
        return 0;
    int doubling = (int)((bucket - 1) / STEPS);
    return ldexp(1 + ((double)((bucket - 1) % STEPS) + 0.5) / STEPS,
                 doubling + LOWEST_EXPONENT - 1);
}

/* floor(2 log2(variants)), so that each class spans a factor of sqrt(2). */
static size_t class_of(LcSetSize size)
{
    uint64_t square = (uint64_t)size.n_variants * size.n_variants;
    return MIN(g_bit_storage(square), LC_MAX_NULL_BANDS) - 1;
}

/* Merges size classes, from the smallest up, into bands of at least FEWEST_IN_BAND null sets. A
 * smaller remainder joins the last band. Returns the number of bands. */
static size_t join_classes(const LcSetSize *sizes, size_t n_null, size_t *band_of)
{
    size_t in_class[LC_MAX_NULL_BANDS] = {0};
    for (size_t i = 0; i < n_null; i++)
        in_class[class_of(sizes[i])]++;
    size_t band = 0, in_band = 0, n_left = n_null;
    for (size_t c = 0; c < LC_MAX_NULL_BANDS; c++) {
        if (in_band >= FEWEST_IN_BAND && n_left >= FEWEST_IN_BAND) {
            band++;
            in_band = 0;
        }
        band_of[c] = band;
        in_band += in_class[c];
        n_left -= in_class[c];
    }
    return band + 1;
}

static void find_percentiles(const uint64_t *counts, LcNullBand *band)
{
    size_t bucket = 0;
    uint64_t n_within = counts[0];
    for (size_t i = 0; i < LC_N_NULL_PERCENTILES; i++) {
        while (100 * n_within < PERCENTS[i] * band->n_null)
            n_within += counts[++bucket];
        band->percentiles[i] = middle_of(bucket);
    }
}

void lc_null_bands(LcNullPool pool, LcNullBands *bands)
{
    size_t n_null = pool.n_sets * pool.n_permutations;
    *bands = (LcNullBands){0};
    if (n_null == 0)
        return;
    const LcSetSize *sizes = pool.sizes + pool.n_sets;
    size_t band_of[LC_MAX_NULL_BANDS];
    bands->count = join_classes(sizes, n_null, band_of);
    g_autofree uint64_t *counts = g_new0(uint64_t, bands->count * N_BUCKETS);
    for (size_t i = 0; i < n_null; i++) {
        size_t b = band_of[class_of(sizes[i])];
        LcNullBand *band = &bands->bands[b];
        uint32_t size = sizes[i].n_variants;
        band->min_variants = band->n_null++ == 0 ? size : MIN(band->min_variants, size);
        band->max_variants = MAX(band->max_variants, size);
        band->mean_variants += size;
        counts[b * N_BUCKETS + bucket_of(pool.statistics[pool.n_sets + i])]++;
    }
    for (size_t b = 0; b < bands->count; b++) {
        bands->bands[b].mean_variants /= (double)bands->bands[b].n_null;
        find_percentiles(counts + b * N_BUCKETS, &bands->bands[b]);
    }
}
