/* A job as the pool sees it. Apart from lc_job_run_unit(), the functions are called one at a time.
 */
#pragma once

#include "base/allowance.h"
#include "engine/job.h"
#include "engine/resources.h"

/* True for a dry run or an import, which ends soon after its plan. */
bool lc_job_only_plans(const LcJob *job);

/* Plans the job within `allowance`, and refuses it if it can never fit `resources`, whose budget is
 * the most that one job may take. `estimate` is what the job will hold from here on, with its plan.
 */
bool lc_job_plan(LcJob *job, LcResources resources, LcCache *cache, LcAllowance *allowance,
                 LcEstimate *estimate, GError **error) LC_MUST_CHECK;

/* Forgets a plan, or what a failed one has reported, so that the job can be planned again. */
void lc_job_drop_plan(LcJob *job);

/* Gives the next phase, and those of its units that the pool must go through. Where none is left,
 * makes the result and gives a phase without a name. */
bool lc_job_advance(LcJob *job, LcPhase *phase, LcUnitRange *units, GError **error) LC_MUST_CHECK;

/* The output of a unit of the current phase. Makes `*scratch` if that is NULL and one is needed. */
GBytes *lc_job_run_unit(const LcJob *job, size_t unit, void **scratch, GError **error);

/* Takes in what lc_job_run_unit() gave, in the order of the units. */
bool lc_job_merge(LcJob *job, size_t unit, GBytes *output, GError **error) LC_MUST_CHECK;

/* Releases the working memory and settles the outcome. Takes over `error`, which may be NULL. */
void lc_job_end(LcJob *job, GError *error);
