#include "analyses/scan/rounds.h"

#include "analyses/scan/stopping.h"
#include "locinet/memory.h"
#include "model/kinship.h"

#include <math.h>

void lc_rounds_free(LcRounds *rounds)
{
    if (!rounds)
        return;
    lc_tested_genes_free(rounds->tested);
    lc_gene_swaps_free(rounds->swaps);
    g_free(rounds->shifts);
    g_free(rounds->n_genes);
    g_free(rounds->n_variants);
    g_free(rounds->n_null_variants);
    g_free(rounds);
}

static bool draw_shifts(LcRounds *rounds, GError **error)
{
    uint32_t n_variants = rounds->tested->n_variants;
    rounds->n_permutations = MIN(rounds->n_permutations, n_variants - 1);
    rounds->shifts = LC_NEW(uint32_t, n_variants, error);
    if (!rounds->shifts)
        return false;
    for (uint32_t shift = 0; shift < n_variants; shift++)
        rounds->shifts[shift] = shift;
    LcRandom random = lc_random_new(rounds->study->options.seed, "shifts", 0);
    lc_random_shuffle(&random, rounds->shifts + 1, n_variants - 1, rounds->n_permutations);
    return true;
}

static size_t most_in_waves(const LcRounds *rounds)
{
    double needed = lc_permutations_for_lone_hit(rounds->study->n_traits, rounds->tested->n_genes,
                                                 rounds->options.fdr, rounds->options.trait_fdr);
    return isinf(needed) ? LC_USUAL_PERMUTATIONS
                         : (size_t)CLAMP(needed, LC_USUAL_PERMUTATIONS, LC_MAX_PERMUTATIONS);
}

/* Strong genes give a competitive null a tail that a small pool fits badly, and a true hit then
 * gets a p that more permutations would lower by far. */
static size_t first_competitive_wave(size_t n_sets)
{
    enum {
        FEWEST_PERMUTATIONS = 10,
        FEWEST_NULL_VALUES = 20000
    };
    size_t end = FEWEST_PERMUTATIONS;
    while (end * n_sets < FEWEST_NULL_VALUES)
        end *= 2;
    return end;
}

/* Under the self-contained null each wave builds all kernels again, so its waves are longer. With
 * whitening, the kernels take far longer than the usual permutations. */
size_t lc_wave_end(const LcRounds *rounds, size_t n_done)
{
    size_t end = n_done + LC_USUAL_PERMUTATIONS;
    if (rounds->options.has_waves && n_done < LC_USUAL_PERMUTATIONS) {
        if (rounds->is_competitive)
            end = MAX(first_competitive_wave(rounds->tested->n_genes), 2 * n_done);
        else if (!lc_is_whitened(rounds->study, rounds->group))
            end = MAX(30, 4 * n_done);
        end = MIN(end, LC_USUAL_PERMUTATIONS);
    }
    return MIN(end, rounds->n_permutations);
}

static bool prepare_permutations(LcRounds *rounds, GError **error)
{
    if (rounds->options.has_waves)
        rounds->n_permutations = most_in_waves(rounds);
    if (rounds->options.null_model != LC_NULL_SIZE_MATCHED || !rounds->study->network)
        return !rounds->is_competitive || draw_shifts(rounds, error);
    rounds->swaps = lc_gene_swaps_new(rounds->study, rounds->tested, error);
    return rounds->swaps != NULL;
}

static bool measure_sets(LcRounds *rounds, GError **error)
{
    uint32_t n_sets = rounds->tested->n_genes;
    g_autoptr(LcRoundSets) sets = lc_round_sets_new(rounds, error);
    rounds->n_genes = LC_NEW(uint32_t, n_sets, error);
    rounds->n_variants = LC_NEW(uint32_t, n_sets, error);
    rounds->n_null_variants = LC_NEW(uint32_t, n_sets, error);
    if (!rounds->n_null_variants)
        return false;
    bool sets_move = rounds->is_competitive && rounds->n_permutations > 0;
    for (uint32_t center = 0; center < n_sets; center++) {
        if (!lc_may_continue(rounds->study->stop, error))
            return false;
        const LcNeighborhood *observed = lc_round_set(sets, 0, center);
        rounds->n_genes[center] = observed->n_genes;
        rounds->n_variants[center] = observed->n_variants;
        rounds->gathering_seconds += observed->seconds;
        rounds->n_null_variants[center] =
            (sets_move ? lc_round_set(sets, 1, center) : observed)->n_variants;
    }
    return true;
}

LcRounds *lc_rounds_new(const LcStudy *study, const LcSampleGroup *group, LcScanOptions options,
                        GError **error)
{
    g_autoptr(LcRounds) rounds = g_new(LcRounds, 1);
    *rounds = (LcRounds){
        .study = study,
        .group = group,
        .options = options,
        .tested = lc_tested_genes_new(study, group, NULL, error),
        .n_permutations = options.permutations,
        .is_competitive = options.null_model != LC_NULL_SELF_CONTAINED,
    };
    if (!rounds->tested || !prepare_permutations(rounds, error) || !measure_sets(rounds, error))
        return NULL;
    return g_steal_pointer(&rounds);
}

LcRoundSets *lc_round_sets_new(const LcRounds *rounds, GError **error)
{
    g_autoptr(LcRoundSets) sets = g_new0(LcRoundSets, 1);
    sets->rounds = rounds;
    sets->neighborhood = lc_neighborhood_new(rounds->tested, error);
    if (rounds->swaps)
        sets->swapped = lc_swapped_new(rounds->swaps, error);
    else
        sets->rewirer = lc_rewirer_new(rounds->tested->graph, error);
    return sets->swapped || sets->rewirer ? g_steal_pointer(&sets) : NULL;
}

void lc_round_sets_free(LcRoundSets *sets)
{
    if (!sets)
        return;
    lc_neighborhood_free(sets->neighborhood);
    lc_swapped_free(sets->swapped);
    lc_rewirer_free(sets->rewirer);
    g_free(sets);
}

/* Adds `shift` to each variant's number, modulo the number of tested variants. */
static void rotate(LcNeighborhood *set, uint32_t shift)
{
    uint32_t until_wrap = set->tested->n_variants - shift;
    for (uint32_t *variant = set->variants; variant < set->variants + set->n_variants; variant++)
        *variant = *variant < until_wrap ? *variant + shift : *variant - until_wrap;
}

static void permute_network(LcRoundSets *sets, size_t round)
{
    const LcRounds *rounds = sets->rounds;
    uint64_t seed = rounds->study->options.seed;
    if (rounds->swaps) {
        lc_swap_genes(sets->swapped, lc_random_new(seed, "swaps", round));
    } else {
        LcRandom random = lc_random_new(seed, "rewiring", round);
        sets->rewired =
            lc_rewire(sets->rewirer, rounds->options.rewire, &random, rounds->study->stop);
    }
    sets->round = round;
}

const LcNeighborhood *lc_round_set(LcRoundSets *sets, size_t round, uint32_t center)
{
    const LcRounds *rounds = sets->rounds;
    LcNeighborhood *set = sets->neighborhood;
    if (round > 0 && round != sets->round)
        permute_network(sets, round);
    if (round == 0) {
        lc_neighborhood_gather(set, rounds->tested->graph, center);
    } else if (rounds->swaps) {
        lc_neighborhood_gather_listed(set, lc_list_swapped, sets->swapped,
                                      sets->swapped->stand_ins[center]);
    } else {
        lc_neighborhood_gather(set, lc_rewirer_graph(sets->rewirer), center);
        /* Rotating a set that holds every variant would only reorder it, and the rounding errors of
         * another order would break its tie with the observed set. */
        if (set->n_variants < rounds->tested->n_variants)
            rotate(set, rounds->shifts[round]);
    }
    return set;
}
