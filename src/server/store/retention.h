/* Deletes each finished job, with its result, once it is as old as the administrator allows.
 *
 * Age counts from the job's end or from when the setting last changed, whichever is later. So a new
 * or mistyped setting deletes nothing at once, and every job shows its date for a whole period. */
#pragma once

#include "server/service/limits.h"
#include "server/store/store.h"

/* Selects when a job expires: NULL while it is unfinished, or retention is off. */
#define LC_SQL_EXPIRES_AT                                                                          \
    "(SELECT strftime('%Y-%m-%dT%H:%M:%fZ', max(finished_at, since), days || ' days')"             \
    " FROM retention) AS expires_at"

typedef struct LcRetention LcRetention;

/* Records the setting `retention_days`. Unless that is 0, it then deletes on a thread of its own,
 * and notes each deletion in the audit log. */
LcRetention *lc_retention_start(const LcStore *store, const LcLimits *limits, GError **error);
void lc_retention_stop(LcRetention *retention);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRetention, lc_retention_stop)

/* For the database of a backup, in any format: its jobs' ages are to count from the restore. */
bool lc_retention_reset(sqlite3 *sql, GError **error) LC_MUST_CHECK;
