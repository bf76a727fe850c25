#include "jobs/job_steps.h"

#include "jobs/checksums.h"
#include "jobs/import_job.h"
#include "jobs/request.h"

#include <math.h>
#include <pthread.h>

/* Before this much of the work is done, its pace says little about the rest. */
static const double MIN_FRACTION_TO_FORECAST = 0.02;

struct LcJob {
    LcRequest request;
    bool is_dry_run;
    LcStop stop;

    LcReport *report;
    GPtrArray *files_to_checksum; /* NULL before that phase */
    void *state;                  /* the type's */
    LcOutcome outcome;

    double earlier_shares, phase_share;
    int64_t work_start; /* of the first phase that has a share, in monotonic microseconds */
    pthread_mutex_t progress_lock;
    LcProgress progress;
};

LcJob *lc_job_new(const LcJobType *type, const json_t *parameters, GError **error)
{
    json_t *resolved = lc_parameters_resolve(type->parameters, parameters, error);
    if (!resolved)
        return NULL;
    LcJob *job = g_new0(LcJob, 1);
    lc_request_init(&job->request, type, resolved);
    job->report = lc_report_new();
    job->outcome = (LcOutcome){
        .tables = g_ptr_array_new_with_free_func((GDestroyNotify)lc_table_free),
        .summary = lc_report_summary(job->report),
        .warnings = lc_report_warnings(job->report),
    };
    pthread_mutex_init(&job->progress_lock, NULL);
    job->progress = (LcProgress){.phase = "queued", .seconds_left = NAN};
    return job;
}

static void adopt(LcJob *job, const LcInput *input, LcDataset *dataset)
{
    for (size_t i = 0; i < dataset->n_files; i++)
        dataset->files[i].stop = &job->stop;
    lc_request_add(&job->request, input, dataset);
}

LcJob *lc_job_new_import(LcDataset *dataset)
{
    LcJob *job = lc_job_new(&lc_import_job, NULL, NULL);
    g_assert(job);
    adopt(job, lc_import_job.inputs, dataset);
    return job;
}

void lc_job_free(LcJob *job)
{
    if (!job)
        return;
    g_clear_error(&job->outcome.error);
    g_ptr_array_unref(job->outcome.tables);
    json_decref(job->outcome.provenance);
    g_clear_pointer(&job->files_to_checksum, g_ptr_array_unref);
    lc_report_free(job->report);
    lc_request_clear(&job->request);
    pthread_mutex_destroy(&job->progress_lock);
    g_free(job);
}

bool lc_job_add_input(LcJob *job, const char *input, LcDataset *dataset, GError **error)
{
    g_autoptr(LcDataset) owned = dataset;
    const LcInput *entry = lc_job_type_input(job->request.type, input, error);
    if (!entry)
        return false;
    if (dataset->kind != entry->kind)
        return lc_fail(error, LC_ERROR_USAGE,
                       "the input '%s' takes a dataset of the kind '%s', not '%s'", input,
                       lc_kind_name(entry->kind), lc_kind_name(dataset->kind));
    if (!entry->several && lc_request_dataset(&job->request, input, 0))
        return lc_fail(error, LC_ERROR_USAGE, "the input '%s' takes only one dataset", input);
    adopt(job, entry, g_steal_pointer(&owned));
    return true;
}

bool lc_job_check_inputs(const LcJob *job, GError **error)
{
    for (const LcInput *input = job->request.type->inputs; input->name; input++)
        if (input->required && !lc_request_dataset(&job->request, input->name, 0))
            return lc_fail(error, LC_ERROR_USAGE, "the input '%s' is missing (%s)", input->name,
                           input->help);
    return !job->request.type->check || job->request.type->check(&job->request, error);
}

void lc_job_set_dry_run(LcJob *job)
{
    job->is_dry_run = true;
}

LcProgress lc_job_progress(LcJob *job)
{
    pthread_mutex_lock(&job->progress_lock);
    LcProgress progress = job->progress;
    pthread_mutex_unlock(&job->progress_lock);
    return progress;
}

void lc_job_cancel(LcJob *job)
{
    atomic_store(&job->stop, true);
}

const LcStop *lc_job_stop(const LcJob *job)
{
    return &job->stop;
}

const LcOutcome *lc_job_outcome(const LcJob *job)
{
    return &job->outcome;
}

json_t *lc_outcome_account(const LcOutcome *outcome)
{
    return json_pack("{s:O?, s:O?, s:O?}", "summary", outcome->summary, "warnings",
                     outcome->warnings, "provenance", outcome->provenance);
}

static void enter_phase(LcJob *job, const char *name, double share)
{
    job->earlier_shares += job->phase_share;
    job->phase_share = share;
    if (share > 0 && job->work_start == 0)
        job->work_start = g_get_monotonic_time();
    pthread_mutex_lock(&job->progress_lock);
    job->progress.started = true;
    job->progress.phase = name;
    pthread_mutex_unlock(&job->progress_lock);
}

void lc_job_note_progress(LcJob *job, double done)
{
    /* Shares are rough, and only a job that has succeeded is whole. */
    double fraction = fmin(job->earlier_shares + done * job->phase_share, 0.999);
    double elapsed = (double)(g_get_monotonic_time() - job->work_start) / G_USEC_PER_SEC;
    pthread_mutex_lock(&job->progress_lock);
    job->progress.fraction = fmax(fraction, job->progress.fraction);
    if (fraction >= MIN_FRACTION_TO_FORECAST)
        job->progress.seconds_left = elapsed * (1 - fraction) / fraction;
    pthread_mutex_unlock(&job->progress_lock);
}

static bool check_budget(const LcEstimate *estimate, size_t memory_budget, GError **error)
{
    if (estimate->shared_bytes <= memory_budget &&
        estimate->thread_bytes <= memory_budget - estimate->shared_bytes)
        return true;
    double needed = (double)estimate->shared_bytes + (double)estimate->thread_bytes;
    return lc_fail(
        error, LC_ERROR_LIMIT,
        "the job needs %.0f MB of memory even on one thread, but the budget is %.0f MB%s%s",
        ceil(needed / 1e6), floor((double)memory_budget / 1e6), estimate->advice ? "; " : "",
        estimate->advice ? estimate->advice : "");
}

static void report_estimate(LcReport *report, const LcEstimate *estimate, unsigned n_workers,
                            size_t memory_budget)
{
    g_autoptr(GError) refusal = NULL;
    if (!check_budget(estimate, memory_budget, &refusal))
        lc_report_warn(report, "over_memory_budget", "%s", refusal->message);
    size_t room = memory_budget - lc_small_job_bytes(memory_budget);
    size_t threads = n_workers;
    while (threads > 1 && estimate->shared_bytes + threads * estimate->thread_bytes > room)
        threads--;
    LcReport *section = lc_report_section(report, "estimate");
    lc_report_count(section, "threads", threads);
    lc_report_number(section, "seconds", ceil(10 * estimate->seconds / (double)threads) / 10);
    lc_report_number(section, "cpu_seconds", ceil(10 * estimate->seconds) / 10);
    lc_report_count(section, "memory_bytes",
                    estimate->shared_bytes + threads * estimate->thread_bytes);
}

bool lc_job_plan(LcJob *job, unsigned n_workers, size_t memory_budget, LcCache *cache,
                 LcEstimate *estimate, GError **error)
{
    job->request.cache = cache;
    enter_phase(job, "reading inputs", 0);
    if (!lc_job_check_inputs(job, error))
        return false;
    *estimate = (LcEstimate){0};
    job->state = job->request.type->plan(&job->request, job->report, &job->stop, estimate, error);
    if (!job->state)
        return false;
    lc_request_warn_of_builds(&job->request, job->report);
    if (job->is_dry_run) {
        report_estimate(job->report, estimate, n_workers, memory_budget);
        *estimate = (LcEstimate){0};
    }
    enter_phase(job, "waiting", 0);
    return check_budget(estimate, memory_budget, error);
}

bool lc_job_advance(LcJob *job, LcPhase *phase, GError **error)
{
    const LcJobType *type = job->request.type;
    *phase = (LcPhase){0};
    if (job->is_dry_run)
        return true;
    if (!job->files_to_checksum) {
        g_autoptr(GPtrArray) datasets = lc_request_datasets(&job->request);
        job->files_to_checksum = lc_files_to_checksum(datasets);
        *phase = lc_checksum_phase(job->files_to_checksum);
    } else if (type->next_phase && !type->next_phase(job->state, phase, error)) {
        return false;
    }
    enter_phase(job, phase->name ? phase->name : "finishing", phase->share);
    return phase->name || !type->finish || type->finish(job->state, job->outcome.tables, error);
}

void lc_job_end(LcJob *job, GError *error)
{
    if (job->state && job->request.type->free_state)
        job->request.type->free_state(job->state);
    job->state = NULL;
    job->outcome.error = error;
    job->outcome.provenance = lc_request_provenance(&job->request);
    if (error)
        g_ptr_array_set_size(job->outcome.tables, 0);

    pthread_mutex_lock(&job->progress_lock);
    job->progress.phase = "ended";
    job->progress.fraction = error ? job->progress.fraction : 1;
    job->progress.seconds_left = 0;
    pthread_mutex_unlock(&job->progress_lock);
}
