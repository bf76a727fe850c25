/* Running a job in this process. */
#pragma once

#include "jobs/job.h"

/* Returns when the job has ended, with its outcome; NULL if it could not be started. The threads
 * and the budget are lc_pool_new()'s. Progress is shown only on a terminal. */
const LcOutcome *lc_run_locally(LcJob *job, unsigned n_threads, size_t memory_budget,
                                bool show_progress, GError **error);
