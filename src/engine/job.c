#include "engine/job_steps.h"

#include "engine/program.h"
#include "request/checksums.h"
#include "request/request.h"

#include <math.h>
#include <pthread.h>

/* Before this fraction of the work is done, the speed so far says little about the time left. */
static const double MIN_FRACTION_TO_FORECAST = 0.02;

struct LcJob {
    LcRequest request;
    json_t *given_parameters; /* before a plan has settled any */
    bool is_dry_run;
    double handover_seconds;
    int64_t owner;
    LcUnitStore *unit_store; /* or NULL */
    LcStop stop;

    LcReport *report;
    GPtrArray *files_to_checksum; /* NULL before that phase */
    void *state;                  /* the type's */
    LcEstimate estimate;
    bool has_begun;      /* the type's phases */
    size_t phase_number; /* of the next */
    LcPhase phase;
    LcUnitChoice choice;
    LcAwaitedWave wave; /* that the present phase would begin */
    LcOutcome outcome;

    double earlier_shares;
    int64_t pace_start;   /* when computing began, in monotonic microseconds */
    double pace_fraction; /* how much was done by then */
    pthread_mutex_t progress_lock;
    LcProgress progress;
};

static void start_report(LcJob *job)
{
    job->report = lc_report_new();
    job->outcome.summary = lc_report_summary(job->report);
    job->outcome.warnings = lc_report_warnings(job->report);
}

LcJob *lc_job_new(const LcJobType *type, const json_t *parameters, GError **error)
{
    json_t *resolved = lc_parameters_resolve(type->parameters, parameters, error);
    if (!resolved)
        return NULL;
    LcJob *job = g_new0(LcJob, 1);
    lc_request_init(&job->request, type, resolved);
    job->handover_seconds = INFINITY;
    job->given_parameters = json_deep_copy(resolved);
    job->outcome.tables = g_ptr_array_new_with_free_func((GDestroyNotify)lc_table_free);
    start_report(job);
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

LcJob *lc_job_new_import(const LcJobType *type, LcDataset *dataset)
{
    LcJob *job = lc_job_new(type, NULL, NULL);
    g_assert(job);
    adopt(job, type->inputs, dataset);
    return job;
}

void lc_job_free(LcJob *job)
{
    if (!job)
        return;
    g_clear_pointer(&job->unit_store, lc_unit_store_free);
    g_clear_error(&job->outcome.error);
    g_ptr_array_unref(job->outcome.tables);
    json_decref(job->outcome.provenance);
    g_clear_pointer(&job->files_to_checksum, g_ptr_array_unref);
    lc_report_free(job->report);
    json_decref(job->given_parameters);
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

void lc_job_set_reference(LcJob *job, const json_t *reference)
{
    job->request.reference = json_is_object(reference) ? json_deep_copy(reference) : NULL;
}

void lc_job_set_dry_run(LcJob *job)
{
    job->is_dry_run = true;
}

void lc_job_set_owner(LcJob *job, int64_t owner)
{
    job->owner = owner;
}

int64_t lc_job_owner(const LcJob *job)
{
    return job->owner;
}

void lc_job_set_unit_store(LcJob *job, LcUnitStore *unit_store)
{
    job->unit_store = unit_store;
    job->request.only_merges = unit_store && unit_store->joins_parts;
}

void lc_job_hand_over_from(LcJob *job, double divisible_seconds)
{
    job->handover_seconds = divisible_seconds;
}

const LcEstimate *lc_job_handover(const LcJob *job)
{
    double most = job->estimate.divisible_seconds + job->estimate.further_seconds;
    return most > job->handover_seconds || lc_job_awaited_wave(job) ? &job->estimate : NULL;
}

const LcAwaitedWave *lc_job_awaited_wave(const LcJob *job)
{
    return job->choice.halts && job->request.only_merges ? &job->wave : NULL;
}

const LcRequest *lc_job_request(const LcJob *job)
{
    return &job->request;
}

json_t *lc_job_identity(const LcJob *job)
{
    json_t *identity = lc_request_provenance(&job->request);
    json_object_set_new(identity, "program", lc_program_identity());
    return identity;
}

void lc_job_set_progress(LcJob *job, LcProgress progress)
{
    pthread_mutex_lock(&job->progress_lock);
    progress.fraction = fmax(progress.fraction, job->progress.fraction);
    job->progress = progress;
    pthread_mutex_unlock(&job->progress_lock);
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

bool lc_job_only_plans(const LcJob *job)
{
    return job->is_dry_run || !job->request.type->next_phase;
}

const LcOutcome *lc_job_outcome(const LcJob *job)
{
    return &job->outcome;
}

json_t *lc_outcome_to_json(const LcOutcome *outcome)
{
    return json_pack("{s:O?, s:O?, s:O?}", "summary", outcome->summary, "warnings",
                     outcome->warnings, "provenance", outcome->provenance);
}

static void show_phase(LcJob *job, const char *name)
{
    pthread_mutex_lock(&job->progress_lock);
    job->progress.phase = name;
    pthread_mutex_unlock(&job->progress_lock);
}

/* Notes that the fraction `done` of the current phase is merged. Units that came from the unit
 * store, and so were not computed, restart the measurement of speed. */
static void note_progress(LcJob *job, double done, bool was_computed)
{
    /* The phases' shares are estimates, and only a job that has succeeded may show 1. */
    double fraction = fmin(job->earlier_shares + done * job->phase.share, 0.999);
    int64_t now = g_get_monotonic_time();
    if (!was_computed) {
        job->pace_start = now;
        job->pace_fraction = fraction;
    }
    double elapsed = (double)(now - job->pace_start) / G_USEC_PER_SEC;
    double gained = fraction - job->pace_fraction;
    pthread_mutex_lock(&job->progress_lock);
    job->progress.fraction = fmax(fraction, job->progress.fraction);
    job->progress.seconds_computed = elapsed;
    if (gained >= MIN_FRACTION_TO_FORECAST * (1 - job->pace_fraction))
        job->progress.seconds_left = elapsed * (1 - fraction) / gained;
    pthread_mutex_unlock(&job->progress_lock);
}

static bool check_budget(const LcEstimate *estimate, size_t memory_budget, GError **error)
{
    if (estimate->shared_bytes <= memory_budget &&
        estimate->thread_bytes <= memory_budget - estimate->shared_bytes)
        return true;
    double needed = (double)estimate->shared_bytes + (double)estimate->thread_bytes;
    return lc_fail(error, LC_ERROR_LIMIT,
                   "the job needs %.0f MB of memory even on one thread, but the budget of a job is "
                   "%.0f MB%s%s",
                   ceil(needed / 1e6), floor((double)memory_budget / 1e6),
                   estimate->advice ? "; " : "", estimate->advice ? estimate->advice : "");
}

/* The job's cost in this process, which is smaller if its parts are computed elsewhere. */
static LcEstimate own_estimate(const LcJob *job)
{
    LcEstimate own = job->estimate;
    if (job->request.only_merges || lc_job_handover(job)) {
        own.shared_bytes = own.merge_shared_bytes;
        own.thread_bytes = own.merge_thread_bytes;
    }
    return own;
}

static double in_tenths(double seconds)
{
    return fmax(round(10 * seconds), 1) / 10;
}

static void report_estimate(LcReport *report, const LcEstimate *estimate, double plan_seconds,
                            LcResources resources)
{
    size_t threads = resources.n_workers;
    while (threads > 1 && estimate->shared_bytes + threads * estimate->thread_bytes +
                                  (threads - 1) * resources.worker_bytes >
                              resources.memory_budget)
        threads--;
    LcReport *section = lc_report_section(report, "estimate");
    lc_report_count(section, "threads", threads);
    lc_report_number(section, "seconds",
                     in_tenths(plan_seconds + estimate->seconds / (double)threads));
    lc_report_number(section, "cpu_seconds", in_tenths(plan_seconds + estimate->seconds));
    if (estimate->further_seconds > 0) {
        double most = estimate->seconds + estimate->further_seconds;
        lc_report_number(section, "max_seconds", in_tenths(plan_seconds + most / (double)threads));
        lc_report_number(section, "max_cpu_seconds", in_tenths(plan_seconds + most));
    }
    lc_report_count(section, "memory_bytes",
                    estimate->shared_bytes + threads * estimate->thread_bytes);
}

static double thread_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* So that the allocator's whims seldom change an estimate. */
static size_t rounded_to_slack(int64_t bytes)
{
    return (size_t)MAX(bytes, 0) / LC_ALLOWANCE_SLACK * LC_ALLOWANCE_SLACK;
}

/* A job needs its plan's memory beside that of its work, and at least what the plan took at its
 * peak. */
static void add_plan(size_t *shared_bytes, size_t thread_bytes, const LcAllowance *allowance)
{
    size_t peak = rounded_to_slack((int64_t)allowance->peak);
    *shared_bytes =
        MAX(*shared_bytes + rounded_to_slack(allowance->held), peak - MIN(peak, thread_bytes));
}

static bool plan_within(LcJob *job, LcAllowance *allowance, GError **error)
{
    LcEstimate *estimate = &job->estimate;
    lc_allowance_swap(allowance);
    job->state = job->request.type->plan(&job->request, job->report, &job->stop, estimate, error);
    /* A loop that was cut short for memory may have left the plan incomplete, and no error. */
    bool ok = job->state && lc_allowance_check(0, error);
    lc_allowance_swap(NULL);
    add_plan(&estimate->shared_bytes, estimate->thread_bytes, allowance);
    add_plan(&estimate->merge_shared_bytes, estimate->merge_thread_bytes, allowance);
    return ok;
}

bool lc_job_plan(LcJob *job, LcResources resources, LcCache *cache, LcAllowance *allowance,
                 LcEstimate *estimate, GError **error)
{
    job->request.cache = cache;
    job->request.memory_budget = resources.memory_budget;
    show_phase(job, "reading inputs");
    double began = thread_seconds();
    if (!lc_job_check_inputs(job, error) || !plan_within(job, allowance, error))
        return false;
    lc_request_warn_of_builds(&job->request, job->report);
    show_phase(job, "waiting");
    LcEstimate own = own_estimate(job);
    LcEstimate of_plan = {.shared_bytes =
                              rounded_to_slack(MIN(allowance->held, (int64_t)allowance->granted))};
    *estimate = job->is_dry_run || lc_job_handover(job) ? of_plan : own;
    if (!job->is_dry_run)
        return check_budget(&own, resources.memory_budget, error);
    g_autoptr(GError) refusal = NULL;
    if (!check_budget(&own, resources.memory_budget, &refusal))
        lc_report_warn(job->report, "over_memory_budget", "%s", refusal->message);
    /* The job will plan again. In quarters of a second, so that small jobs' estimates repeat. */
    double plan_seconds = floor(4 * (thread_seconds() - began)) / 4;
    report_estimate(job->report, &job->estimate, plan_seconds, resources);
    job->estimate = (LcEstimate){0}; /* so that it is not handed over */
    return true;
}

static void free_state(LcJob *job)
{
    if (job->state && job->request.type->free_state)
        job->request.type->free_state(job->state);
    job->state = NULL;
}

void lc_job_drop_plan(LcJob *job)
{
    free_state(job);
    job->estimate = (LcEstimate){0};
    lc_report_free(job->report);
    start_report(job);
    json_decref(job->request.parameters);
    job->request.parameters = json_deep_copy(job->given_parameters);
    show_phase(job, "waiting");
}

static bool next_phase_of_type(LcJob *job, GError **error)
{
    const LcJobType *type = job->request.type;
    if (!job->has_begun && job->unit_store) {
        /* Not sooner, since the job's identity includes the checksums of its inputs. */
        g_autoptr(json_t) identity = lc_job_identity(job);
        if (!job->unit_store->begin(job->unit_store, identity, &job->stop, error))
            return false;
    }
    job->has_begun = true;
    if (type->next_phase && !type->next_phase(job->state, &job->phase, error))
        return false;
    size_t number = job->phase_number;
    job->phase_number = 1 + (job->phase.role == LC_PHASE_CONCLUDING ? number | UINT32_MAX : number);
    job->choice = (LcUnitChoice){.wanted.end = job->phase.n_units};
    job->wave = (LcAwaitedWave){number, job->phase.wave_seconds, job->earlier_shares};
    return !job->unit_store ||
           job->unit_store->choose(job->unit_store, number, &job->phase, &job->choice, error);
}

static void begin_checksums(LcJob *job)
{
    g_autoptr(GPtrArray) datasets = lc_request_datasets(&job->request);
    job->files_to_checksum = lc_files_to_checksum(datasets);
    job->phase = lc_checksum_phase(job->files_to_checksum);
    job->choice = (LcUnitChoice){.wanted.end = job->phase.n_units};
}

static bool finish(LcJob *job, GError **error)
{
    const LcJobType *type = job->request.type;
    bool has_result = type->finish && !(job->unit_store && job->unit_store->makes_a_part);
    return !has_result || type->finish(job->state, job->outcome.tables, error);
}

bool lc_job_advance(LcJob *job, LcPhase *phase, LcUnitRange *units, GError **error)
{
    job->earlier_shares += job->phase.share;
    *phase = job->phase = (LcPhase){0};
    if (job->is_dry_run)
        return true;
    if (!job->files_to_checksum)
        begin_checksums(job);
    else if (lc_job_handover(job))
        return true;
    else if (!next_phase_of_type(job, error))
        return false;
    if (job->choice.halts)
        return true;
    *phase = job->phase;
    *units = job->choice.wanted;
    show_phase(job, phase->name ? phase->name : "finishing");
    if (job->earlier_shares == 0)
        note_progress(job, 0, false);
    if (phase->n_units > 0 && units->first == units->end)
        note_progress(job, 1, false);
    return phase->name || finish(job, error);
}

GBytes *lc_job_run_unit(const LcJob *job, size_t unit, void **scratch, GError **error)
{
    const LcPhase *phase = &job->phase;
    if (lc_range_has(job->choice.known, unit))
        return g_bytes_new(NULL, 0);
    if (!*scratch && phase->new_scratch && !(*scratch = phase->new_scratch(phase->context, error)))
        return NULL;
    return phase->run_unit(phase->context, *scratch, unit, &job->stop, error);
}

bool lc_job_merge(LcJob *job, size_t unit, GBytes *output, GError **error)
{
    bool is_known = lc_range_has(job->choice.known, unit);
    if (!job->unit_store || !job->has_begun)
        job->phase.merge(job->phase.context, unit, output);
    else if (!job->unit_store->merge(job->unit_store, &job->phase, unit, is_known ? NULL : output,
                                     error))
        return false;
    LcUnitRange units = job->choice.wanted;
    size_t first = job->phase.sums ? 0 : units.first;
    note_progress(job, (double)(unit + 1 - first) / (double)(units.end - first), !is_known);
    return true;
}

void lc_job_end(LcJob *job, GError *error)
{
    free_state(job);
    g_clear_pointer(&job->unit_store, lc_unit_store_free);
    job->outcome.error = error;
    job->outcome.provenance = lc_request_provenance(&job->request);
    if (error)
        g_ptr_array_set_size(job->outcome.tables, 0);
    else if (lc_job_handover(job) || job->choice.halts)
        return;

    pthread_mutex_lock(&job->progress_lock);
    job->progress.phase = "ended";
    job->progress.fraction = error ? job->progress.fraction : 1;
    job->progress.seconds_left = 0;
    pthread_mutex_unlock(&job->progress_lock);
}
