/* Rotation carries a huge locus into some set of every permutation. Those sets then fill the null's
 * tail, and not even the locus's own neighborhood can get a small p. */
#include "analyses/scan/results.h"

#include "locinet/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    TOP_SETS = 20
};

typedef struct {
    float statistic;
    size_t round;
    uint32_t center;
} Peak;

static int compare_peaks(const void *left, const void *right)
{
    const Peak *a = left;
    const Peak *b = right;
    if (a->statistic != b->statistic)
        return a->statistic > b->statistic ? -1 : 1;
    return (a->round > b->round) - (a->round < b->round);
}

/* The highest set of each permutation, highest first. */
static Peak *find_peaks(LcNullPool pool, GError **error)
{
    Peak *peaks = LC_NEW(Peak, pool.n_permutations, error);
    for (size_t round = 1; peaks && round <= pool.n_permutations; round++) {
        const float *statistics = pool.statistics + round * pool.n_sets;
        uint32_t best = 0;
        for (uint32_t set = 1; set < pool.n_sets; set++)
            best = statistics[set] > statistics[best] ? set : best;
        peaks[round - 1] = (Peak){statistics[best], round, best};
    }
    if (peaks)
        qsort(peaks, pool.n_permutations, sizeof *peaks, compare_peaks);
    return peaks;
}

static const LcVariant *variant_in(const LcRounds *rounds, uint32_t slot)
{
    return &rounds->study->inputs.genotypes->variants[rounds->layout->variants[slot]];
}

/* How many of the sets whose bits are in `holders` hold any slot within `reach` of `slot`. */
static uint32_t count_holders(const LcRounds *rounds, const uint32_t *holders, uint32_t slot,
                              uint32_t reach)
{
    uint32_t near = 0;
    for (uint32_t other = slot - MIN(slot, reach);
         other <= slot + reach && other < rounds->layout->n_slots; other++) {
        if (variant_in(rounds, other)->chromosome == variant_in(rounds, slot)->chromosome)
            near |= holders[other];
    }
    return (uint32_t)__builtin_popcount(near);
}

/* Linkage spreads a signal, so sets that hold different variants of it count together. */
static LcLocus find_most_held(const LcRounds *rounds, const uint32_t *holders, uint32_t reach)
{
    uint32_t best = 0;
    uint32_t best_score = 0;
    for (uint32_t slot = 0; slot < rounds->layout->n_slots; slot++) {
        uint32_t score = holders[slot] == 0
                             ? 0
                             : count_holders(rounds, holders, slot, reach) * TOP_SETS +
                                   count_holders(rounds, holders, slot, 0);
        best = score > best_score ? slot : best;
        best_score = MAX(score, best_score);
    }
    uint32_t chromosome = variant_in(rounds, best)->chromosome;
    uint32_t first = best - MIN(best, reach);
    uint32_t last = MIN(best + reach, rounds->layout->n_slots - 1);
    while (variant_in(rounds, first)->chromosome != chromosome)
        first++;
    while (variant_in(rounds, last)->chromosome != chromosome)
        last--;
    const uint32_t *variants = rounds->layout->variants;
    return (LcLocus){variants[best], variants[first], variants[last],
                     count_holders(rounds, holders, best, reach), TOP_SETS};
}

bool lc_find_dominant_locus(const LcRounds *rounds, LcNullPool pool, LcLocus *locus, GError **error)
{
    enum {
        MAX_REACH = 25,
        SLOTS_PER_REACH = 1000
    };
    if (pool.n_permutations < TOP_SETS)
        return true;
    uint32_t n_slots = rounds->layout->n_slots;
    g_autofree Peak *peaks = find_peaks(pool, error);
    g_autoptr(LcRoundSets) sets = lc_round_sets_new(rounds, error);
    g_autofree uint32_t *holders = LC_NEW(uint32_t, n_slots, error);
    if (!holders)
        return false;
    /* Noise has a strongest variant too, but it gives no statistic much above this. */
    if (peaks[TOP_SETS - 1].statistic < 2 * log(n_slots))
        return true;
    uint32_t reach = MIN(MAX_REACH, n_slots / SLOTS_PER_REACH);
    double by_chance = 0;
    for (uint32_t top = 0; top < TOP_SETS; top++) {
        const LcNeighborhood *set = lc_round_set(sets, peaks[top].round, peaks[top].center);
        for (uint32_t at = 0; at < set->n_slots; at++)
            holders[set->slots[at]] |= 1U << top;
        by_chance -= expm1(-(set->n_slots + 2.0 * reach * set->n_genes) / n_slots);
    }
    LcLocus found = find_most_held(rounds, holders, reach);
    if (found.n_holding >= by_chance + 0.75 * (TOP_SETS - by_chance) && by_chance <= TOP_SETS / 2.0)
        *locus = found;
    return true;
}
