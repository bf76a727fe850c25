#include "analyses/scan/dominant_locus.h"

#include "locinet/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    TOP_SETS = 20, /* each from another permutation */
    FEWEST_TOP_SETS = 10
};

/* Orders permutations, counted from 0, by their peaks, the highest first. */
static int compare_peaks(const void *left, const void *right, void *data)
{
    const LcNullPeak *peaks = data;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (peaks[a].value != peaks[b].value)
        return peaks[a].value > peaks[b].value ? -1 : 1;
    return (a > b) - (a < b);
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
static uint32_t find_most_held(const LcRounds *rounds, const uint32_t *holders, uint32_t reach)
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
    return best;
}

static LcDominantLocus locus_around(const LcRounds *rounds, uint32_t best, uint32_t reach)
{
    uint32_t chromosome = variant_in(rounds, best)->chromosome;
    uint32_t first = best - MIN(best, reach);
    uint32_t last = MIN(best + reach, rounds->tested->n_variants - 1);
    while (variant_in(rounds, first)->chromosome != chromosome)
        first++;
    while (variant_in(rounds, last)->chromosome != chromosome)
        last--;
    const uint32_t *variants = rounds->tested->variants;
    return (LcDominantLocus){variants[best], variants[first], variants[last]};
}

static void mark_holder(const LcNeighborhood *set, uint32_t top, uint32_t *holders)
{
    for (uint32_t at = 0; at < set->n_variants; at++)
        holders[set->variants[at]] |= 1U << top;
}

bool lc_find_dominant_locus(const LcRounds *rounds, LcNullPool pool, const LcNullPeak *peaks,
                            LcDominantLocus *locus, GError **error)
{
    enum {
        MAX_REACH = 25,
        VARIANTS_PER_REACH = 1000
    };
    uint32_t n_top = (uint32_t)MIN(pool.n_permutations, TOP_SETS);
    if (n_top < FEWEST_TOP_SETS)
        return true;
    uint32_t n_variants = rounds->tested->n_variants;
    uint32_t order[LC_USUAL_PERMUTATIONS];
    for (uint32_t i = 0; i < pool.n_permutations; i++)
        order[i] = i;
    qsort_r(order, pool.n_permutations, sizeof *order, compare_peaks, (void *)peaks);
    g_autoptr(LcRoundSets) sets = lc_round_sets_new(rounds, error);
    g_autofree uint32_t *holders = LC_NEW(uint32_t, n_variants, error);
    /* The same for each top set's place in the next permutation, where it is an ordinary set. */
    g_autofree uint32_t *ordinary = LC_NEW(uint32_t, n_variants, error);
    if (!ordinary)
        return false;
    uint32_t reach = MIN(MAX_REACH, n_variants / VARIANTS_PER_REACH);
    /* How many top sets would come near a given variant if they were placed at random. */
    double by_chance = 0;
    for (uint32_t top = 0; top < n_top; top++) {
        size_t round = 1 + order[top];
        uint32_t center = peaks[order[top]].set;
        /* The largest of n chi-squares is about 2 ln n, so lower statistics may be mere noise. */
        if (pool.statistics[round * pool.n_sets + center] < 2 * log(n_variants))
            return true;
        const LcNeighborhood *set = lc_round_set(sets, round, center);
        mark_holder(set, top, holders);
        by_chance -= expm1(-(set->n_variants + 2.0 * reach * set->n_genes) / n_variants);
        mark_holder(lc_round_set(sets, 1 + round % pool.n_permutations, center), top, ordinary);
    }
    uint32_t best = find_most_held(rounds, holders, reach);
    uint32_t n_holding = count_holders(rounds, holders, best, reach);
    by_chance = fmax(by_chance, count_holders(rounds, ordinary, best, reach));
    if (n_holding < by_chance + 0.75 * (n_top - by_chance) || by_chance > n_top / 2.0)
        return true;
    *locus = locus_around(rounds, best, reach);
    locus->n_sets = n_top;
    locus->n_holding = n_holding;
    return true;
}
