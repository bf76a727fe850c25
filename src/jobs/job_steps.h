/* A job as the pool sees it. Apart from lc_job_stop(), the functions are called one at a time. */
#pragma once

#include "jobs/job.h"

/* The part of a memory budget that is kept for small jobs: no job's further threads take it. */
static inline size_t lc_small_job_bytes(size_t memory_budget)
{
    return memory_budget / 10;
}

const LcStop *lc_job_stop(const LcJob *job);

/* Plans the job for a pool of this size, and refuses it if it can never fit. `estimate` is what the
 * rest of the job will take, which is nothing in a dry run. */
bool lc_job_plan(LcJob *job, unsigned n_workers, size_t memory_budget, LcCache *cache,
                 LcEstimate *estimate, GError **error) LC_MUST_CHECK;

/* Gives the next phase. Where none is left, makes the result and gives a phase without a name. */
bool lc_job_advance(LcJob *job, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* Notes that `done` (0 to 1) of the current phase is merged. */
void lc_job_note_progress(LcJob *job, double done);

/* Releases the working memory and settles the outcome. Takes over `error`, which may be NULL. */
void lc_job_end(LcJob *job, GError *error);
