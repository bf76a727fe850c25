#include "queue/queue.h"

#include "jobs/pool.h"
#include "jobs/threads.h"
#include "queue/endings.h"
#include "service/log.h"
#include "service/problem.h"
#include "store/datasets.h"

#include <math.h>

enum {
    RETRY_SECONDS = 2
};

/* Each has `running_jobs` places of its own, so that long jobs never hold up an upload. */
typedef enum {
    IMPORT,
    JOB,
    DRY_RUN,
    N_LANES,
} Lane;

struct LcQueue {
    const LcStore *store;
    LcAlarms *alarms;
    int lane_width;
    LcPool *pool;
    pthread_t dispatcher;
    bool has_dispatcher;

    pthread_mutex_t mutex;
    pthread_cond_t has_changed;
    GHashTable *runs; /* an id to its Run */
    int n_runs[N_LANES];
    bool may_have_work;
    bool is_stopping;
};

/* A job that is in the pool, or about to enter it. */
typedef struct {
    LcQueue *queue;
    Lane lane;
    char *id;
    LcJob *job;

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
    lc_submission_free(run->submission);
    g_free(run->id);
    g_free(run);
}

static bool enter(Run *run, GError **error)
{
    LcQueue *queue = run->queue;
    LC_LOCKED(&queue->mutex);
    if (queue->is_stopping)
        return lc_refuse(error, LC_STOPPING, "the server is stopping");
    if (queue->n_runs[run->lane] >= queue->lane_width)
        return lc_refuse(error, LC_BUSY, "%d are under way already; try again later",
                         queue->lane_width);
    g_hash_table_insert(queue->runs, run->id, run);
    queue->n_runs[run->lane]++;
    return true;
}

static void leave(Run *run)
{
    LcQueue *queue = run->queue;
    pthread_mutex_lock(&queue->mutex);
    g_hash_table_remove(queue->runs, run->id);
    queue->n_runs[run->lane]--;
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
        lc_log("the queue is held up: %s", error->message);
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

static void end_run(LcJob *job, void *data)
{
    Run *run = data;
    const LcOutcome *outcome = lc_job_outcome(job);
    if (run->lane == DRY_RUN)
        run->ended(outcome, run->data);
    else if (!g_error_matches(outcome->error, LC_ERROR, LC_ERROR_CANCELLED))
        record_ending(run->queue, run->lane, run->id, outcome);
    leave(run);
}

static LcJob *load(const LcStore *store, Lane lane, const json_t *record, GError **error)
{
    const char *id = lc_text_at(record, "id");
    if (lane == JOB) {
        g_autofree char *inline_folder = lc_store_path(store, LC_AREA_INLINE, id);
        return lc_job_from_record(store, record, inline_folder, error);
    }
    LcDataset *dataset = lc_datasets_load(store, id, error);
    return dataset ? lc_job_new_import(dataset) : NULL;
}

/* A job enters before it is claimed, so that a cancellation either prevents the claim or finds the
 * run. */
static bool start(LcQueue *queue, Lane lane, const json_t *record, GError **error)
{
    const char *id = lc_text_at(record, "id");
    g_autoptr(GError) fault = NULL;
    LcJob *job = load(queue->store, lane, record, &fault);
    if (!job) {
        record_ending(queue, lane, id, &(LcOutcome){.error = fault});
        lc_queue_wake(queue);
        return true;
    }
    Run *run = new_run(queue, lane, id, job);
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

/* Gives the free places in `lane`, and a set of the ids of all runs. */
static int count_places(LcQueue *queue, Lane lane, json_t *taken)
{
    LC_LOCKED(&queue->mutex);
    GHashTableIter runs;
    g_hash_table_iter_init(&runs, queue->runs);
    for (void *id = NULL; g_hash_table_iter_next(&runs, &id, NULL);)
        json_object_set_new(taken, id, json_true());
    return queue->lane_width - queue->n_runs[lane];
}

static bool fill_lane(LcQueue *queue, Lane lane, GError **error)
{
    /* An import's record does not say that it runs. With `taken` from before the records are read,
     * one that ends in between is not started again. */
    g_autoptr(json_t) taken = json_object();
    int n_places = count_places(queue, lane, taken);
    g_autoptr(json_t) records = lane == IMPORT
                                    ? lc_datasets_importing(queue->store, queue->lane_width, error)
                                    : lc_jobs_startable(queue->store, n_places, error);
    for (size_t i = 0; i < json_array_size(records) && n_places > 0; i++) {
        const json_t *record = json_array_get(records, i);
        if (json_object_get(taken, lc_text_at(record, "id")))
            continue;
        if (!start(queue, lane, record, error))
            return false;
        n_places--;
    }
    return records != NULL;
}

static bool await_work(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    while (!queue->may_have_work && !queue->is_stopping)
        pthread_cond_wait(&queue->has_changed, &queue->mutex);
    queue->may_have_work = false;
    return !queue->is_stopping;
}

static void *dispatch(void *data)
{
    LcQueue *queue = data;
    while (await_work(queue)) {
        g_autoptr(GError) error = NULL;
        bool is_filled = fill_lane(queue, IMPORT, &error) && fill_lane(queue, JOB, &error);
        if (!is_filled && pause_after(queue, error))
            lc_queue_wake(queue);
    }
    return NULL;
}

LcQueue *lc_queue_new(const LcStore *store, LcAlarms *alarms, unsigned n_workers,
                      const LcLimits *limits, GError **error)
{
    g_autoptr(json_t) interrupted = lc_jobs_requeue(store, error);
    if (!interrupted)
        return NULL;
    for (size_t i = 0; i < json_array_size(interrupted); i++)
        lc_log("job %s was interrupted, and is queued again",
               lc_text_at(json_array_get(interrupted, i), "id"));

    g_autoptr(LcQueue) queue = g_new(LcQueue, 1);
    *queue = (LcQueue){
        .store = store,
        .alarms = alarms,
        .lane_width = limits->running_jobs,
        .pool = lc_pool_new(n_workers, (size_t)limits->job_memory_mb * LC_MEGABYTE, error),
        .runs = g_hash_table_new(g_str_hash, g_str_equal),
        .may_have_work = true,
    };
    pthread_mutex_init(&queue->mutex, NULL);
    lc_cond_init(&queue->has_changed);
    queue->has_dispatcher =
        queue->pool && lc_thread_start(&queue->dispatcher, "dispatcher", dispatch, queue, error);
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
    lc_pool_free(queue->pool);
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

void lc_queue_drop(LcQueue *queue, const char *id)
{
    lc_alarms_announce(queue->alarms, id);
    LC_LOCKED(&queue->mutex);
    const Run *run = g_hash_table_lookup(queue->runs, id);
    if (run)
        lc_job_cancel(run->job);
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
    if (!enter(run, error)) {
        g_prefix_error(error, "cannot start a dry run: ");
        free_run(run);
        return false;
    }
    lc_pool_submit(queue->pool, run->job, end_run, run);
    return true;
}
