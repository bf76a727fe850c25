/* Moves imports and jobs from the database to the workers, and their outcomes back.
 *
 * The database is the only record of what is to run. A cancellation is recorded before the job is
 * told of it, and a job that ends because it was told records nothing. So one that a stop or a
 * crash interrupts is still `running` at the next start, and is queued again to go on from its
 * checkpoint. */
#pragma once

#include "server/queue/submission.h"
#include "server/service/alarms.h"
#include "server/service/limits.h"

typedef struct LcQueue LcQueue;

/* Resumes what the daemon's last run left unfinished. The id of each dataset or job that ends is
 * announced to `alarms`. `n_workers` is as in LcResources, and `slurm` as for lc_slurm_new(). */
LcQueue *lc_queue_new(const LcStore *store, LcAlarms *alarms, unsigned n_workers,
                      const LcLimits *limits, const json_t *slurm, GError **error);

/* Interrupts all that runs, and starts nothing more. Returns at once. */
void lc_queue_stop(LcQueue *queue);

/* Stops, and waits for the workers. */
void lc_queue_free(LcQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcQueue, lc_queue_free)

/* To be called when a dataset or job has been added to the store. */
void lc_queue_wake(LcQueue *queue);

/* To be called when a dataset or job has been cancelled in the store or deleted from it. */
void lc_queue_drop(LcQueue *queue, const char *id);

/* An object that maps the id of each running job to `{progress, phase, seconds_left}`. */
json_t *lc_queue_progress(LcQueue *queue);

/* Who waits for a dry run. */
typedef struct {
    void (*ended)(const LcOutcome *outcome, void *data); /* on a worker thread */
    bool (*has_left)(void *data); /* asked each second until then; true cancels the run */
    void *data;
} LcDryRunCaller;

/* Plans the job of `submission`, which it takes over, and stores nothing. Calls `ended` unless it
 * fails: with LC_BUSY while too many dry runs are under way. */
bool lc_queue_dry_run(LcQueue *queue, LcSubmission *submission, LcDryRunCaller caller,
                      GError **error) LC_MUST_CHECK;
