/* The worker threads that run jobs, for the command line and the daemon alike. */
#pragma once

#include "jobs/job.h"

typedef struct LcPool LcPool;

/* Called once, on a worker thread with no lock held, when a job has ended in any way. The pool does
 * not touch the job again, so the callback may store its outcome and free it. */
typedef void (*LcJobEnded)(LcJob *job, void *data);

/* A job whose estimate exceeds `memory_budget` bytes fails with LC_ERROR_LIMIT; 0 stands for most
 * of the memory that the process may use. */
LcPool *lc_pool_new(unsigned n_workers, size_t memory_budget, GError **error);

/* Cancels the jobs that are still in the pool, waits for their callbacks, and ends the threads. */
void lc_pool_free(LcPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcPool, lc_pool_free)

/* Starts `job`. The workers take units from all submitted jobs in turn, so a quick job passes a
 * long one. */
void lc_pool_submit(LcPool *pool, LcJob *job, LcJobEnded ended, void *data);
