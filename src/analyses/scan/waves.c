#include "analyses/scan/waves.h"

#include "locinet/memory.h"

#include <string.h>

struct LcWaves {
    const LcRounds *rounds;
    LcBatch *batch;
    const uint32_t *study_traits; /* the study's number of each of the batch's traits */
    LcStopping *stopping;
    LcRoundCost cost;
    GPtrArray *tallies; /* of GBytes, or NULL */

    GArray *open;      /* of uint32_t: the batch's traits that are in the present wave */
    size_t end;        /* the last permutation of that wave */
    size_t next_round; /* the first that no pass has taken yet */
    bool is_counted;   /* whether the wave's deciding phase has been given */
};

static void begin_wave(LcWaves *waves)
{
    waves->end = lc_wave_end(waves->rounds, waves->end);
    waves->is_counted = waves->end == 0;
}

LcWaves *lc_waves_new(const LcRounds *rounds, LcBatch *batch, size_t first_trait,
                      LcStopping *stopping)
{
    LcWaves *waves = g_new(LcWaves, 1);
    *waves = (LcWaves){
        .rounds = rounds,
        .batch = batch,
        .study_traits = &g_array_index(rounds->group->traits, uint32_t, first_trait),
        .stopping = stopping,
        .cost = lc_round_cost(rounds),
        .tallies = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
        .open = g_array_new(false, false, sizeof(uint32_t)),
    };
    for (uint32_t trait = 0; trait < lc_batch_n_traits(batch); trait++) {
        g_array_append_val(waves->open, trait);
        g_ptr_array_add(waves->tallies, NULL);
    }
    begin_wave(waves);
    return waves;
}

void lc_waves_free(LcWaves *waves)
{
    if (!waves)
        return;
    g_ptr_array_unref(waves->tallies);
    g_array_unref(waves->open);
    g_free(waves);
}

const LcTally *lc_waves_tally(const LcWaves *waves, size_t trait)
{
    GBytes *tally = waves->tallies->pdata[trait];
    return tally ? g_bytes_get_data(tally, NULL) : NULL;
}

static uint32_t open_trait(const LcWaves *waves, size_t index)
{
    return g_array_index(waves->open, uint32_t, index);
}

/* While the reference grows, all of it is counted anew. Later waves add to the tally before. */
static GBytes *count(const void *context, G_GNUC_UNUSED void *scratch, size_t unit,
                     const LcStop *stop, GError **error)
{
    const LcWaves *waves = context;
    uint32_t trait = open_trait(waves, unit);
    LcNullPool pool = lc_batch_pool(waves->batch, trait, waves->end);
    pool.stop = stop;
    bool is_competitive = waves->rounds->is_competitive;
    size_t size = sizeof(LcTally) + (is_competitive ? 2 : 1) * pool.n_sets * sizeof(LcExceedances);
    g_autofree LcTally *tally = lc_allocate(1, size, error);
    if (!tally)
        return NULL;
    if (pool.n_later > 0)
        memcpy(tally, lc_waves_tally(waves, trait), size);
    tally->n_permutations = waves->end;
    tally->rewired = lc_batch_rewired_sum(waves->batch) / (double)waves->end;
    bool is_pooled = waves->rounds->options.null_model == LC_NULL_POOLED;
    if (!lc_count_size_matched(pool, tally->counts, is_pooled ? NULL : tally->peaks, error) ||
        (is_competitive && !lc_count_pooled(pool, tally->counts + pool.n_sets,
                                            is_pooled ? tally->peaks : NULL, error)))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&tally), size);
}

static void keep_tally(void *context, size_t unit, GBytes *tally)
{
    LcWaves *waves = context;
    void **kept = &waves->tallies->pdata[open_trait(waves, unit)];
    g_bytes_unref(*kept);
    *kept = g_bytes_ref(tally);
}

/* Leaves in `open` the traits that go on. */
static bool decide(LcWaves *waves, GError **error)
{
    const LcRounds *rounds = waves->rounds;
    size_t n_open = waves->open->len, n_sets = rounds->tested->n_genes;
    g_autofree LcCandidate *candidates = g_new(LcCandidate, n_open);
    for (size_t i = 0; i < n_open; i++) {
        const LcTally *tally = lc_waves_tally(waves, open_trait(waves, i));
        if (!tally || tally->n_permutations < waves->end) {
            g_array_set_size(waves->open, 0);
            return true;
        }
        candidates[i] = (LcCandidate){
            waves->study_traits[open_trait(waves, i)],
            tally->counts + (rounds->options.null_model == LC_NULL_POOLED ? n_sets : 0)};
    }
    LcWaveEnd wave = {n_sets, waves->end, LC_USUAL_PERMUTATIONS, rounds->n_permutations};
    if (!lc_stopping_decide(waves->stopping, candidates, n_open, wave, error))
        return false;
    guint n_kept = 0;
    for (size_t i = 0; i < n_open; i++)
        if (candidates[i].goes_on)
            g_array_index(waves->open, uint32_t, n_kept++) = open_trait(waves, i);
    g_array_set_size(waves->open, n_kept);
    return true;
}

static double seconds_to_end_of_wave(const LcWaves *waves)
{
    return waves->next_round > waves->end
               ? 0
               : lc_rounds_seconds(waves->cost, waves->open->len, waves->next_round, waves->end);
}

double lc_waves_seconds_left(const LcWaves *waves)
{
    return waves->open->len == 0
               ? 0
               : seconds_to_end_of_wave(waves) +
                     lc_seconds_after_wave(waves->cost, waves->open->len, waves->end);
}

static bool next_pass(LcWaves *waves, LcPhase *phase, GError **error)
{
    LcPass pass = lc_plan_pass(waves->rounds, waves->open->len, waves->next_round, waves->end);
    if (!lc_batch_test(waves->batch, pass, &g_array_index(waves->open, uint32_t, 0), phase, error))
        return false;
    phase->wave_seconds = seconds_to_end_of_wave(waves);
    waves->next_round += pass.n_networks * pass.n_shuffles;
    phase->share =
        lc_rounds_seconds(waves->cost, waves->open->len, pass.first_round, waves->next_round - 1);
    return true;
}

bool lc_waves_next_phase(LcWaves *waves, LcPhase *phase, GError **error)
{
    lc_batch_end_pass(waves->batch);
    if (waves->next_round > waves->end && waves->is_counted) {
        if (waves->rounds->options.has_waves && !decide(waves, error))
            return false;
        if (waves->open->len == 0 || waves->end == waves->rounds->n_permutations) {
            g_array_set_size(waves->open, 0);
            return true;
        }
        begin_wave(waves);
    }
    if (waves->next_round <= waves->end)
        return next_pass(waves, phase, error);
    waves->is_counted = true;
    *phase = (LcPhase){
        .name = "counting null values",
        .n_units = waves->open->len,
        .context = waves,
        .run_unit = count,
        .merge = keep_tally,
        .role = LC_PHASE_DECIDING,
    };
    return true;
}
