/* The worker threads that run jobs, for the command line and the daemon alike. */
#pragma once

#include "engine/job.h"
#include "engine/resources.h"

typedef struct LcPool LcPool;

/* Called once, on a worker thread with no lock held, when a job has ended in any way. The pool does
 * not touch the job again, so the callback may store its outcome and free it. */
typedef void (*LcJobEnded)(LcJob *job, void *data);

/* Has as much of `wanted` as lc_fit_resources() gives.
 *
 * A job runs on as many threads as the budget has room for, waits while other jobs leave too little
 * memory for even one thread, and fails with LC_ERROR_LIMIT if it could not even fit alone. A
 * shared pool keeps the last tenth of its budget for small jobs. */
LcPool *lc_pool_new(LcResources wanted, GError **error);

/* Cancels the jobs that are still in the pool, waits for their callbacks, and ends the threads. */
void lc_pool_free(LcPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcPool, lc_pool_free)

/* Starts `job`. Owners get equal shares of the workers, and an owner's jobs equal shares of that,
 * so a quick job passes a long one. */
void lc_pool_submit(LcPool *pool, LcJob *job, LcJobEnded ended, void *data);

/* Whether this thread is a pool's, and the `data` of the job that it is working on, or NULL. A
 * signal handler may call them. */
bool lc_pool_is_worker(void);
void *lc_pool_current_data(void);
