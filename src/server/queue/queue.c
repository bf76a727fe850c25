#include "server/queue/queue.h"

#include "base/threads.h"
#include "engine/checkpoint.h"
#include "engine/job_spec.h"
#include "server/queue/import_child.h"
#include "server/queue/job_record.h"
#include "server/queue/recovery.h"
#include "server/queue/runs.h"
#include "server/queue/slots.h"
#include "server/service/log.h"
#include "server/slurm/home.h"
#include "server/store/datasets.h"
#include "server/store/dispatch.h"
#include "server/store/quotas.h"

#include <malloc.h>
#include <math.h>

enum {
    WATCH_SECONDS = 1,
    DRY_RUN_PATIENCE_SECONDS = 10,
    CHECKPOINT_GRACE_SECONDS = 2,
    CHECKPOINT_MIN_FREE_BYTES = 64 * LC_MEGABYTE,
};

static const char *current_job(void)
{
    const LcRun *run = lc_pool_current_data();
    if (!lc_pool_is_worker())
        return LC_NO_JOB;
    return run ? run->id : NULL;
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
    uint64_t room = lc_quotas_room_for_result(store, id, 0, error);
    g_prefix_error(error, "cannot start the job: ");
    LcCheckpointOptions options = {CHECKPOINT_GRACE_SECONDS, CHECKPOINT_MIN_FREE_BYTES,
                                   log_lost_checkpoint, room};
    LcJob *job = room > 0 ? lc_job_from_record(store, record, inline_folder, error) : NULL;
    if (job)
        lc_job_set_unit_store(job, lc_checkpoint_new(checkpoint, options));
    return job;
}

static LcJob *load_import(const LcQueue *queue, const char *id, GError **error)
{
    LcDataset *dataset = lc_datasets_load(queue->store, id, error);
    return dataset ? lc_job_new_import(&queue->import_type, dataset) : NULL;
}

/* The run takes its slot before the job is marked as running in the database, so that a
 * cancellation either prevents that mark or finds the run to stop. */
static bool start(LcQueue *queue, LcLane lane, const json_t *record, GError **error)
{
    const char *id = lc_text_at(record, "id");
    g_autoptr(GError) fault = NULL;
    LcJob *job = lane == LC_LANE_JOB ? load_job(queue->store, record, &fault)
                                     : load_import(queue, id, &fault);
    if (!job) {
        lc_queue_record_outcome(queue, lane, id, &(LcOutcome){.error = fault}, NULL);
        lc_queue_wake(queue);
        return true;
    }
    lc_job_set_owner(job, lc_integer_at(record, "owner"));
    LcRun *run = lc_run_new(queue, lane, id, job);
    run->n_crashes = lc_integer_at(record, "crashes");
    if (lane == LC_LANE_JOB && queue->slurm) {
        run->spec = lc_job_spec(job);
        lc_slurm_set_handover(queue->slurm, id, job);
    }
    if (!lc_run_enter(run, error)) {
        lc_run_free(run);
        return false;
    }
    g_autoptr(json_t) claimed = lane == LC_LANE_JOB ? lc_jobs_claim(queue->store, id, error) : NULL;
    if (lane == LC_LANE_JOB && json_array_size(claimed) == 0) {
        lc_run_leave(run);
        return claimed != NULL;
    }
    lc_log("%s %s started", lane == LC_LANE_IMPORT ? "the import of dataset" : "job", id);
    lc_run_submit(run);
    return true;
}

/* Starts what can start in the lane. The runs are listed before the records are read, for two
 * reasons. An import that ends in between is not started again, although its record does not show
 * that it ran. And a slot that comes free in between cannot go to a newer job, past an older one
 * that has just found none. */
static bool fill_lane(LcQueue *queue, LcLane lane, GError **error)
{
    g_autoptr(json_t) taken = lc_queue_list_runs(queue, lane);
    g_autoptr(json_t) records =
        lane == LC_LANE_IMPORT ? lc_datasets_importing(queue->store, queue->slots_per_user, error)
                               : lc_jobs_startable(queue->store, queue->slots_per_user, error);
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        const char *id = lc_text_at(record, "id");
        if (json_object_get(taken, id) || !lc_has_free_slot(taken, record, queue->slots_per_user))
            continue;
        if (!start(queue, lane, record, error))
            return false;
        json_object_set(taken, id, record);
    }
    return records != NULL;
}

/* Clears the suspect (see recovery.h; at most one runs) once it has computed for
 * LC_PROBATION_SECONDS, and returns its id. Otherwise returns NULL. */
static char *clear_suspect(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    GHashTableIter runs;
    g_hash_table_iter_init(&runs, queue->runs);
    for (void *value = NULL; g_hash_table_iter_next(&runs, NULL, &value);) {
        LcRun *run = value;
        if (run->n_crashes > 0 &&
            lc_job_progress(run->job).seconds_computed > LC_PROBATION_SECONDS) {
            run->n_crashes = 0;
            queue->may_have_work = true;
            return g_strdup(run->id);
        }
    }
    return NULL;
}

static void check_crash_state(LcQueue *queue)
{
    lc_crash_watch_refresh();
    g_autofree char *id = clear_suspect(queue);
    g_autoptr(json_t) cleared = id ? lc_jobs_clear_crashes(queue->store, id, NULL) : NULL;
    if (cleared)
        lc_log("job %s is no longer suspected of a crash", id);
}

/* A dry run ends when its caller has left, and does not keep the caller waiting for a long job. */
static void watch_dry_runs(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    GHashTableIter runs;
    g_hash_table_iter_init(&runs, queue->runs);
    for (void *value = NULL; g_hash_table_iter_next(&runs, NULL, &value);) {
        LcRun *run = value;
        if (!run->caller.has_left)
            continue;
        if (!run->patient_until || !g_str_equal(lc_job_progress(run->job).phase, "waiting"))
            run->patient_until = lc_time_in(DRY_RUN_PATIENCE_SECONDS);
        run->has_waited_too_long = g_get_monotonic_time() > run->patient_until;
        if (run->has_waited_too_long || run->caller.has_left(run->caller.data))
            lc_job_cancel(run->job);
    }
}

/* Waits for WATCH_SECONDS at most, and returns whether there may be work to start. */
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

static bool is_idle(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    return g_hash_table_size(queue->runs) == 0;
}

static void *dispatch(void *data)
{
    LcQueue *queue = data;
    while (!lc_queue_is_stopping(queue)) {
        check_crash_state(queue);
        watch_dry_runs(queue);
        if (!await_work(queue))
            continue;
        g_autoptr(GError) error = NULL;
        bool is_filled =
            fill_lane(queue, LC_LANE_IMPORT, &error) && fill_lane(queue, LC_LANE_JOB, &error);
        if (!is_filled && lc_queue_pause_after(queue, error))
            lc_queue_wake(queue);
        if (is_idle(queue))
            malloc_trim(0); /* free() keeps the gaps between blocks that are in use */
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
        .slots_per_user = limits->running_jobs,
        .import_type = lc_import_in_child(),
        .pool = lc_pool_new((LcResources){n_workers, (size_t)limits->job_memory_mb * LC_MEGABYTE,
                                          .is_shared = true},
                            error),
        .runs = g_hash_table_new(g_str_hash, g_str_equal),
        .may_have_work = true,
    };
    pthread_mutex_init(&queue->mutex, NULL);
    lc_cond_init(&queue->has_changed);
    if (!queue->pool || !lc_recover_jobs(store, alarms, &crash, error))
        return NULL;
    if (!lc_text_at(slurm, "shared_dir"))
        lc_home_remove(store);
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
        lc_job_cancel(((LcRun *)run)->job);
}

void lc_queue_free(LcQueue *queue)
{
    if (!queue)
        return;
    lc_queue_stop(queue);
    if (queue->has_dispatcher)
        pthread_join(queue->dispatcher, NULL);
    if (queue->slurm)
        lc_slurm_stop(queue->slurm); /* first, since it submits jobs to the pool */
    lc_pool_free(queue->pool);
    lc_slurm_free(queue->slurm);
    lc_crash_watch_end();
    g_hash_table_unref(queue->runs);
    pthread_cond_destroy(&queue->has_changed);
    pthread_mutex_destroy(&queue->mutex);
    g_free(queue);
}

static bool cancel_run(LcQueue *queue, const char *id)
{
    LC_LOCKED(&queue->mutex);
    LcRun *run = g_hash_table_lookup(queue->runs, id);
    if (!run)
        return false;
    run->is_dropped = true;
    lc_job_cancel(run->job);
    return true;
}

void lc_queue_drop(LcQueue *queue, const char *id)
{
    lc_alarms_announce(queue->alarms, id);
    if (!cancel_run(queue, id))
        lc_store_remove(queue->store, LC_AREA_CHECKPOINTS, id);
}

static void add_progress(void *id, void *run, void *all)
{
    LcProgress progress = lc_job_progress(((LcRun *)run)->job);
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

bool lc_queue_dry_run(LcQueue *queue, LcSubmission *submission, LcDryRunCaller caller,
                      GError **error)
{
    LcRun *run = lc_run_new(queue, LC_LANE_DRY_RUN, lc_staging_id(submission->inline_files),
                            g_steal_pointer(&submission->job));
    run->submission = submission;
    run->caller = caller;
    lc_job_set_dry_run(run->job);
    if (queue->slurm)
        lc_slurm_set_handover(queue->slurm, run->id, run->job);
    if (!lc_run_enter(run, error)) {
        g_prefix_error(error, "cannot start a dry run: ");
        lc_run_free(run);
        return false;
    }
    lc_run_submit(run);
    return true;
}
