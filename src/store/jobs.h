/* The records of jobs. A record is the JSON object that the API shows, without the progress of a
 * running job, which only the queue knows. */
#pragma once

#include "jobs/job.h"
#include "store/staging.h"
#include "store/users.h"

/* Queues a job that has the id of `inline_files`. `fields` is `{type, name, inputs, parameters,
 * datasets}`, the last a list of the ids that it needs. Fails with LC_BUSY if `max_queued` jobs
 * wait already. */
bool lc_jobs_add(const LcStore *store, const LcUser *owner, const json_t *fields,
                 LcStaging *inline_files, int max_queued, GError **error) LC_MUST_CHECK;

/* Fails with LC_NOT_FOUND, also for a job of someone else's. */
json_t *lc_jobs_find(const LcStore *store, const LcUser *user, const char *id, GError **error);

/* `{total, jobs}` for `filter`: `{limit, offset, status, type, name}`. */
json_t *lc_jobs_list(const LcStore *store, const LcUser *user, const json_t *filter,
                     GError **error);

/* Fails with LC_CONFLICT if the job has succeeded or failed. */
bool lc_jobs_cancel(const LcStore *store, const char *id, GError **error) LC_MUST_CHECK;

/* With its result and its inline inputs. */
bool lc_jobs_delete(const LcStore *store, const char *id, GError **error) LC_MUST_CHECK;

/* Queues again the jobs that were running when the daemon ended. Returns `[{id}]`. */
json_t *lc_jobs_requeue(const LcStore *store, GError **error);

/* `[{id, type, inputs, parameters}]` of the oldest queued jobs whose datasets are all ready. */
json_t *lc_jobs_startable(const LcStore *store, int limit, GError **error);

/* These two return `[{id}]`, or `[]` where the job has been cancelled or deleted meanwhile. */

/* Marks a job as running. */
json_t *lc_jobs_claim(const LcStore *store, const char *id, GError **error);

/* Records how a job ended. A successful one's result is in place by now, and is removed again
 * unless this is recorded. */
json_t *lc_jobs_finish(const LcStore *store, const char *id, const LcOutcome *outcome,
                       GError **error);

/* `{id, summary, warnings, provenance, error}`: the arguments that record an outcome. */
json_t *lc_jobs_ending(const char *id, const LcOutcome *outcome);
