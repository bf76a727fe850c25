/* The records of jobs. A record is the JSON object that the API shows, without the progress of a
 * running job, which only the queue knows. */
#pragma once

#include "engine/job.h"
#include "server/store/staging.h"
#include "server/store/users.h"

/* Queues a job that has the id of `inline_files`. `fields` is `{type, name, inputs, parameters,
 * datasets, borrows_samples, idempotency_key, request_sha256}`, where `datasets` lists the ids that
 * it needs. Fails with LC_BUSY if `max_queued` jobs wait already, as store/quotas.h says, and if
 * the owner has a job with that key. */
bool lc_jobs_add(const LcStore *store, const LcUser *owner, const json_t *fields,
                 LcStaging *inline_files, int max_queued, GError **error) LC_MUST_CHECK;

/* `[{id}]` of the job that was added with `identity`, `{idempotency_key, request_sha256}`, or `[]`.
 * Fails with LC_ERROR_USAGE if the key came with another request. */
json_t *lc_jobs_find_repeated(const LcStore *store, const LcUser *owner, const json_t *identity,
                              GError **error);

/* Fails with LC_NOT_FOUND, also for a job of someone else's that is not shared with `user`. */
json_t *lc_jobs_find(const LcStore *store, const LcUser *user, const char *id, GError **error);

/* The same for sharing, cancelling or deleting it; store/sharing.h says who may. */
json_t *lc_jobs_find_to_change(const LcStore *store, const LcUser *user, const char *id,
                               GError **error);

/* `{total, jobs}` for `filter`: `{limit, offset, status, type, name, owner, all}`. */
json_t *lc_jobs_list(const LcStore *store, const LcUser *user, const json_t *filter,
                     GError **error);

/* Sets those of `{name, sharing, groups}` that `changes` has, for a `user` who may. */
bool lc_jobs_change(const LcStore *store, const LcUser *user, const char *id, const json_t *changes,
                    GError **error) LC_MUST_CHECK;

/* Fails with LC_CONFLICT if the job has succeeded or failed. */
bool lc_jobs_cancel(const LcStore *store, const char *id, GError **error) LC_MUST_CHECK;

/* With its result and its inline inputs. */
bool lc_jobs_delete(const LcStore *store, const char *id, GError **error) LC_MUST_CHECK;

/* Records how a job ended. A successful one's result is in place by now, and is removed again
 * unless this is recorded. Returns `[{id}]`, or `[]` if it has been cancelled or deleted. A
 * success fails with LC_OVER_QUOTA if its result does not fit. */
json_t *lc_jobs_finish(const LcStore *store, const char *id, const LcOutcome *outcome,
                       GError **error);

/* `{id, summary, warnings, provenance, error}`: the SQL arguments that record an outcome. */
json_t *lc_outcome_arguments(const char *id, const LcOutcome *outcome);
