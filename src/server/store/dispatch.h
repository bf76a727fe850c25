/* What the queue asks of the database to start imports and jobs, and to resume them after a
 * restart. */
#pragma once

#include "server/store/store.h"

/* `[{id, owner}]` of each user's oldest datasets that are importing, `limit` a user at most. */
json_t *lc_datasets_importing(const LcStore *store, int limit, GError **error);

/* `[{id, owner, type, inputs, parameters, crashes}]` of each user's oldest queued jobs whose
 * datasets are all ready, `limit` a user at most. Those with the most crashes come first. */
json_t *lc_jobs_startable(const LcStore *store, int limit, GError **error);

/* Marks a job as running. Returns `[{id}]`, or `[]` if it has been cancelled or deleted. */
json_t *lc_jobs_claim(const LcStore *store, const char *id, GError **error);

/* Counts a crash against the running job `id` or, with NULL, against all that were running. Returns
 * `[{id, crashes}]`. */
json_t *lc_jobs_count_crash(const LcStore *store, const char *id, GError **error);

/* Resets a job's count of crashes. Returns `[]`. */
json_t *lc_jobs_clear_crashes(const LcStore *store, const char *id, GError **error);

/* Queues again the jobs that were running when the daemon ended. Returns `[{id}]`. */
json_t *lc_jobs_requeue(const LcStore *store, GError **error);

/* `[{id}]` if the job is queued or running, or else `[]`. */
json_t *lc_jobs_if_unfinished(const LcStore *store, const char *id, GError **error);
