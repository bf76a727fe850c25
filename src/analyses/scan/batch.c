#include "analyses/scan/batch.h"

#include "locinet/memory.h"

#include <string.h>

static const double UNIT_SECONDS = 0.1;

struct LcBatch {
    const LcRounds *rounds;
    const LcCalls *calls;
    const LcGroupFit *fit;
    const LcNullModel *mixed; /* or NULL */
    size_t first_trait, n_traits;
    size_t n_sets;

    LcFit *observed;   /* by trait and set */
    float *statistics; /* by trait, slot and set; see slot_of() */
    LcSetSize *sizes;  /* by slot and set */
    double rewired_sum;

    LcPass pass;
    const uint32_t *traits;      /* of the pass */
    LcTestContext *test_context; /* with a response for each shuffle and trait, and each fold */
    GArray *unit_ends; /* of uint32_t: the end of each unit's run of sets, in any one network */
};

/* The observed round and the reference keep their slots, and each later wave takes those after. */
static size_t slot_of(size_t round)
{
    return round <= LC_USUAL_PERMUTATIONS
               ? round
               : 1 + LC_USUAL_PERMUTATIONS + (round - 1) % LC_USUAL_PERMUTATIONS;
}

static size_t count_responses(LcPass pass)
{
    return pass.n_traits * pass.n_shuffles;
}

/* Where the model has a residual for each fold of the genome, a set's observed statistic is that
 * for the fold of its center. */
static size_t count_folds(const LcBatch *batch)
{
    return batch->mixed && batch->mixed->fold_of && batch->pass.first_round == 0
               ? batch->mixed->n_folds
               : 0;
}

LcBatch *lc_batch_new(const LcRounds *rounds, const LcCalls *calls, const LcGroupFit *fit,
                      const LcNullModel *mixed, size_t first_trait, GError **error)
{
    size_t n_sets = rounds->tested->n_genes;
    size_t n_traits = lc_batch_size(rounds, first_trait);
    g_autoptr(LcBatch) batch = g_new(LcBatch, 1);
    *batch = (LcBatch){rounds, calls, fit, mixed, first_trait, n_traits, n_sets};
    batch->unit_ends = g_array_new(false, false, sizeof(uint32_t));
    batch->observed = LC_NEW(LcFit, n_traits * n_sets, error);
    size_t n_statistics = n_traits * lc_rounds_held(rounds) * n_sets;
    batch->statistics = LC_NEW(float, n_statistics, error);
    batch->sizes = LC_NEW(LcSetSize, lc_rounds_held(rounds) * n_sets, error);
    return batch->sizes ? g_steal_pointer(&batch) : NULL;
}

void lc_batch_free(LcBatch *batch)
{
    if (!batch)
        return;
    lc_test_context_free(batch->test_context);
    g_array_unref(batch->unit_ends);
    g_free(batch->observed);
    g_free(batch->statistics);
    g_free(batch->sizes);
    g_free(batch);
}

typedef struct {
    LcRoundSets *sets;
    LcSetTester *tester;
    LcFit *fits;
} Scratch;

static void *new_scratch(const void *context, GError **error)
{
    const LcBatch *batch = context;
    LcRoundSets *sets = lc_round_sets_new(batch->rounds, error);
    if (!sets)
        return NULL;
    Scratch scratch = {sets, lc_set_tester_new(batch->test_context),
                       g_new(LcFit, count_responses(batch->pass) + count_folds(batch))};
    return g_memdup2(&scratch, sizeof scratch);
}

static void free_scratch(void *data)
{
    Scratch *scratch = data;
    lc_round_sets_free(scratch->sets);
    lc_set_tester_free(scratch->tester);
    g_free(scratch->fits);
    g_free(scratch);
}

typedef struct {
    size_t network; /* within the pass */
    uint32_t first_set, end_set;
} Unit;

static Unit unit_at(const LcBatch *batch, size_t index)
{
    const uint32_t *ends = &g_array_index(batch->unit_ends, uint32_t, 0);
    size_t piece = index % batch->unit_ends->len;
    return (Unit){index / batch->unit_ends->len, piece > 0 ? ends[piece - 1] : 0, ends[piece]};
}

/* A unit's output is one of these for each of its sets. */
typedef struct {
    LcSetSize size;
    double rewired;
    LcFit fits[];
} Record;

static size_t record_size(const LcBatch *batch)
{
    return sizeof(Record) + count_responses(batch->pass) * sizeof(LcFit);
}

static size_t fold_of_gene(const LcBatch *batch, uint32_t gene)
{
    const LcTestedGenes *tested = batch->rounds->tested;
    return lc_null_model_fold(batch->mixed,
                              tested->variants[*lc_sets_members(tested->gene_variants, gene)]);
}

static GBytes *run_unit(const void *context, void *data, size_t index, const LcStop *stop,
                        GError **error)
{
    const LcBatch *batch = context;
    Scratch *scratch = data;
    Unit unit = unit_at(batch, index);
    size_t round = batch->rounds->is_competitive ? batch->pass.first_round + unit.network : 0;
    size_t size = (unit.end_set - unit.first_set) * record_size(batch);
    g_autofree char *output = LC_NEW(char, size, error);
    if (!output)
        return NULL;
    for (uint32_t center = unit.first_set; center < unit.end_set; center++) {
        const LcNeighborhood *set = lc_round_set(scratch->sets, round, center);
        Record *record =
            (Record *)(void *)(output + (center - unit.first_set) * record_size(batch));
        double effective_size = 0;
        if (!lc_set_test(scratch->tester, set->variants, set->n_variants, stop, scratch->fits,
                         &effective_size, error))
            return NULL;
        size_t n_responses = count_responses(batch->pass);
        memcpy(record->fits, scratch->fits, n_responses * sizeof(LcFit));
        if (count_folds(batch) > 0)
            record->fits[0] = scratch->fits[n_responses + fold_of_gene(batch, center)];
        record->size = (LcSetSize){set->n_variants, (float)effective_size};
        record->rewired = round > 0 ? scratch->sets->rewired : 0;
    }
    return g_bytes_new_take(g_steal_pointer(&output), size);
}

static void store(LcBatch *batch, size_t slot, uint32_t set, const LcFit *fits)
{
    for (size_t t = 0; t < batch->pass.n_traits; t++) {
        size_t row = batch->traits[t] * lc_rounds_held(batch->rounds) + slot;
        batch->statistics[row * batch->n_sets + set] = (float)fits[t].lrt;
        if (slot == 0)
            batch->observed[batch->traits[t] * batch->n_sets + set] = fits[t];
    }
}

static void merge(void *context, size_t index, GBytes *output)
{
    LcBatch *batch = context;
    Unit unit = unit_at(batch, index);
    const char *bytes = g_bytes_get_data(output, NULL);
    for (uint32_t set = unit.first_set; set < unit.end_set; set++, bytes += record_size(batch)) {
        const Record *record = (const Record *)(const void *)bytes;
        batch->rewired_sum += set == 0 ? record->rewired : 0;
        for (size_t shuffle = 0; shuffle < batch->pass.n_shuffles; shuffle++) {
            size_t slot = slot_of(batch->pass.first_round + unit.network + shuffle);
            batch->sizes[slot * batch->n_sets + set] = record->size;
            store(batch, slot, set, record->fits + shuffle * batch->pass.n_traits);
        }
    }
}

static LcNullModel *new_plain_model(const LcBatch *batch, size_t trait, GError **error)
{
    const LcRounds *rounds = batch->rounds;
    return lc_null_model_new(
        batch->fit, lc_group_trait(rounds->study, rounds->group, batch->first_trait + trait),
        error);
}

/* Gives the test context the residual of the pass's trait number `trait`, for each shuffle. */
static bool set_responses(LcBatch *batch, size_t trait, GError **error)
{
    const LcStudy *study = batch->rounds->study;
    g_autoptr(LcNullModel) plain =
        batch->mixed ? NULL : new_plain_model(batch, batch->traits[trait], error);
    const LcNullModel *model = batch->mixed ? batch->mixed : plain;
    g_autofree double *permuted = LC_NEW(double, batch->calls->n_samples, error);
    if (!permuted)
        return false;
    for (size_t shuffle = 0; shuffle < batch->pass.n_shuffles; shuffle++) {
        size_t round = batch->rounds->is_competitive ? 0 : batch->pass.first_round + shuffle;
        if (round > 0 &&
            !lc_null_model_permute(model, lc_random_new(study->options.seed, "shuffle", round),
                                   permuted, error))
            return false;
        lc_test_context_set_response(batch->test_context, shuffle * batch->pass.n_traits + trait,
                                     round > 0 ? permuted : model->residuals);
    }
    for (size_t fold = 0; fold < count_folds(batch); fold++) {
        memcpy(permuted, model->residuals + fold * model->design->stride,
               model->design->n_samples * sizeof *permuted);
        lc_design_residualize(model->design, permuted);
        lc_test_context_set_response(batch->test_context, count_responses(batch->pass) + fold,
                                     permuted);
    }
    return lc_may_continue(study->stop, error);
}

/* Cuts the sets into runs that each take about UNIT_SECONDS. */
static void cut_units(LcBatch *batch)
{
    const LcRounds *rounds = batch->rounds;
    double seconds = 0;
    g_array_set_size(batch->unit_ends, 0);
    for (uint32_t end = 1; end <= batch->n_sets; end++) {
        size_t n_variants = MAX(rounds->n_variants[end - 1], rounds->n_null_variants[end - 1]);
        seconds += lc_test_seconds(lc_pass_shape(rounds, n_variants, count_responses(batch->pass)));
        if (seconds >= UNIT_SECONDS || end == batch->n_sets) {
            g_array_append_val(batch->unit_ends, end);
            seconds = 0;
        }
    }
}

static bool make_test_context(LcBatch *batch, GError **error)
{
    const LcNullModel *mixed = batch->mixed;
    batch->test_context = lc_test_context_new(
        batch->calls, mixed ? mixed->design : batch->fit->design, batch->rounds->options.kernel,
        count_responses(batch->pass) + count_folds(batch), error);
    if (batch->test_context && mixed)
        lc_test_context_whiten(batch->test_context, mixed->whitener);
    for (size_t trait = 0; batch->test_context && trait < batch->pass.n_traits; trait++) {
        if (!set_responses(batch, trait, error))
            return false;
    }
    return batch->test_context != NULL;
}

void lc_batch_end_pass(LcBatch *batch)
{
    g_clear_pointer(&batch->test_context, lc_test_context_free);
}

bool lc_batch_test(LcBatch *batch, LcPass pass, const uint32_t *traits, LcPhase *phase,
                   GError **error)
{
    batch->pass = pass;
    batch->traits = traits;
    if (batch->calls && !make_test_context(batch, error))
        return false;
    cut_units(batch);
    *phase = (LcPhase){
        .name = "testing sets",
        .n_units = pass.n_networks * batch->unit_ends->len,
        .context = batch,
        .new_scratch = new_scratch,
        .free_scratch = free_scratch,
        .run_unit = run_unit,
        .merge = merge,
        .role = LC_PHASE_DIVISIBLE,
    };
    return true;
}

size_t lc_batch_n_traits(const LcBatch *batch)
{
    return batch->n_traits;
}

const LcFit *lc_batch_observed(const LcBatch *batch, size_t trait)
{
    return batch->observed + trait * batch->n_sets;
}

LcNullPool lc_batch_pool(const LcBatch *batch, size_t trait, size_t end)
{
    size_t n_reference = MIN(end, LC_USUAL_PERMUTATIONS);
    return (LcNullPool){batch->statistics + trait * lc_rounds_held(batch->rounds) * batch->n_sets,
                        batch->sizes, batch->n_sets, n_reference,
                        .n_later = slot_of(end) - n_reference};
}

bool lc_batch_response(const LcBatch *batch, size_t trait, double *response, GError **error)
{
    const double *source = batch->mixed ? batch->mixed->decorrelated : NULL;
    g_autoptr(LcNullModel) plain = source ? NULL : new_plain_model(batch, trait, error);
    source = plain ? plain->residuals : source;
    if (source)
        memcpy(response, source,
               lc_padded_samples(batch->rounds->group->samples.count) * sizeof *response);
    return source != NULL;
}

double lc_batch_rewired_sum(const LcBatch *batch)
{
    return batch->rewired_sum;
}
