#include "analyses/scan/batch.h"

#include "locinet/memory.h"

#include <math.h>
#include <string.h>

enum {
    STATISTICS_BYTES = 160 << 20,
    RESPONSES_BYTES = 96 << 20
};
static const double UNIT_SECONDS = 0.1;

/* Under a competitive null, a pass tests the sets of `n_networks` rounds, and `n_shuffles` is 1.
 * Otherwise it tests the observed sets on `n_shuffles` rounds of each trait, and `n_networks` is 1.
 */
typedef struct {
    size_t n_traits;
    size_t first_round, n_networks, n_shuffles;
} Pass;

struct LcBatch {
    const LcRounds *rounds;
    const LcCalls *calls;
    const LcGroupFit *fit;
    const LcNullModel *mixed; /* or NULL */
    size_t first_trait;
    size_t n_sets;

    LcFit *observed;   /* by trait and set */
    float *statistics; /* by trait, round and set */
    LcSetSize *sizes;  /* by round and set */
    double rewired_sum;

    Pass pass;
    LcTestContext *test_context; /* with a response for each shuffle and trait, and each fold */
    GArray *unit_ends; /* of uint32_t: the end of each unit's run of sets, in any one network */
};

static size_t count_rounds(const LcRounds *rounds)
{
    return 1 + rounds->n_permutations;
}

static LcTestShape shape_of(const LcRounds *rounds, size_t n_variants, size_t n_responses)
{
    return (LcTestShape){rounds->options.kernel.kind,
                         rounds->group->samples.count,
                         n_variants,
                         rounds->group->n_fixed_effects,
                         n_responses,
                         lc_is_whitened(rounds->study, rounds->group)};
}

static Pass plan_pass(const LcRounds *rounds, size_t first_trait, size_t first_round)
{
    size_t n_rounds = count_rounds(rounds);
    size_t response_bytes = lc_test_context_bytes(shape_of(rounds, 0, 1)) -
                            lc_test_context_bytes(shape_of(rounds, 0, 0));
    size_t max_responses = 1 + RESPONSES_BYTES / response_bytes;
    size_t max_traits =
        rounds->study->options.has_kinship
            ? 1
            : 1 + STATISTICS_BYTES / (n_rounds * rounds->tested->n_genes * sizeof(float));
    size_t n_traits = MIN(rounds->group->traits->len - first_trait, MIN(max_traits, max_responses));
    g_assert(n_traits > 0);
    if (rounds->is_competitive)
        return (Pass){n_traits, first_round, n_rounds - first_round, 1};
    return (Pass){n_traits, first_round, 1, MIN(n_rounds - first_round, max_responses / n_traits)};
}

static size_t round_after(Pass pass)
{
    return pass.first_round + pass.n_networks * pass.n_shuffles;
}

static size_t count_responses(Pass pass)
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
    size_t n_traits = plan_pass(rounds, first_trait, 0).n_traits;
    g_autoptr(LcBatch) batch = g_new(LcBatch, 1);
    *batch = (LcBatch){rounds, calls, fit, mixed, first_trait, n_sets, .pass.n_traits = n_traits};
    batch->unit_ends = g_array_new(false, false, sizeof(uint32_t));
    batch->observed = LC_NEW(LcFit, n_traits * n_sets, error);
    size_t n_statistics = n_traits * count_rounds(rounds) * n_sets;
    batch->statistics = LC_NEW(float, n_statistics, error);
    batch->sizes = LC_NEW(LcSetSize, count_rounds(rounds) * n_sets, error);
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
    size_t network; /* 0 is the observed one */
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
    size_t size = (unit.end_set - unit.first_set) * record_size(batch);
    g_autofree char *output = LC_NEW(char, size, error);
    if (!output)
        return NULL;
    for (uint32_t center = unit.first_set; center < unit.end_set; center++) {
        const LcNeighborhood *set = lc_round_set(scratch->sets, unit.network, center);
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
        record->rewired = unit.network > 0 ? scratch->sets->rewired : 0;
    }
    return g_bytes_new_take(g_steal_pointer(&output), size);
}

static void store(LcBatch *batch, size_t round, uint32_t set, const LcFit *fits)
{
    for (size_t t = 0; t < batch->pass.n_traits; t++) {
        size_t row = t * count_rounds(batch->rounds) + round;
        batch->statistics[row * batch->n_sets + set] = (float)fits[t].lrt;
        if (round == 0)
            batch->observed[t * batch->n_sets + set] = fits[t];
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
            size_t round = batch->pass.first_round + unit.network + shuffle;
            batch->sizes[round * batch->n_sets + set] = record->size;
            store(batch, round, set, record->fits + shuffle * batch->pass.n_traits);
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

/* Gives the test context the trait's residual for each shuffle of the pass. */
static bool set_responses(LcBatch *batch, size_t trait, GError **error)
{
    const LcStudy *study = batch->rounds->study;
    g_autoptr(LcNullModel) plain = batch->mixed ? NULL : new_plain_model(batch, trait, error);
    const LcNullModel *model = batch->mixed ? batch->mixed : plain;
    g_autofree double *permuted = LC_NEW(double, batch->calls->n_samples, error);
    if (!permuted)
        return false;
    for (size_t shuffle = 0; shuffle < batch->pass.n_shuffles; shuffle++) {
        size_t round = batch->pass.first_round + shuffle;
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
        seconds += lc_test_seconds(shape_of(rounds, n_variants, count_responses(batch->pass)));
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

bool lc_batch_next_phase(LcBatch *batch, LcPhase *phase, GError **error)
{
    const LcRounds *rounds = batch->rounds;
    g_clear_pointer(&batch->test_context, lc_test_context_free);
    if (round_after(batch->pass) == count_rounds(rounds))
        return true;
    Pass pass = batch->pass = plan_pass(rounds, batch->first_trait, round_after(batch->pass));
    if (batch->calls && !make_test_context(batch, error))
        return false;
    cut_units(batch);
    *phase = (LcPhase){
        .name = "testing sets",
        .n_units = pass.n_networks * batch->unit_ends->len,
        .share = (double)(pass.n_networks * count_responses(pass)) /
                 (double)(count_rounds(rounds) * rounds->group->traits->len),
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
    return batch->pass.n_traits;
}

const LcFit *lc_batch_observed(const LcBatch *batch, size_t trait)
{
    return batch->observed + trait * batch->n_sets;
}

LcNullPool lc_batch_pool(const LcBatch *batch, size_t trait)
{
    return (LcNullPool){batch->statistics + trait * count_rounds(batch->rounds) * batch->n_sets,
                        batch->sizes, batch->n_sets, batch->rounds->n_permutations};
}

bool lc_batch_response(const LcBatch *batch, size_t trait, double *response, GError **error)
{
    g_autoptr(LcNullModel) plain = new_plain_model(batch, trait, error);
    const double *decorrelated = batch->mixed ? batch->mixed->decorrelated : NULL;
    if (plain)
        memcpy(response, decorrelated ? decorrelated : plain->residuals,
               plain->design->stride * sizeof *response);
    return plain != NULL;
}

double lc_batch_rewired(const LcBatch *batch)
{
    return batch->rewired_sum / (double)batch->rounds->n_permutations;
}

static double estimate_seconds(const LcRounds *rounds, Pass pass)
{
    double observed_seconds = 0;
    double null_seconds = 0;
    for (uint32_t set = 0; set < rounds->tested->n_genes; set++) {
        observed_seconds +=
            lc_test_seconds(shape_of(rounds, rounds->n_variants[set], count_responses(pass)));
        null_seconds +=
            lc_test_seconds(shape_of(rounds, rounds->n_null_variants[set], count_responses(pass)));
    }
    double n_passes = (double)(count_rounds(rounds) * rounds->group->traits->len) /
                      (double)(pass.n_networks * count_responses(pass));
    return n_passes * (observed_seconds + null_seconds * (double)(pass.n_networks - 1));
}

bool lc_batches_estimate(const LcRounds *rounds, LcEstimate *estimate, GError **error)
{
    Pass pass = plan_pass(rounds, 0, 0);
    size_t largest = 0;
    for (uint32_t set = 0; set < rounds->tested->n_genes; set++)
        largest = MAX(largest, MAX(rounds->n_variants[set], rounds->n_null_variants[set]));
    LcTestShape shape = shape_of(rounds, largest, count_responses(pass));
    size_t n_statistics = count_rounds(rounds) * rounds->tested->n_genes;
    size_t pool_bytes = n_statistics * (sizeof(LcSetSize) + pass.n_traits * sizeof(float));
    *estimate = (LcEstimate){
        .seconds = estimate_seconds(rounds, pass),
        .shared_bytes = lc_test_context_bytes(shape) + pool_bytes,
        .merge_shared_bytes = pool_bytes,
        .thread_bytes = lc_tester_bytes(shape),
        .advice = shape.kernel == LC_KERNEL_POLY
                      ? "the polynomial kernel of a large set needs a matrix of samples x samples, "
                        "so use the linear kernel, or fewer samples ('keep')"
                      : "make the largest sets smaller, with fewer 'hops', a higher 'min_score', a "
                        "smaller 'window', 'min_maf' or 'prune_r2'",
    };
    if (lc_test_kernel_size(shape) <= LC_MAX_KERNEL_SIZE)
        return true;
    return lc_fail(error, LC_ERROR_LIMIT,
                   "the largest set needs a matrix of %zu rows, or %.0f GB of memory a thread, but "
                   "the limit is %d rows; %s",
                   lc_test_kernel_size(shape), ceil((double)estimate->thread_bytes / 1e9),
                   LC_MAX_KERNEL_SIZE, estimate->advice);
}
