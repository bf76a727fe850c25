/* A job as the pool sees it. Apart from lc_job_run_unit(), the functions are called one at a time.
 */
#pragma once

#include "engine/job.h"

/* The part of a memory budget that is kept for small jobs: no job may use it for extra threads. */
static inline size_t lc_small_job_bytes(size_t memory_budget)
{
    return memory_budget / 10;
}

/* False for a dry run or an import, which never waits for memory. */
bool lc_job_reserves_memory(const LcJob *job);

/* Plans the job for a pool of this size, and refuses it if it can never fit. `estimate` is what the
 * rest of the job will take, which is nothing in a dry run or before a handover. */
bool lc_job_plan(LcJob *job, unsigned n_workers, size_t memory_budget, LcCache *cache,
                 LcEstimate *estimate, GError **error) LC_MUST_CHECK;

/* Gives the next phase, and those of its units that the pool must go through. Where none is left,
 * makes the result and gives a phase without a name. */
bool lc_job_advance(LcJob *job, LcPhase *phase, LcUnitRange *units, GError **error) LC_MUST_CHECK;

/* The output of a unit of the current phase. Makes `*scratch` if that is NULL and one is needed. */
GBytes *lc_job_run_unit(const LcJob *job, size_t unit, void **scratch, GError **error);

/* Takes in what lc_job_run_unit() gave, in the order of the units. */
bool lc_job_merge(LcJob *job, size_t unit, GBytes *output, GError **error) LC_MUST_CHECK;

/* Releases the working memory and settles the outcome. Takes over `error`, which may be NULL. */
void lc_job_end(LcJob *job, GError *error);
