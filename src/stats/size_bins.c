#include "stats/size_bins.h"

#include "locinet/memory.h"

enum {
    MIN_CLASS = 600, /* the fewest null sets in a class */
    CLASS_WIDTH = 2, /* a class spans at least this factor in the number of variants */
    /* Effective sizes are rounded down to steps of 1 / STEPS_PER_UNIT. */
    STEPS_PER_UNIT = 40,
    N_STEPS = LC_MAX_EFFECTIVE_SIZE * STEPS_PER_UNIT,
};

/* How many null sets a bin should hold. Small bins match sizes closely, but large ones estimate the
 * far tail better, and the p-value of a single strong set depends on that. */
static size_t wanted_in_bin(size_t n_sizes)
{
    enum {
        SMALLEST = 200,
        USUAL = 1500,
        FEWEST_BINS = 25,
        MOST_BINS = 400
    };
    return CLAMP(n_sizes / FEWEST_BINS, SMALLEST, MAX(USUAL, n_sizes / MOST_BINS));
}

void lc_size_bins_free(LcSizeBins *bins)
{
    if (!bins)
        return;
    g_free(bins->class_of);
    g_free(bins->bin_of);
    g_free(bins);
}

static size_t cell_of(const LcSizeBins *bins, LcSetSize size)
{
    size_t step = size.effective_size > 0 ? (size_t)(size.effective_size * STEPS_PER_UNIT) : 0;
    return (size_t)bins->class_of[MIN(size.n_variants, bins->max_variants)] * N_STEPS +
           MIN(step, N_STEPS - 1);
}

size_t lc_size_bin(const LcSizeBins *bins, LcSetSize size)
{
    return bins->bin_of[cell_of(bins, size)];
}

/* Fills `class_of`, and returns the number of classes. counts[k] is the number of null sets with k
 * variants, and `n_left` their total. Classes and bins are cut from the largest sets down, since
 * those are the fewest and differ most. */
static size_t cut_classes(LcSizeBins *bins, const size_t *counts, size_t n_left)
{
    uint32_t current = 0;
    size_t in_class = 0;
    size_t largest = 0;
    for (size_t n_variants = bins->max_variants; n_variants > 0; n_variants--) {
        if (in_class >= MIN_CLASS && n_left >= MIN_CLASS && n_variants * CLASS_WIDTH < largest) {
            current++;
            in_class = 0;
        }
        largest = in_class == 0 ? n_variants : largest;
        in_class += counts[n_variants];
        n_left -= counts[n_variants];
        bins->class_of[n_variants] = current;
    }
    return (size_t)current + 1;
}

/* Cuts one class into bins of at least `wanted` sets. steps[s] comes in as the number of sets at
 * step s of effective size, and goes out as that step's bin. */
static void cut_bins(LcSizeBins *bins, size_t *steps, size_t wanted)
{
    size_t n_left = 0;
    for (size_t step = 0; step < N_STEPS; step++)
        n_left += steps[step];
    size_t in_bin = 0;
    for (size_t step = N_STEPS; step-- > 0;) {
        if (in_bin >= wanted && n_left >= wanted) {
            bins->count++;
            in_bin = 0;
        }
        in_bin += steps[step];
        n_left -= steps[step];
        steps[step] = bins->count;
    }
    bins->count++;
}

LcSizeBins *lc_size_bins_new(const LcSetSize *sizes, size_t n_sizes, GError **error)
{
    g_autoptr(LcSizeBins) bins = g_new0(LcSizeBins, 1);
    for (size_t i = 0; i < n_sizes; i++)
        bins->max_variants = MAX(bins->max_variants, sizes[i].n_variants);
    g_autofree size_t *counts = LC_NEW(size_t, (size_t)bins->max_variants + 1, error);
    bins->class_of = LC_NEW(uint32_t, (size_t)bins->max_variants + 1, error);
    if (!bins->class_of)
        return NULL;
    for (size_t i = 0; i < n_sizes; i++)
        counts[sizes[i].n_variants]++;
    size_t n_classes = cut_classes(bins, counts, n_sizes);
    bins->bin_of = g_new0(size_t, n_classes * N_STEPS);
    for (size_t i = 0; i < n_sizes; i++)
        bins->bin_of[cell_of(bins, sizes[i])]++;
    for (size_t c = 0; c < n_classes; c++)
        cut_bins(bins, bins->bin_of + c * N_STEPS, wanted_in_bin(n_sizes));
    return g_steal_pointer(&bins);
}
