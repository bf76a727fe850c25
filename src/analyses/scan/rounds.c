#include "analyses/scan/rounds.h"

#include "locinet/memory.h"

void lc_rounds_free(LcRounds *rounds)
{
    if (!rounds)
        return;
    lc_tested_genes_free(rounds->tested);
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
    if (!rounds->tested || (rounds->is_competitive && !draw_shifts(rounds, error)) ||
        !measure_sets(rounds, error))
        return NULL;
    return g_steal_pointer(&rounds);
}

LcRoundSets *lc_round_sets_new(const LcRounds *rounds, GError **error)
{
    g_autoptr(LcRoundSets) sets = g_new0(LcRoundSets, 1);
    sets->rounds = rounds;
    sets->neighborhood = lc_neighborhood_new(rounds->tested, error);
    sets->rewirer = lc_rewirer_new(rounds->tested->graph, error);
    return sets->rewirer ? g_steal_pointer(&sets) : NULL;
}

void lc_round_sets_free(LcRoundSets *sets)
{
    if (!sets)
        return;
    lc_neighborhood_free(sets->neighborhood);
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

const LcNeighborhood *lc_round_set(LcRoundSets *sets, size_t round, uint32_t center)
{
    const LcRounds *rounds = sets->rounds;
    if (round == 0) {
        lc_neighborhood_gather(sets->neighborhood, rounds->tested->graph, center);
        return sets->neighborhood;
    }
    if (round != sets->round) {
        LcRandom random = lc_random_new(rounds->study->options.seed, "rewiring", round);
        sets->rewired =
            lc_rewire(sets->rewirer, rounds->options.rewire, &random, rounds->study->stop);
        sets->round = round;
    }
    lc_neighborhood_gather(sets->neighborhood, lc_rewirer_graph(sets->rewirer), center);
    /* Rotating a set that holds every variant would only reorder it, and the rounding errors of
     * another order would break its tie with the observed set. */
    if (sets->neighborhood->n_variants < rounds->tested->n_variants)
        rotate(sets->neighborhood, rounds->shifts[round]);
    return sets->neighborhood;
}
