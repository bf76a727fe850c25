#include "analyses/scan/dominant_locus.h"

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

static const LcVariant *variant_in(const LcRounds *rounds, uint32_t variant)
{
    return &rounds->study->map->genotypes->variants[rounds->tested->variants[variant]];
}

/* How many of the top sets hold a variant at most `reach` tested variants away from `variant`. Bit
 * i of `holders[v]` says that top set i holds the tested variant v. */
static uint32_t count_holders(const LcRounds *rounds, const uint32_t *holders, uint32_t variant,
                              uint32_t reach)
{
    uint32_t near = 0;
    for (uint32_t other = variant - MIN(variant, reach);
         other <= variant + reach && other < rounds->tested->n_variants; other++) {
        if (variant_in(rounds, other)->chromosome == variant_in(rounds, variant)->chromosome)
            near |= holders[other];
    }
    return (uint32_t)__builtin_popcount(near);
}

/* LD spreads a signal over nearby variants, so the peak is the variant that most top sets hold or
 * come near. Among equals, it is the one that most of them hold. */
static LcDominantLocus find_most_held(const LcRounds *rounds, const uint32_t *holders,
                                      uint32_t reach)
{
    uint32_t best = 0;
    uint32_t best_score = 0;
    for (uint32_t variant = 0; variant < rounds->tested->n_variants; variant++) {
        uint32_t score = holders[variant] == 0
                             ? 0
                             : count_holders(rounds, holders, variant, reach) * TOP_SETS +
                                   count_holders(rounds, holders, variant, 0);
        best = score > best_score ? variant : best;
        best_score = MAX(score, best_score);
    }
    uint32_t chromosome = variant_in(rounds, best)->chromosome;
    uint32_t first = best - MIN(best, reach);
    uint32_t last = MIN(best + reach, rounds->tested->n_variants - 1);
    while (variant_in(rounds, first)->chromosome != chromosome)
        first++;
    while (variant_in(rounds, last)->chromosome != chromosome)
        last--;
    const uint32_t *variants = rounds->tested->variants;
    return (LcDominantLocus){variants[best], variants[first], variants[last], TOP_SETS,
                             count_holders(rounds, holders, best, reach)};
}

bool lc_find_dominant_locus(const LcRounds *rounds, LcNullPool pool, LcDominantLocus *locus,
                            GError **error)
{
    enum {
        MAX_REACH = 25,
        VARIANTS_PER_REACH = 1000
    };
    if (pool.n_permutations < TOP_SETS)
        return true;
    uint32_t n_variants = rounds->tested->n_variants;
    g_autofree Peak *peaks = find_peaks(pool, error);
    g_autoptr(LcRoundSets) sets = lc_round_sets_new(rounds, error);
    g_autofree uint32_t *holders = LC_NEW(uint32_t, n_variants, error);
    if (!holders)
        return false;
    /* The largest of n chi-squares is about 2 ln n, so lower statistics may be mere noise. */
    if (peaks[TOP_SETS - 1].statistic < 2 * log(n_variants))
        return true;
    uint32_t reach = MIN(MAX_REACH, n_variants / VARIANTS_PER_REACH);
    /* How many top sets would come near a given variant if they were placed at random. */
    double by_chance = 0;
    for (uint32_t top = 0; top < TOP_SETS; top++) {
        const LcNeighborhood *set = lc_round_set(sets, peaks[top].round, peaks[top].center);
        for (uint32_t at = 0; at < set->n_variants; at++)
            holders[set->variants[at]] |= 1U << top;
        by_chance -= expm1(-(set->n_variants + 2.0 * reach * set->n_genes) / n_variants);
    }
    LcDominantLocus found = find_most_held(rounds, holders, reach);
    if (found.n_holding >= by_chance + 0.75 * (TOP_SETS - by_chance) && by_chance <= TOP_SETS / 2.0)
        *locus = found;
    return true;
}
