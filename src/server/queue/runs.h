/* A *run* is an import, job or dry run under way: from taking a slot, through the pool and perhaps
 * the cluster, to the recording of its outcome. queue.c decides what starts. */
#pragma once

#include "engine/pool.h"
#include "server/queue/queue.h"
#include "server/slurm/slurm.h"

#include <pthread.h>

/* Each user has `running_jobs` slots in each lane, so that long jobs hold up neither an upload nor
 * another user. */
typedef enum {
    LC_LANE_IMPORT,
    LC_LANE_JOB,
    LC_LANE_DRY_RUN,
} LcLane;

struct LcQueue {
    const LcStore *store;
    LcAlarms *alarms;
    int slots_per_user;
    LcJobType import_type;
    LcPool *pool;
    LcSlurm *slurm; /* or NULL */
    pthread_t dispatcher;
    bool has_dispatcher;

    pthread_mutex_t mutex;
    pthread_cond_t has_changed;
    GHashTable *runs; /* an id to its LcRun */
    bool may_have_work;
    bool is_stopping;
};

/* A job that is in the pool or on the cluster, or about to enter the pool. */
typedef struct {
    LcQueue *queue;
    LcLane lane;
    char *id;
    LcJob *job;
    int64_t n_crashes; /* see recovery.h */
    json_t *spec;      /* the job spec for the cluster; NULL if there is no cluster */
    bool was_handed_over;
    atomic_bool is_dropped; /* by a user, unlike one that a stop interrupts */

    /* Of a dry run. */
    LcSubmission *submission;
    LcDryRunCaller caller; /* under the queue's lock; zeroed before it is answered */
    int64_t patient_until; /* if it has to wait for memory */
    atomic_bool has_waited_too_long;
} LcRun;

/* Takes over `job`. */
LcRun *lc_run_new(LcQueue *queue, LcLane lane, const char *id, LcJob *job);

/* For a run that holds no slot. */
void lc_run_free(LcRun *run);

/* Takes a slot in the run's lane. Fails with LC_BUSY or LC_STOPPING. */
bool lc_run_enter(LcRun *run, GError **error) LC_MUST_CHECK;

/* Once a run has its slot, one of these two takes it over. lc_run_leave() frees the run and the
 * slot, and lc_run_submit() starts the job in the pool. */
void lc_run_leave(LcRun *run);
void lc_run_submit(LcRun *run);

/* The lane's runs, as lc_has_free_slot() takes them. */
json_t *lc_queue_list_runs(LcQueue *queue, LcLane lane);

/* Retries until the outcome is stored, or the queue stops. */
void lc_queue_record_outcome(LcQueue *queue, LcLane lane, const char *id, const LcOutcome *outcome,
                             const LcStop *is_dropped);

/* Logs a failure of the store, such as a full disk, and waits before a retry. False if the queue is
 * stopping. */
bool lc_queue_pause_after(LcQueue *queue, const GError *error);

bool lc_queue_is_stopping(LcQueue *queue);
