/* What each user may take of the disk and of the queue. */
#pragma once

#include "server/store/users.h"

/* SQL for the disk space and the queued jobs of the current row of `users`. */
#define LC_SQL_DISK_USED                                                                           \
    "((SELECT coalesce(sum(disk_bytes), 0) FROM datasets WHERE owner = users.id) +"                \
    " (SELECT coalesce(sum(disk_bytes), 0) FROM jobs WHERE owner = users.id))"
#define LC_SQL_JOBS_QUEUED                                                                         \
    "(SELECT count(*) FROM jobs WHERE owner = users.id AND status = 'queued')"

/* The sum of the sizes in `[{size}]`. */
int64_t lc_total_size(const json_t *files);

/* Fails with LC_OVER_QUOTA unless `size` more bytes fit the user's quota. This is for refusing
 * early; the transaction that adds them checks again. */
bool lc_quotas_precheck(const LcStore *store, const LcUser *user, uint64_t size,
                        GError **error) LC_MUST_CHECK;

/* The same for `size` bytes of the result of job `id`. Returns how many its owner has free, and 0
 * on failure. */
uint64_t lc_quotas_room_for_result(const LcStore *store, const char *id, uint64_t size,
                                   GError **error);

/* For the transaction that finishes the job in `record`, which has `id` and `result_bytes`. */
bool lc_quotas_admit_result(sqlite3 *sql, json_t *record, GError **error) LC_MUST_CHECK;

/* For the transaction that adds `record`, which has `user` and `disk_bytes`. A job also fails with
 * LC_BUSY, where the user has as many queued jobs as allowed. */
bool lc_quotas_admit_dataset(sqlite3 *sql, json_t *record, GError **error) LC_MUST_CHECK;
bool lc_quotas_admit_job(sqlite3 *sql, json_t *record, GError **error) LC_MUST_CHECK;
