/* The order of a scan's work. Each group of samples in turn gets its null fit. Then each batch of
 * its traits is tested in waves, and its sets are ranked. Only the ranked results outlast their
 * group. */
#include "analyses/scan/summary.h"
#include "analyses/scan/tables.h"
#include "model/null_fit.h"

#include <math.h>

/* A group's estimated time for the stages beside its tests. */
typedef struct {
    double fitting, mixed_model, ranking;
} Seconds;

/* The state of the group that is being scanned. */
typedef struct {
    LcRounds *rounds;
    LcGroupFit *fit;
    LcCalls *calls;
    LcOverlaps overlaps;
    LcNullFit *null_fit; /* of the batch's trait, if the study has kinship */
    LcBatch *batch;
    LcWaves *waves;
    size_t first_trait; /* of the batch */
    bool is_ranking;
} GroupRun;

struct LcScan {
    LcStudy *study;
    LcScanOptions options;
    bool only_merges;
    Seconds *times;      /* of each group */
    double seconds_left; /* likely, for what has not begun; a batch's waves count their own */
    double share_left;   /* of the progress */
    LcStopping *stopping;
    GPtrArray *results; /* of GBytes, each a trait's LcScanResults */
    guint n_groups_done;
    GroupRun run;
};

static void clear_run(GroupRun *run)
{
    lc_waves_free(run->waves);
    lc_batch_free(run->batch);
    lc_null_fit_free(run->null_fit);
    lc_overlaps_clear(&run->overlaps);
    lc_calls_free(run->calls);
    lc_group_fit_free(run->fit);
    lc_rounds_free(run->rounds);
    *run = (GroupRun){0};
}

void lc_scan_free(LcScan *scan)
{
    if (!scan)
        return;
    clear_run(&scan->run);
    g_ptr_array_unref(scan->results);
    lc_stopping_free(scan->stopping);
    g_free(scan->times);
    lc_study_free(scan->study);
    g_free(scan);
}

/* Groups follow one another, so their times add up and their memory does not. */
static bool plan_group(LcScan *scan, guint index, LcEstimate *estimate, size_t *n_rows,
                       GError **error)
{
    const LcSampleGroup *group = scan->study->groups->pdata[index];
    g_autoptr(LcRounds) rounds = lc_rounds_new(scan->study, group, scan->options, error);
    LcEstimate testing = {0};
    if (!rounds || !lc_batches_estimate(rounds, &testing, error))
        return false;
    lc_summarize_plan(rounds);
    LcEstimate fitting = lc_group_fit_estimate(scan->study, group);
    LcEstimate mixed = scan->study->options.has_kinship
                           ? lc_null_fit_estimate(scan->study, group, false)
                           : (LcEstimate){0};
    fitting.shared_bytes += mixed.shared_bytes;
    LcEstimate ranking = lc_scan_results_estimate(rounds);
    size_t calls =
        rounds->tested->n_variants * (lc_calls_stride(group->samples.count) + sizeof(LcCallScores));
    size_t shared = fitting.shared_bytes + calls + testing.shared_bytes + ranking.shared_bytes;
    size_t thread = MAX(fitting.thread_bytes, MAX(testing.thread_bytes, ranking.thread_bytes));
    scan->times[index] = (Seconds){fitting.seconds, mixed.seconds, ranking.seconds};
    estimate->seconds +=
        fitting.seconds + group->traits->len * mixed.seconds + testing.seconds + ranking.seconds;
    estimate->divisible_seconds += testing.seconds;
    estimate->further_seconds += testing.further_seconds;
    estimate->shared_bytes = MAX(estimate->shared_bytes, shared);
    estimate->thread_bytes = MAX(estimate->thread_bytes, thread);
    size_t merging = fitting.shared_bytes + testing.merge_shared_bytes + ranking.shared_bytes;
    estimate->merge_shared_bytes = MAX(estimate->merge_shared_bytes, merging);
    estimate->merge_thread_bytes = MAX(estimate->merge_thread_bytes, ranking.thread_bytes);
    if (2 * testing.thread_bytes > shared + thread)
        estimate->advice = testing.advice;
    *n_rows += (size_t)rounds->tested->n_genes * group->traits->len;
    return true;
}

LcScan *lc_scan_new(LcStudy *study, LcScanOptions options, LcEstimate *estimate, GError **error)
{
    g_autoptr(LcScan) scan = g_new(LcScan, 1);
    *scan = (LcScan){
        .study = study,
        .options = options,
        .times = g_new(Seconds, study->groups->len),
        .share_left = 1,
        .stopping = lc_stopping_new(study->n_traits, options.fdr, options.trait_fdr),
        .results = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
    };
    g_ptr_array_set_size(scan->results, (int)study->n_traits);
    *estimate = (LcEstimate){
        .advice = "use fewer variants ('min_maf', 'prune_r2'), 'permutations' or 'traits'"};
    size_t n_rows = 0;
    for (guint g = 0; g < study->groups->len; g++) {
        if (!plan_group(scan, g, estimate, &n_rows, error))
            return NULL;
    }
    size_t lasting_bytes =
        LC_BASE_BYTES + n_rows * sizeof(LcScanRow) + lc_tables_bytes(study, n_rows);
    estimate->shared_bytes += lasting_bytes;
    estimate->merge_shared_bytes += lasting_bytes;
    scan->seconds_left = estimate->seconds;
    lc_warn_of_long_scan(study, options, estimate->seconds);
    return g_steal_pointer(&scan);
}

void lc_scan_only_merge(LcScan *scan)
{
    scan->only_merges = true;
}

static GBytes *rank_sets(const void *context, G_GNUC_UNUSED void *scratch, size_t trait,
                         G_GNUC_UNUSED const LcStop *stop, GError **error)
{
    const GroupRun *run = &((const LcScan *)context)->run;
    return lc_scan_results_new(run->rounds, &run->overlaps, run->batch, trait,
                               lc_waves_tally(run->waves, trait), error);
}

static void keep_results(void *context, size_t trait, GBytes *results)
{
    LcScan *scan = context;
    const GroupRun *run = &scan->run;
    uint32_t index = g_array_index(run->rounds->group->traits, uint32_t, run->first_trait + trait);
    scan->results->pdata[index] = g_bytes_ref(results);
    const LcScanResults *found = g_bytes_get_data(results, NULL);
    lc_stopping_close(scan->stopping, index, found->simes_p); /* a resumed job has seen no wave */
    lc_summarize_null(run->rounds, &scan->study->traits[index], found);
}

static bool load_sets(LcScan *scan, const LcSampleGroup *group, GError **error)
{
    GroupRun *run = &scan->run;
    run->rounds = lc_rounds_new(scan->study, group, scan->options, error);
    if (!run->rounds)
        return false;
    const LcTestedGenes *tested = run->rounds->tested;
    if (!scan->only_merges)
        run->calls = lc_read_block(group->samples, tested->variants, tested->n_variants,
                                   scan->study->stop, error);
    return (scan->only_merges || run->calls) &&
           lc_overlaps_init(&run->overlaps, run->rounds, error);
}

/* Makes the batch, unless its mixed model still has a phase to run. */
static bool start_batch(LcScan *scan, LcPhase *phase, GError **error)
{
    GroupRun *run = &scan->run;
    const LcStudy *study = scan->study;
    if (study->options.has_kinship) {
        const LcTrait *trait = lc_group_trait(study, run->rounds->group, run->first_trait);
        if (!run->null_fit)
            run->null_fit = lc_null_fit_new(run->fit, trait, false, error);
        if (!run->null_fit || !lc_null_fit_next_phase(run->null_fit, phase, error))
            return false;
        if (phase->name)
            return true;
    }
    const LcNullModel *mixed = run->null_fit ? lc_null_fit_model(run->null_fit) : NULL;
    run->batch = lc_batch_new(run->rounds, run->calls, run->fit, mixed, run->first_trait, error);
    if (!run->batch)
        return false;
    run->waves = lc_waves_new(run->rounds, run->batch, run->first_trait, scan->stopping);
    scan->seconds_left -= lc_waves_seconds_left(run->waves);
    return true;
}

/* For each batch: its mixed model, its waves, and then the ranking of its sets. The phase's share
 * is left in seconds. */
static bool next_batch_phase(LcScan *scan, Seconds times, LcPhase *phase, GError **error)
{
    GroupRun *run = &scan->run;
    size_t n_traits = run->rounds->group->traits->len;
    if (run->is_ranking) {
        run->first_trait += lc_batch_n_traits(run->batch);
        g_clear_pointer(&run->waves, lc_waves_free);
        g_clear_pointer(&run->batch, lc_batch_free);
        g_clear_pointer(&run->null_fit, lc_null_fit_free);
        run->is_ranking = false;
    }
    if (run->first_trait == n_traits)
        return true;
    if (!run->batch && !start_batch(scan, phase, error))
        return false;
    phase->share *= times.mixed_model;
    if (phase->name)
        return true;
    if (!lc_waves_next_phase(run->waves, phase, error))
        return false;
    run->is_ranking = !phase->name;
    if (run->is_ranking)
        *phase = (LcPhase){
            .name = "ranking sets",
            .n_units = lc_batch_n_traits(run->batch),
            .share = times.ranking * (double)lc_batch_n_traits(run->batch) / (double)n_traits,
            .context = scan,
            .run_unit = rank_sets,
            .merge = keep_results,
            .role = LC_PHASE_CONCLUDING,
        };
    return true;
}

static bool next_group_phase(LcScan *scan, LcPhase *phase, GError **error)
{
    GroupRun *run = &scan->run;
    const LcSampleGroup *group = scan->study->groups->pdata[scan->n_groups_done];
    Seconds times = scan->times[scan->n_groups_done];
    if (!run->fit)
        run->fit = lc_group_fit_new(scan->study, group);
    if (!lc_group_fit_next_phase(run->fit, phase, error))
        return false;
    phase->share *= times.fitting;
    if (phase->name)
        return true;
    return (run->rounds || load_sets(scan, group, error)) &&
           next_batch_phase(scan, times, phase, error);
}

/* The waves change what is left to do, so a phase takes its part of the progress that is left. */
static void turn_seconds_into_share(LcScan *scan, LcPhase *phase)
{
    if (phase->role != LC_PHASE_DIVISIBLE)
        scan->seconds_left -= phase->share;
    double later = fmax(scan->seconds_left, 0) +
                   (scan->run.waves ? lc_waves_seconds_left(scan->run.waves) : 0);
    if (phase->share > 0)
        phase->share *= scan->share_left / (phase->share + later);
    scan->share_left -= phase->share;
}

bool lc_scan_next_phase(LcScan *scan, LcPhase *phase, GError **error)
{
    for (; scan->n_groups_done < scan->study->groups->len; scan->n_groups_done++) {
        if (!next_group_phase(scan, phase, error))
            return false;
        turn_seconds_into_share(scan, phase);
        if (phase->name)
            return true;
        clear_run(&scan->run);
    }
    return true;
}

static bool summarize_hits(const LcScan *scan, const LcSampleGroup *group, const double *max_q,
                           GError **error)
{
    g_autoptr(LcTestedGenes) tested = lc_tested_genes_new(scan->study, group, NULL, error);
    for (size_t t = 0; tested && t < group->traits->len; t++) {
        uint32_t index = g_array_index(group->traits, uint32_t, t);
        if (!isnan(max_q[index]) &&
            !lc_summarize_hits(scan->study, tested, &scan->study->traits[index],
                               g_bytes_get_data(scan->results->pdata[index], NULL), max_q[index],
                               error))
            return false;
    }
    return tested != NULL;
}

bool lc_scan_finish(LcScan *scan, GPtrArray *tables, GError **error)
{
    const LcStudy *study = scan->study;
    g_autofree double *max_q = lc_select_traits(study, scan->options, scan->results);
    for (guint g = 0; g < study->groups->len; g++) {
        if (!summarize_hits(scan, study->groups->pdata[g], max_q, error))
            return false;
    }
    LcTable *results = lc_results_table(study, scan->results, max_q, error);
    if (!results)
        return false;
    g_ptr_array_add(tables, results);
    return lc_add_detail_tables(study, scan->results, tables, error);
}
