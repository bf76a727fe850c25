#include "locinet/null_pool.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"
#include "stats/size_bins.h"
#include "stats/size_trend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A bin's tail is taken to be exponential from this many of its largest null statistics on, or
     * from as many more as it takes to reach so many permutations. Overlapping sets rise together,
     * so the values of one permutation alone would understate the tail's spread. */
    N_TAIL = 30,
    FOLDS_IN_TAIL = 5,
    N_FOLDS = 64,
    NO_FOLD = N_FOLDS,
    MIN_PERMUTATIONS_FOR_FOLDS = 10,
};

/* The scale of the exponential tail of chi-squared with one degree of freedom. It enters the
 * estimate of a bin's scale as one more observation, so that the estimate is positive even if the
 * bin's largest values are equal, or there are none. */
static const double PRIOR_TAIL_SCALE = 2;

static int compare_descending(const void *left, const void *right)
{
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a < b) - (a > b);
}

/* Floats that are not negative sort as their bits do. */
static uint32_t bits_of(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* How many of the `count` (one or more) values in descending order exceed `value`. */
static size_t count_above(const float *sorted, size_t count, float value)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += sorted[low + count / 2 - 1] > value ? count / 2 : 0;
    return low + (sorted[low] > value);
}

static size_t count_rounds(LcNullPool pool)
{
    return 1 + pool.n_permutations + pool.n_later;
}

/* `scores` is laid out like the pool's statistics; larger is more extreme, and 0 is the least. Only
 * the observed scores are sorted: each of the far more numerous null scores is counted at its rank
 * among them. */
static bool count_exceedances(LcNullPool pool, const float *scores, LcExceedances *counts,
                              GError **error)
{
    g_autofree float *sorted = LC_NEW(float, pool.n_sets, error);
    g_autofree uint32_t *at_rank = LC_NEW(uint32_t, pool.n_sets + 1, error);
    g_autofree LcExceedances *by_rank = LC_NEW(LcExceedances, pool.n_sets, error);
    if (!by_rank)
        return false;
    memcpy(sorted, scores, pool.n_sets * sizeof *sorted);
    qsort(sorted, pool.n_sets, sizeof *sorted, compare_descending);
    size_t rank_of_zero = count_above(sorted, pool.n_sets, 0);
    size_t first = pool.n_later > 0 ? 1 + pool.n_permutations : 1;
    for (size_t round = first; round < count_rounds(pool); round++) {
        if (!lc_may_continue(pool.stop, error))
            return false;
        for (size_t i = round * pool.n_sets; i < (round + 1) * pool.n_sets; i++)
            at_rank[scores[i] > 0 ? count_above(sorted, pool.n_sets, scores[i]) : rank_of_zero]++;
        for (size_t rank = 0, at_least = 0; rank < pool.n_sets; at_rank[rank++] = 0) {
            at_least += at_rank[rank];
            by_rank[rank].count += at_least;
            by_rank[rank].squares += (double)at_least * (double)at_least;
        }
    }
    for (size_t set = 0; set < pool.n_sets; set++) {
        LcExceedances found = by_rank[count_above(sorted, pool.n_sets, scores[set])];
        counts[set].count += found.count;
        counts[set].squares += found.squares;
    }
    return true;
}

static void note_peak(LcNullPool pool, size_t index, float value, LcNullPeak *peaks)
{
    size_t round = index / pool.n_sets;
    if (peaks && round > 0 && round <= pool.n_permutations && value > peaks[round - 1].value)
        peaks[round - 1] = (LcNullPeak){value, (uint32_t)(index % pool.n_sets)};
}

bool lc_count_pooled(LcNullPool pool, LcExceedances *counts, LcNullPeak *peaks, GError **error)
{
    for (size_t i = 0; peaks && i < pool.n_sets * count_rounds(pool); i++)
        note_peak(pool, i, pool.statistics[i], peaks);
    return count_exceedances(pool, pool.statistics, counts, error);
}

/* One statistic of a bin.
 *
 * An observed statistic is compared with null statistics that are independent of it. For a null
 * statistic to be treated alike, its own permutation must be left out, because overlapping sets of
 * one permutation are correlated. So the permutations are divided into folds, and a null statistic
 * is compared only with the other folds. */
typedef struct {
    float statistic; /* without the bin's trend */
    uint32_t fold;   /* NO_FOLD outside the reference */
    size_t index;    /* in the pool */
} Entry;

typedef struct {
    Entry *entries; /* the positive statistics, largest first */
    size_t n_entries;
    /* The number of null statistics in each fold, zeros included. It is 0 for NO_FOLD. */
    size_t in_fold[N_FOLDS + 1];
    size_t n_null;
    LcSizeTrend trend;
} Bin;

/* Round 0 is the observed one. With few permutations, leaving out a whole one would lose too much
 * of the pool, so single statistics are divided into folds. */
static uint32_t fold_of(LcNullPool pool, size_t round, size_t index)
{
    if (round == 0 || round > pool.n_permutations)
        return NO_FOLD;
    bool has_enough = pool.n_permutations >= MIN_PERMUTATIONS_FOR_FOLDS;
    return (uint32_t)((has_enough ? round : index) % N_FOLDS);
}

/* The excesses over `threshold` are taken to be exponential, with their mean as the scale. */
typedef struct {
    double threshold, scale;
    double score; /* -log of the probability of reaching the threshold */
} Tail;

/* From the null statistics of other folds than `fold`. The threshold is 0 if they are too few. */
static Tail fit_tail(const Bin *bin, uint32_t fold)
{
    size_t n_top = 0;
    uint64_t folds = 0;
    double sum = 0;
    double threshold = 0;
    for (const Entry *entry = bin->entries; entry < bin->entries + bin->n_entries; entry++) {
        if (entry->fold == fold || entry->fold == NO_FOLD)
            continue;
        folds |= UINT64_C(1) << entry->fold;
        if (n_top >= N_TAIL && __builtin_popcountll(folds) >= FOLDS_IN_TAIL) {
            threshold = entry->statistic;
            break;
        }
        sum += entry->statistic;
        n_top++;
    }
    return (Tail){threshold,
                  (sum - (double)n_top * threshold + PRIOR_TAIL_SCALE) / (double)(n_top + 1),
                  -log(lc_empirical_p(n_top, bin->n_null - bin->in_fold[fold]))};
}

/* A stable counting sort by one byte of the statistic, largest first. */
static void sort_by_byte(const Entry *from, size_t count, int shift, Entry *to)
{
    size_t places[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        places[(uint8_t)(~bits_of(from[i].statistic) >> shift) + 1]++;
    for (size_t byte = 1; byte <= UINT8_MAX; byte++)
        places[byte] += places[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[places[(uint8_t)(~bits_of(from[i].statistic) >> shift)]++] = from[i];
}

/* A radix sort, largest first. */
static bool sort_bin(Bin *bin, const LcStop *stop, GError **error)
{
    g_autofree Entry *spare = LC_NEW(Entry, bin->n_entries, error);
    for (int shift = 0; shift < 32; shift += 16) {
        if (!spare || !lc_may_continue(stop, error))
            return false;
        sort_by_byte(bin->entries, bin->n_entries, shift, spare);
        sort_by_byte(spare, bin->n_entries, shift + 8, bin->entries);
    }
    return true;
}

/* Writes each entry's score: -log of its tail probability among the bin's null statistics of other
 * folds. */
static void score_bin(const Bin *bin, float *scores)
{
    size_t at_least_in_fold[N_FOLDS + 1] = {0};
    size_t at_least = 0;
    Tail tails[N_FOLDS + 1];
    for (uint32_t fold = 0; fold <= N_FOLDS; fold++)
        tails[fold] = fit_tail(bin, fold);
    const Entry *end = bin->entries + bin->n_entries;
    const Entry *counted = bin->entries;
    for (const Entry *entry = bin->entries; entry < end; entry++) {
        for (; counted < end && counted->statistic >= entry->statistic; counted++) {
            at_least_in_fold[counted->fold] += counted->fold != NO_FOLD;
            at_least += counted->fold != NO_FOLD;
        }
        size_t others = at_least - at_least_in_fold[entry->fold];
        size_t n_others = bin->n_null - bin->in_fold[entry->fold];
        Tail tail = tails[entry->fold];
        double excess = entry->statistic - tail.threshold;
        scores[entry->index] = (float)(excess > 0 ? tail.score + excess / tail.scale
                                                  : -log(lc_empirical_p(others, n_others)));
    }
}

/* Equal statistics come from one set that permutations leave as it is, such as a gene without
 * edges. Their scores differ only by the folds, which would let the observed one beat all its
 * copies. */
static void keep_ties(const Bin *bin, float *scores)
{
    const Entry *entries = bin->entries;
    for (size_t first = 0, end = 0; first < bin->n_entries;) {
        float least = INFINITY;
        for (; end < bin->n_entries && entries[end].statistic == entries[first].statistic; end++)
            least = MIN(least, scores[entries[end].index]);
        for (; first < end; first++)
            scores[entries[first].index] = least;
    }
}

/* Sorts the statistics into bins by the size of their sets. Each bin gets a slice of `entries`. */
static bool fill_bins(LcNullPool pool, const LcSizeBins *by_size, Bin *bins, Entry *entries,
                      GError **error)
{
    for (size_t round = 0; round < count_rounds(pool); round++) {
        if (!lc_may_continue(pool.stop, error))
            return false;
        for (size_t i = round * pool.n_sets; i < (round + 1) * pool.n_sets; i++) {
            Bin *bin = &bins[lc_size_bin(by_size, pool.sizes[i])];
            uint32_t fold = fold_of(pool, round, i);
            bin->n_entries += pool.statistics[i] > 0;
            if (fold == NO_FOLD)
                continue;
            bin->in_fold[fold]++;
            bin->n_null++;
            lc_size_trend_add(&bin->trend, pool.sizes[i], pool.statistics[i]);
        }
    }
    for (Bin *bin = bins; bin < bins + by_size->count; bin++) {
        lc_size_trend_fit(&bin->trend);
        bin->entries = entries;
        entries += bin->n_entries;
        bin->n_entries = 0;
    }
    for (size_t round = 0; round < count_rounds(pool); round++) {
        if (!lc_may_continue(pool.stop, error))
            return false;
        for (size_t i = round * pool.n_sets; i < (round + 1) * pool.n_sets; i++) {
            if (!(pool.statistics[i] > 0))
                continue;
            Bin *bin = &bins[lc_size_bin(by_size, pool.sizes[i])];
            bin->entries[bin->n_entries++] =
                (Entry){lc_without_size_trend(&bin->trend, pool.sizes[i], pool.statistics[i]),
                        fold_of(pool, round, i), i};
        }
    }
    return true;
}

bool lc_count_size_matched(LcNullPool pool, LcExceedances *counts, LcNullPeak *peaks,
                           GError **error)
{
    size_t n_all = pool.n_sets * count_rounds(pool);
    size_t n_positive = 0;
    for (size_t i = 0; i < n_all; i++)
        n_positive += pool.statistics[i] > 0;
    g_autoptr(LcSizeBins) by_size =
        lc_size_bins_new(pool.sizes + pool.n_sets, pool.n_sets * pool.n_permutations, error);
    g_autofree Entry *entries = LC_NEW(Entry, n_positive, error);
    g_autofree float *scores = LC_NEW(float, n_all, error);
    if (!scores)
        return false;
    g_autofree Bin *bins = g_new0(Bin, by_size->count);
    if (!fill_bins(pool, by_size, bins, entries, error))
        return false;
    for (Bin *bin = bins; bin < bins + by_size->count; bin++) {
        if (!sort_bin(bin, pool.stop, error))
            return false;
        score_bin(bin, scores);
        keep_ties(bin, scores);
        for (const Entry *entry = bin->entries; entry < bin->entries + bin->n_entries; entry++)
            note_peak(pool, entry->index, sqrtf(entry->statistic) - (float)bin->trend.means[2],
                      peaks);
    }
    return count_exceedances(pool, scores, counts, error);
}

size_t lc_null_pool_work_bytes(size_t n_sets, size_t n_permutations)
{
    return n_sets * (1 + n_permutations) * (sizeof(Entry) + sizeof(float));
}

/* The 75th percentile of the non-negative `values`: the smallest that three quarters of them do not
 * exceed. A radix selection finds it a byte at a time, with no copy to sort. */
static float upper_quartile(const float *values, size_t count)
{
    size_t rank = (3 * count + 3) / 4;
    uint32_t prefix = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        size_t counts[256] = {0};
        for (size_t i = 0; i < count; i++) {
            uint32_t bits = bits_of(values[i]);
            counts[bits >> shift & 0xff] += bits >> shift >> 8 == prefix;
        }
        uint32_t byte = 0;
        for (; rank > counts[byte]; byte++)
            rank -= counts[byte];
        prefix = prefix << 8 | byte;
    }
    float quartile = 0;
    memcpy(&quartile, &prefix, sizeof quartile);
    return quartile;
}

double lc_inflation(LcNullPool pool)
{
    return (double)upper_quartile(pool.statistics, pool.n_sets) /
           upper_quartile(pool.statistics + pool.n_sets, pool.n_sets * pool.n_permutations);
}
