#include "server/store/retention.h"

#include "base/threads.h"
#include "server/service/log.h"
#include "server/store/audit.h"
#include "server/store/jobs.h"

/* The longest sleep. It bounds the delay after a failure, or after the clock has been set. */
static const double MAX_SLEEP_SECONDS = 600;

enum {
    STATUS_DELETED = 204 /* as the audit log has it for a user's deletion */
};

struct LcRetention {
    const LcStore *store;
    LcAudit *audit;
    LcBackgroundThread deleter;
};

/* False once it is time to stop. */
static bool sleep_for(LcRetention *retention, double seconds)
{
    LcBackgroundThread *deleter = &retention->deleter;
    LC_LOCKED(&deleter->mutex);
    int64_t until = lc_time_in(seconds);
    while (!deleter->is_stopping && lc_cond_wait_until(&deleter->wake, &deleter->mutex, until))
        continue;
    return !deleter->is_stopping;
}

static bool expire(const LcRetention *retention, const char *id, GError **error)
{
    if (!lc_jobs_delete(retention->store, id, error))
        return false;
    lc_audit_note(retention->audit, json_pack("{s:s, s:s, s:s, s:i}", "kind", "change", "action",
                                              "expireJob", "object", id, "status", STATUS_DELETED));
    lc_audit_flush(retention->audit);
    lc_log("job %s expired", id);
    return true;
}

/* Deletes the next jobs that are due, and returns the seconds until it should look again. */
static double expire_some(LcRetention *retention, GError **error)
{
    g_autoptr(json_t) jobs =
        lc_database_read(retention->store->database,
                         "SELECT id, 86400 * (julianday(expires_at) - julianday()) AS seconds_left"
                         " FROM (SELECT id, " LC_SQL_EXPIRES_AT " FROM jobs)"
                         " WHERE expires_at IS NOT NULL ORDER BY expires_at LIMIT 1000",
                         NULL, error);
    for (size_t i = 0; i < json_array_size(jobs) && sleep_for(retention, 0); i++) {
        const json_t *job = json_array_get(jobs, i);
        double seconds_left = lc_number_at(job, "seconds_left");
        if (seconds_left > 0)
            return MIN(seconds_left, MAX_SLEEP_SECONDS);
        if (!expire(retention, lc_text_at(job, "id"), error))
            return MAX_SLEEP_SECONDS;
    }
    return json_array_size(jobs) > 0 ? 0 : MAX_SLEEP_SECONDS;
}

static void *expire_until_stopped(void *retention)
{
    for (double seconds = 0; sleep_for(retention, seconds);) {
        g_autoptr(GError) error = NULL;
        seconds = expire_some(retention, &error);
        if (error)
            lc_log_error("cannot delete the jobs that have expired: %s", error->message);
    }
    return NULL;
}

static json_t *record_setting(sqlite3 *sql, json_t *setting, GError **error)
{
    if (!lc_sql_run(sql, "DELETE FROM retention WHERE days != :days", json_incref(setting), error))
        return NULL;
    return lc_sql_rows(sql,
                       "INSERT INTO retention SELECT :days, " LC_SQL_NOW
                       " WHERE :days > 0 AND NOT EXISTS (SELECT 1 FROM retention)",
                       json_incref(setting), error);
}

LcRetention *lc_retention_start(const LcStore *store, const LcLimits *limits, GError **error)
{
    int days = limits->retention_days;
    g_autoptr(json_t) rows = lc_store_transact_with_reserve(
        store, record_setting, json_pack("{s:i}", "days", days), error);
    if (!rows)
        return NULL;
    g_autoptr(LcRetention) retention = g_new0(LcRetention, 1);
    retention->store = store;
    lc_background_init(&retention->deleter);
    if (days == 0)
        return g_steal_pointer(&retention);
    retention->audit = lc_audit_new(store, limits, error);
    if (!retention->audit || !lc_background_start(&retention->deleter, "retention",
                                                  expire_until_stopped, retention, error))
        return NULL;
    return g_steal_pointer(&retention);
}

void lc_retention_stop(LcRetention *retention)
{
    if (!retention)
        return;
    lc_background_stop(&retention->deleter);
    lc_audit_free(retention->audit);
    g_free(retention);
}

bool lc_retention_reset(sqlite3 *sql, GError **error)
{
    int64_t has_table = false;
    return lc_sql_integer(sql, "SELECT count(*) FROM sqlite_schema WHERE name = 'retention'", NULL,
                          &has_table, error) &&
           (!has_table || lc_sql_script(sql, "DELETE FROM retention", error));
}
