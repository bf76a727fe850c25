/* The order of a scan's work. Each group of samples in turn gets its fixed effects; then each batch
 * of its traits is tested, and turned into findings. Only the findings outlast their group. */
#include "analyses/scan/summary.h"
#include "analyses/scan/tables.h"

#include <math.h>

/* How a group's time divides, in seconds. */
typedef struct {
    double adjusting, testing, concluding;
} Times;

typedef struct {
    LcRounds *rounds;
    LcAdjustment *adjustment;
    LcCalls *calls;
    LcOverlaps overlaps;
    LcBatch *batch;
    size_t first_trait; /* of the batch */
    bool is_concluding;
} GroupRun;

struct LcScan {
    LcStudy *study;
    LcScanOptions options;
    bool only_merges;
    Times *times; /* of each group */
    double total_seconds;
    GPtrArray *findings; /* of GBytes, for each trait */
    guint n_groups_done;
    GroupRun run;
};

static void clear_run(GroupRun *run)
{
    lc_batch_free(run->batch);
    lc_overlaps_clear(&run->overlaps);
    lc_calls_free(run->calls);
    lc_adjustment_free(run->adjustment);
    lc_rounds_free(run->rounds);
    *run = (GroupRun){0};
}

void lc_scan_free(LcScan *scan)
{
    if (!scan)
        return;
    clear_run(&scan->run);
    g_ptr_array_unref(scan->findings);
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
    LcEstimate adjusting = lc_adjustment_estimate(scan->study, group);
    LcEstimate concluding = lc_scan_results_estimate(rounds);
    size_t calls =
        rounds->layout->n_slots * (lc_calls_stride(group->n_samples) + sizeof(LcCallScores));
    size_t shared = adjusting.shared_bytes + calls + testing.shared_bytes + concluding.shared_bytes;
    size_t thread = MAX(adjusting.thread_bytes, MAX(testing.thread_bytes, concluding.thread_bytes));
    scan->times[index] = (Times){adjusting.seconds, testing.seconds, concluding.seconds};
    estimate->seconds += adjusting.seconds + testing.seconds + concluding.seconds;
    estimate->divisible_seconds += testing.seconds;
    estimate->shared_bytes = MAX(estimate->shared_bytes, shared);
    estimate->thread_bytes = MAX(estimate->thread_bytes, thread);
    size_t merging = adjusting.shared_bytes + testing.merge_shared_bytes + concluding.shared_bytes;
    estimate->merge_shared_bytes = MAX(estimate->merge_shared_bytes, merging);
    estimate->merge_thread_bytes = MAX(estimate->merge_thread_bytes, concluding.thread_bytes);
    if (2 * testing.thread_bytes > shared + thread)
        estimate->advice = testing.advice;
    *n_rows += (size_t)rounds->layout->n_genes * group->traits->len;
    return true;
}

LcScan *lc_scan_new(LcStudy *study, LcScanOptions options, LcEstimate *estimate, GError **error)
{
    g_autoptr(LcScan) scan = g_new(LcScan, 1);
    *scan = (LcScan){
        .study = study,
        .options = options,
        .times = g_new(Times, study->groups->len),
        .findings = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
    };
    g_ptr_array_set_size(scan->findings, (int)study->n_traits);
    *estimate = (LcEstimate){
        .advice = "use fewer variants ('min_maf', 'prune_r2'), 'permutations' or 'traits'"};
    size_t n_rows = 0;
    for (guint g = 0; g < study->groups->len; g++) {
        if (!plan_group(scan, g, estimate, &n_rows, error))
            return NULL;
    }
    size_t lasting =
        lc_study_bytes(study) + n_rows * sizeof(LcScanRow) + lc_tables_bytes(study, n_rows);
    estimate->shared_bytes += lasting;
    estimate->merge_shared_bytes += lasting;
    scan->total_seconds = estimate->seconds;
    return g_steal_pointer(&scan);
}

void lc_scan_only_merge(LcScan *scan)
{
    scan->only_merges = true;
}

static GBytes *find(const void *context, G_GNUC_UNUSED void *scratch, size_t trait,
                    G_GNUC_UNUSED const LcStop *stop, GError **error)
{
    const GroupRun *run = &((const LcScan *)context)->run;
    return lc_scan_results_new(run->rounds, &run->overlaps, run->batch, trait, error);
}

static void keep_findings(void *context, size_t trait, GBytes *findings)
{
    LcScan *scan = context;
    const GroupRun *run = &scan->run;
    uint32_t index = g_array_index(run->rounds->group->traits, uint32_t, run->first_trait + trait);
    scan->findings->pdata[index] = g_bytes_ref(findings);
    lc_summarize_null(run->rounds, &scan->study->traits[index], g_bytes_get_data(findings, NULL));
}

static bool load_sets(LcScan *scan, const LcSampleGroup *group, GError **error)
{
    GroupRun *run = &scan->run;
    run->rounds = lc_rounds_new(scan->study, group, scan->options, error);
    if (!run->rounds)
        return false;
    const LcTestedGenes *layout = run->rounds->layout;
    if (!scan->only_merges)
        run->calls = lc_study_calls(scan->study, group, layout->variants, layout->n_slots, error);
    return (scan->only_merges || run->calls) &&
           lc_overlaps_init(&run->overlaps, run->rounds, error);
}

/* The passes of a batch, then its findings, and so on for each batch. Shares are in seconds. */
static bool next_batch_phase(LcScan *scan, Times times, LcPhase *phase, GError **error)
{
    GroupRun *run = &scan->run;
    size_t n_traits = run->rounds->group->traits->len;
    if (run->is_concluding) {
        run->first_trait += lc_batch_traits(run->batch);
        g_clear_pointer(&run->batch, lc_batch_free);
    }
    if (run->first_trait == n_traits)
        return true;
    if (!run->batch)
        run->batch = lc_batch_new(run->rounds, run->calls, lc_adjustment_design(run->adjustment),
                                  run->first_trait, error);
    if (!run->batch || !lc_batch_next_phase(run->batch, phase, error))
        return false;
    phase->share *= times.testing;
    run->is_concluding = !phase->name;
    if (run->is_concluding)
        *phase = (LcPhase){
            .name = "ranking sets",
            .n_units = lc_batch_traits(run->batch),
            .share = times.concluding * (double)lc_batch_traits(run->batch) / (double)n_traits,
            .context = scan,
            .run_unit = find,
            .merge = keep_findings,
            .role = LC_PHASE_CONCLUDING,
        };
    return true;
}

static bool next_group_phase(LcScan *scan, LcPhase *phase, GError **error)
{
    GroupRun *run = &scan->run;
    const LcSampleGroup *group = scan->study->groups->pdata[scan->n_groups_done];
    Times times = scan->times[scan->n_groups_done];
    if (!run->adjustment)
        run->adjustment = lc_adjustment_new(scan->study, group);
    if (!lc_adjustment_next_phase(run->adjustment, phase, error))
        return false;
    phase->share *= times.adjusting;
    if (phase->name)
        return true;
    return (run->rounds || load_sets(scan, group, error)) &&
           next_batch_phase(scan, times, phase, error);
}

bool lc_scan_next_phase(LcScan *scan, LcPhase *phase, GError **error)
{
    for (; scan->n_groups_done < scan->study->groups->len; scan->n_groups_done++) {
        if (!next_group_phase(scan, phase, error))
            return false;
        phase->share /= scan->total_seconds;
        if (phase->name)
            return true;
        clear_run(&scan->run);
    }
    return true;
}

static bool summarize_hits(const LcScan *scan, const LcSampleGroup *group, const double *max_q,
                           GError **error)
{
    g_autoptr(LcTestedGenes) layout = lc_tested_genes_new(scan->study, group, NULL, error);
    for (size_t t = 0; layout && t < group->traits->len; t++) {
        uint32_t index = g_array_index(group->traits, uint32_t, t);
        if (!isnan(max_q[index]) &&
            !lc_summarize_hits(scan->study, layout, &scan->study->traits[index],
                               g_bytes_get_data(scan->findings->pdata[index], NULL), max_q[index],
                               error))
            return false;
    }
    return layout != NULL;
}

bool lc_scan_finish(LcScan *scan, GPtrArray *tables, GError **error)
{
    const LcStudy *study = scan->study;
    g_autofree double *max_q = lc_select_traits(study, scan->options, scan->findings);
    for (guint g = 0; g < study->groups->len; g++) {
        if (!summarize_hits(scan, study->groups->pdata[g], max_q, error))
            return false;
    }
    LcTable *results = lc_results_table(study, scan->findings, max_q, error);
    if (!results)
        return false;
    g_ptr_array_add(tables, results);
    return lc_add_detail_tables(study, scan->findings, tables, error);
}
