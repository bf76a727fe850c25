#include "queue/queue.h"

#include "jobs/checkpoint.h"
#include "jobs/order.h"
#include "jobs/pool.h"
#include "jobs/threads.h"
#include "queue/endings.h"
#include "queue/import_child.h"
#include "queue/places.h"
#include "queue/recovery.h"
#include "service/log.h"
#include "service/problem.h"
#include "slurm/home.h"
#include "slurm/slurm.h"
#include "store/datasets.h"
#include "store/dispatch.h"

#include <math.h>

enum {
    RETRY_SECONDS = 2,
    WATCH_SECONDS = 1,
    CHECKPOINT_GRACE_SECONDS = 2,
    CHECKPOINT_MIN_FREE_BYTES = 64 * LC_MEGABYTE,
};

/* Each user has `running_jobs` places in each, so that long jobs hold up neither an upload nor
 * anyone else. */
typedef enum {
    IMPORT,
    JOB,
    DRY_RUN,
} Lane;

struct LcQueue {
    const LcStore *store;
    LcAlarms *alarms;
    int lane_width;
    LcJobType import_type;
    LcPool *pool;
    LcSlurm *slurm; /* or NULL */
    pthread_t dispatcher;
    bool has_dispatcher;

    pthread_mutex_t mutex;
    pthread_cond_t has_changed;
    GHashTable *runs; /* an id to its Run */
    bool may_have_work;
    bool is_stopping;
};

/* A job that is in the pool or on the cluster, or about to enter the pool. */
typedef struct {
    LcQueue *queue;
    Lane lane;
    char *id;
    LcJob *job;
    int64_t n_crashes; /* that count against it */
    json_t *order;     /* for the cluster, if there is one */
    bool was_handed_over;

    /* Of a dry run. */
    LcSubmission *submission;
    LcDryRunEnded ended;
    void *data;
} Run;

static Run *new_run(LcQueue *queue, Lane lane, const char *id, LcJob *job)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.queue = queue, .lane = lane, .id = g_strdup(id), .job = job};
    return run;
}

static void free_run(Run *run)
{
    lc_job_free(run->job);
    json_decref(run->order);
    lc_submission_free(run->submission);
    g_free(run->id);
    g_free(run);
}

static const char *current_job(void)
{
    const Run *run = lc_pool_current_data();
    if (!lc_pool_is_worker())
        return LC_NO_JOB;
    return run ? run->id : NULL;
}

static json_t *describe(const Run *run)
{
    return json_pack("{s:I, s:I}", "owner", (json_int_t)lc_job_owner(run->job), "crashes",
                     (json_int_t)run->n_crashes);
}

/* For lc_has_place(), with the lock held. */
static json_t *list_runs(const LcQueue *queue, Lane lane)
{
    json_t *list = json_object();
    GHashTableIter runs;
    g_hash_table_iter_init(&runs, queue->runs);
    for (void *id = NULL, *run = NULL; g_hash_table_iter_next(&runs, &id, &run);)
        if (((Run *)run)->lane == lane)
            json_object_set_new(list, id, describe(run));
    return list;
}

static bool enter(Run *run, GError **error)
{
    LcQueue *queue = run->queue;
    LC_LOCKED(&queue->mutex);
    if (queue->is_stopping)
        return lc_refuse(error, LC_STOPPING, "the server is stopping");
    g_autoptr(json_t) others = list_runs(queue, run->lane);
    g_autoptr(json_t) own = describe(run);
    if (!lc_has_place(others, own, queue->lane_width))
        return lc_refuse(error, LC_BUSY, "%d of yours are under way already; try again later",
                         queue->lane_width);
    g_autoptr(json_t) jobs = run->lane == DRY_RUN ? list_runs(queue, JOB) : NULL;
    if (!lc_has_place(jobs, own, INT_MAX)) /* or its crash could be laid to that job */
        return lc_refuse(error, LC_BUSY,
                         "a job runs alone after crashes; try again in five minutes");
    g_hash_table_insert(queue->runs, run->id, run);
    return true;
}

static void leave(Run *run)
{
    LcQueue *queue = run->queue;
    pthread_mutex_lock(&queue->mutex);
    g_hash_table_remove(queue->runs, run->id);
    pthread_mutex_unlock(&queue->mutex);
    free_run(run);
    lc_queue_wake(queue);
}

/* After a failure of the store's, such as a full disk. False if there is no point in trying again.
 */
static bool pause_after(LcQueue *queue, const GError *error)
{
    LC_LOCKED(&queue->mutex);
    if (!queue->is_stopping)
        lc_log_error("the queue is held up: %s", error->message);
    int64_t until = lc_time_in(RETRY_SECONDS);
    while (!queue->is_stopping && lc_cond_wait_until(&queue->has_changed, &queue->mutex, until))
        continue;
    return !queue->is_stopping;
}

static void record_ending(LcQueue *queue, Lane lane, const char *id, const LcOutcome *outcome)
{
    LcRecordEnding record = lane == IMPORT ? lc_record_import_ending : lc_record_job_ending;
    for (;;) {
        g_autoptr(GError) error = NULL;
        if (record(queue->store, queue->alarms, id, outcome, &error) || !pause_after(queue, error))
            return;
    }
}

static bool is_stopping(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    return queue->is_stopping;
}

static void conclude(Run *run, const LcOutcome *outcome)
{
    LcQueue *queue = run->queue;
    if (run->lane == DRY_RUN)
        run->ended(outcome, run->data);
    else if (!g_error_matches(outcome->error, LC_ERROR, LC_ERROR_CANCELLED))
        record_ending(queue, run->lane, run->id, outcome);
    else if (!is_stopping(queue))
        lc_store_remove(queue->store, LC_AREA_CHECKPOINTS, run->id);
    if (run->was_handed_over)
        lc_slurm_tidy(queue->slurm);
    leave(run);
}

static void conclude_with(Run *run, const GError *error)
{
    LcOutcome outcome = *lc_job_outcome(run->job);
    outcome.error = (GError *)error;
    conclude(run, &outcome);
}

static void end_run(LcJob *job, void *data);

static void replace_job(Run *run, LcJob *successor)
{
    LC_LOCKED(&run->queue->mutex);
    lc_job_set_owner(successor, lc_job_owner(run->job));
    lc_job_set_progress(successor, lc_job_progress(run->job));
    if (atomic_load(lc_job_stop(run->job)))
        lc_job_cancel(successor);
    lc_job_free(run->job);
    run->job = successor;
}

static void merge_parts(LcJob *merge, const GError *error, void *data)
{
    Run *run = data;
    if (!merge) {
        conclude_with(run, error);
        return;
    }
    replace_job(run, merge);
    lc_pool_submit(run->queue->pool, merge, end_run, run);
}

static void end_run(LcJob *job, void *data)
{
    Run *run = data;
    if (lc_job_outcome(job)->error || !lc_job_handover(job)) {
        conclude(run, lc_job_outcome(job));
        return;
    }
    g_autoptr(GError) error = NULL;
    run->was_handed_over = true;
    if (!lc_slurm_take(run->queue->slurm, run->id, job, run->order, merge_parts, run, &error))
        conclude_with(run, error);
}

static void log_lost_checkpoint(const char *folder, const GError *cause)
{
    g_autofree char *id = g_path_get_basename(folder);
    lc_log_warning("job %s goes on without a checkpoint: %s", id, cause->message);
}

static LcJob *load_job(const LcStore *store, const json_t *record, GError **error)
{
    const char *id = lc_text_at(record, "id");
    g_autofree char *inline_folder = lc_store_path(store, LC_AREA_INLINE, id);
    g_autofree char *checkpoint = lc_store_path(store, LC_AREA_CHECKPOINTS, id);
    LcCheckpointOptions options = {CHECKPOINT_GRACE_SECONDS, CHECKPOINT_MIN_FREE_BYTES,
                                   log_lost_checkpoint};
    LcJob *job = lc_job_from_record(store, record, inline_folder, error);
    if (job)
        lc_job_set_keeper(job, lc_checkpoint_new(checkpoint, options));
    return job;
}

static LcJob *load_import(const LcQueue *queue, const char *id, GError **error)
{
    LcDataset *dataset = lc_datasets_load(queue->store, id, error);
    return dataset ? lc_job_new_import(&queue->import_type, dataset) : NULL;
}

/* A job enters before it is claimed, so that a cancellation either prevents the claim or finds the
 * run. */
static bool start(LcQueue *queue, Lane lane, const json_t *record, GError **error)
{
    const char *id = lc_text_at(record, "id");
    g_autoptr(GError) fault = NULL;
    LcJob *job =
        lane == JOB ? load_job(queue->store, record, &fault) : load_import(queue, id, &fault);
    if (!job) {
        record_ending(queue, lane, id, &(LcOutcome){.error = fault});
        lc_queue_wake(queue);
        return true;
    }
    lc_job_set_owner(job, lc_integer_at(record, "owner"));
    Run *run = new_run(queue, lane, id, job);
    run->n_crashes = lc_integer_at(record, "crashes");
    if (lane == JOB && queue->slurm) {
        run->order = lc_order_of(job);
        lc_slurm_watch_for(queue->slurm, id, job);
    }
    if (!enter(run, error)) {
        free_run(run);
        return false;
    }
    g_autoptr(json_t) claimed = lane == JOB ? lc_jobs_claim(queue->store, id, error) : NULL;
    if (lane == JOB && json_array_size(claimed) == 0) {
        leave(run);
        return claimed != NULL;
    }
    lc_log("%s %s started", lane == IMPORT ? "the import of dataset" : "job", id);
    lc_pool_submit(queue->pool, job, end_run, run);
    return true;
}

static json_t *lock_and_list_runs(LcQueue *queue, Lane lane)
{
    LC_LOCKED(&queue->mutex);
    return list_runs(queue, lane);
}

/* It goes by the runs as they were before the records are read. So an import that ends in between,
 * whose record does not say that it runs, is not started again; and no place comes free for a job
 * whose elder has just found none. */
static bool fill_lane(LcQueue *queue, Lane lane, GError **error)
{
    g_autoptr(json_t) taken = lock_and_list_runs(queue, lane);
    g_autoptr(json_t) records = lane == IMPORT
                                    ? lc_datasets_importing(queue->store, queue->lane_width, error)
                                    : lc_jobs_startable(queue->store, queue->lane_width, error);
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        const char *id = lc_text_at(record, "id");
        if (json_object_get(taken, id) || !lc_has_place(taken, record, queue->lane_width))
            continue;
        if (!start(queue, lane, record, error))
            return false;
        json_object_set(taken, id, record);
    }
    return records != NULL;
}

/* Gives the id of the suspect, of which there is one at most, if it has served its probation. */
static char *release_suspect(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    GHashTableIter runs;
    g_hash_table_iter_init(&runs, queue->runs);
    for (void *value = NULL; g_hash_table_iter_next(&runs, NULL, &value);) {
        Run *run = value;
        if (run->n_crashes > 0 &&
            lc_job_progress(run->job).seconds_computed > LC_PROBATION_SECONDS) {
            run->n_crashes = 0;
            queue->may_have_work = true;
            return g_strdup(run->id);
        }
    }
    return NULL;
}

static void keep_watch(LcQueue *queue)
{
    lc_crash_watch_refresh();
    g_autofree char *id = release_suspect(queue);
    g_autoptr(json_t) cleared = id ? lc_jobs_clear_crashes(queue->store, id, NULL) : NULL;
    if (cleared)
        lc_log("job %s is no longer suspected of a crash", id);
}

/* False if a while has passed without news. */
static bool await_work(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    int64_t until = lc_time_in(WATCH_SECONDS);
    while (!queue->may_have_work && !queue->is_stopping &&
           lc_cond_wait_until(&queue->has_changed, &queue->mutex, until))
        continue;
    bool has_work = queue->may_have_work && !queue->is_stopping;
    queue->may_have_work = false;
    return has_work;
}

static void *dispatch(void *data)
{
    LcQueue *queue = data;
    while (!is_stopping(queue)) {
        keep_watch(queue);
        if (!await_work(queue))
            continue;
        g_autoptr(GError) error = NULL;
        bool is_filled = fill_lane(queue, IMPORT, &error) && fill_lane(queue, JOB, &error);
        if (!is_filled && pause_after(queue, error))
            lc_queue_wake(queue);
    }
    return NULL;
}

LcQueue *lc_queue_new(const LcStore *store, LcAlarms *alarms, unsigned n_workers,
                      const LcLimits *limits, const json_t *slurm, GError **error)
{
    g_auto(LcCrash) crash = lc_crash_watch_begin(store, current_job);
    g_autoptr(LcQueue) queue = g_new(LcQueue, 1);
    *queue = (LcQueue){
        .store = store,
        .alarms = alarms,
        .lane_width = limits->running_jobs,
        .import_type = lc_import_in_child(),
        .pool = lc_pool_new(n_workers, (size_t)limits->job_memory_mb * LC_MEGABYTE, error),
        .runs = g_hash_table_new(g_str_hash, g_str_equal),
        .may_have_work = true,
    };
    pthread_mutex_init(&queue->mutex, NULL);
    lc_cond_init(&queue->has_changed);
    if (!queue->pool || !lc_recover_jobs(store, alarms, &crash, error))
        return NULL;
    if (!lc_text_at(slurm, "shared_dir"))
        lc_home_leave(store);
    else if (!(queue->slurm = lc_slurm_new(store, slurm, error)))
        return NULL;
    queue->has_dispatcher =
        lc_thread_start(&queue->dispatcher, "dispatcher", dispatch, queue, error);
    return queue->has_dispatcher ? g_steal_pointer(&queue) : NULL;
}

void lc_queue_stop(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    queue->is_stopping = true;
    pthread_cond_broadcast(&queue->has_changed);
    GHashTableIter runs;
    g_hash_table_iter_init(&runs, queue->runs);
    for (void *run = NULL; g_hash_table_iter_next(&runs, NULL, &run);)
        lc_job_cancel(((Run *)run)->job);
}

void lc_queue_free(LcQueue *queue)
{
    if (!queue)
        return;
    lc_queue_stop(queue);
    if (queue->has_dispatcher)
        pthread_join(queue->dispatcher, NULL);
    if (queue->slurm)
        lc_slurm_stop(queue->slurm); /* each of the two hands jobs to the other */
    lc_pool_free(queue->pool);
    lc_slurm_free(queue->slurm);
    lc_crash_watch_end();
    g_hash_table_unref(queue->runs);
    pthread_cond_destroy(&queue->has_changed);
    pthread_mutex_destroy(&queue->mutex);
    g_free(queue);
}

void lc_queue_wake(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    queue->may_have_work = true;
    pthread_cond_broadcast(&queue->has_changed);
}

static bool cancel_run(LcQueue *queue, const char *id)
{
    LC_LOCKED(&queue->mutex);
    const Run *run = g_hash_table_lookup(queue->runs, id);
    if (run)
        lc_job_cancel(run->job);
    return run != NULL;
}

void lc_queue_drop(LcQueue *queue, const char *id)
{
    lc_alarms_announce(queue->alarms, id);
    if (!cancel_run(queue, id))
        lc_store_remove(queue->store, LC_AREA_CHECKPOINTS, id);
}

static void add_progress(void *id, void *run, void *all)
{
    LcProgress progress = lc_job_progress(((Run *)run)->job);
    json_object_set_new(all, id,
                        json_pack("{s:f, s:s?, s:o?}", "progress", progress.fraction, "phase",
                                  progress.phase, "seconds_left",
                                  json_real(ceil(progress.seconds_left))));
}

json_t *lc_queue_progress(LcQueue *queue)
{
    json_t *all = json_object();
    LC_LOCKED(&queue->mutex);
    g_hash_table_foreach(queue->runs, add_progress, all);
    return all;
}

bool lc_queue_dry_run(LcQueue *queue, LcSubmission *submission, LcDryRunEnded ended, void *data,
                      GError **error)
{
    Run *run = new_run(queue, DRY_RUN, lc_staging_id(submission->inline_files),
                       g_steal_pointer(&submission->job));
    run->submission = submission;
    run->ended = ended;
    run->data = data;
    lc_job_set_dry_run(run->job);
    if (queue->slurm)
        lc_slurm_watch_for(queue->slurm, run->id, run->job);
    if (!enter(run, error)) {
        g_prefix_error(error, "cannot start a dry run: ");
        free_run(run);
        return false;
    }
    lc_pool_submit(queue->pool, run->job, end_run, run);
    return true;
}
