#include "server/queue/runs.h"

#include "base/threads.h"
#include "server/queue/outcomes.h"
#include "server/queue/slots.h"
#include "server/service/log.h"
#include "server/service/problem.h"

enum {
    RETRY_SECONDS = 2
};

LcRun *lc_run_new(LcQueue *queue, LcLane lane, const char *id, LcJob *job)
{
    LcRun *run = g_new(LcRun, 1);
    *run = (LcRun){.queue = queue, .lane = lane, .id = g_strdup(id), .job = job};
    return run;
}

void lc_run_free(LcRun *run)
{
    lc_job_free(run->job);
    json_decref(run->spec);
    lc_submission_free(run->submission);
    g_free(run->id);
    g_free(run);
}

static json_t *describe(const LcRun *run)
{
    return json_pack("{s:I, s:I}", "owner", (json_int_t)lc_job_owner(run->job), "crashes",
                     (json_int_t)run->n_crashes);
}

/* For lc_has_free_slot(), with the lock held. */
static json_t *list_runs(const LcQueue *queue, LcLane lane)
{
    json_t *list = json_object();
    GHashTableIter runs;
    g_hash_table_iter_init(&runs, queue->runs);
    for (void *id = NULL, *run = NULL; g_hash_table_iter_next(&runs, &id, &run);)
        if (((LcRun *)run)->lane == lane)
            json_object_set_new(list, id, describe(run));
    return list;
}

json_t *lc_queue_list_runs(LcQueue *queue, LcLane lane)
{
    LC_LOCKED(&queue->mutex);
    return list_runs(queue, lane);
}

bool lc_run_enter(LcRun *run, GError **error)
{
    LcQueue *queue = run->queue;
    LC_LOCKED(&queue->mutex);
    if (queue->is_stopping)
        return lc_refuse(error, LC_STOPPING, "the server is stopping");
    g_autoptr(json_t) others = list_runs(queue, run->lane);
    g_autoptr(json_t) own = describe(run);
    if (!lc_has_free_slot(others, own, queue->slots_per_user))
        return lc_refuse(error, LC_BUSY, "%d of yours are under way already; try again later",
                         queue->slots_per_user);
    g_autoptr(json_t) jobs = run->lane == LC_LANE_DRY_RUN ? list_runs(queue, LC_LANE_JOB) : NULL;
    if (!lc_has_free_slot(jobs, own, INT_MAX)) /* or its crash could be blamed on the lone job */
        return lc_refuse(error, LC_BUSY,
                         "a job runs alone after crashes; try again in five minutes");
    g_hash_table_insert(queue->runs, run->id, run);
    return true;
}

void lc_queue_wake(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    queue->may_have_work = true;
    pthread_cond_broadcast(&queue->has_changed);
}

void lc_run_leave(LcRun *run)
{
    LcQueue *queue = run->queue;
    pthread_mutex_lock(&queue->mutex);
    g_hash_table_remove(queue->runs, run->id);
    pthread_mutex_unlock(&queue->mutex);
    lc_run_free(run);
    lc_queue_wake(queue);
}

bool lc_queue_pause_after(LcQueue *queue, const GError *error)
{
    LC_LOCKED(&queue->mutex);
    if (!queue->is_stopping)
        lc_log_error("the queue is held up: %s", error->message);
    int64_t until = lc_time_in(RETRY_SECONDS);
    while (!queue->is_stopping && lc_cond_wait_until(&queue->has_changed, &queue->mutex, until))
        continue;
    return !queue->is_stopping;
}

void lc_queue_record_outcome(LcQueue *queue, LcLane lane, const char *id, const LcOutcome *outcome,
                             const LcStop *is_dropped)
{
    for (;;) {
        g_autoptr(GError) error = NULL;
        bool is_recorded =
            lane == LC_LANE_IMPORT
                ? lc_record_import_outcome(queue->store, queue->alarms, id, outcome, &error)
                : lc_record_job_outcome(queue->store, queue->alarms, id, outcome, is_dropped,
                                        &error);
        if (is_recorded || !lc_queue_pause_after(queue, error))
            return;
    }
}

bool lc_queue_is_stopping(LcQueue *queue)
{
    LC_LOCKED(&queue->mutex);
    return queue->is_stopping;
}

static void answer_caller(LcRun *run, const LcOutcome *outcome)
{
    pthread_mutex_lock(&run->queue->mutex);
    LcDryRunCaller caller = run->caller;
    run->caller = (LcDryRunCaller){0};
    pthread_mutex_unlock(&run->queue->mutex);
    LcOutcome answer = *outcome;
    GError busy = {LC_REFUSAL, LC_BUSY,
                   "other jobs have the memory that this dry run needs; try again later, or submit "
                   "the job, which waits its turn"};
    if (run->has_waited_too_long && answer.error)
        answer.error = &busy;
    caller.ended(&answer, caller.data);
}

static void conclude(LcRun *run, const LcOutcome *outcome)
{
    LcQueue *queue = run->queue;
    if (run->lane == LC_LANE_DRY_RUN)
        answer_caller(run, outcome);
    else if (!g_error_matches(outcome->error, LC_ERROR, LC_ERROR_CANCELLED))
        lc_queue_record_outcome(queue, run->lane, run->id, outcome, &run->is_dropped);
    else if (run->is_dropped)
        lc_store_remove(queue->store, LC_AREA_CHECKPOINTS, run->id);
    if (run->was_handed_over)
        lc_slurm_wake_cleanup(queue->slurm);
    lc_run_leave(run);
}

static void conclude_with(LcRun *run, const GError *error)
{
    LcOutcome outcome = *lc_job_outcome(run->job);
    outcome.error = (GError *)error;
    conclude(run, &outcome);
}

static void replace_job(LcRun *run, LcJob *successor)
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
    LcRun *run = data;
    if (!merge) {
        conclude_with(run, error);
        return;
    }
    replace_job(run, merge);
    lc_run_submit(run);
}

static void end_run(LcJob *job, void *data)
{
    LcRun *run = data;
    if (lc_job_outcome(job)->error || !lc_job_handover(job)) {
        conclude(run, lc_job_outcome(job));
        return;
    }
    g_autoptr(GError) error = NULL;
    run->was_handed_over = true;
    if (!lc_slurm_take(run->queue->slurm, run->id, job, run->spec, merge_parts, run, &error))
        conclude_with(run, error);
}

void lc_run_submit(LcRun *run)
{
    lc_pool_submit(run->queue->pool, run->job, end_run, run);
}
