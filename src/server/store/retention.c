#include "server/store/retention.h"

#include "base/threads.h"
#include "server/service/log.h"
#include "server/store/audit.h"
#include "server/store/jobs.h"

/* The longest sleep. It bounds the delay after a failure, or after the clock has been set. */
static const double NAP_SECONDS = 600;

enum {
    STATUS_DELETED = 204 /* as the audit log has it for a user's deletion */
};

struct LcRetention {
    const LcStore *store;
    LcAudit *audit;
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t mutex;
    pthread_cond_t has_news;
    bool is_stopping;
};

/* False once it is time to stop. */
static bool sleep_for(LcRetention *retention, double seconds)
{
    LC_LOCKED(&retention->mutex);
    int64_t until = lc_time_in(seconds);
    while (!retention->is_stopping &&
           lc_cond_wait_until(&retention->has_news, &retention->mutex, until))
        continue;
    return !retention->is_stopping;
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
            return MIN(seconds_left, NAP_SECONDS);
        if (!expire(retention, lc_text_at(job, "id"), error))
            return NAP_SECONDS;
    }
    return json_array_size(jobs) > 0 ? 0 : NAP_SECONDS;
}

static void *keep_house(void *retention)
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
    pthread_mutex_init(&retention->mutex, NULL);
    lc_cond_init(&retention->has_news);
    if (days == 0)
        return g_steal_pointer(&retention);
    retention->audit = lc_audit_new(store, limits, error);
    retention->has_thread = retention->audit && lc_thread_start(&retention->thread, "retention",
                                                                keep_house, retention, error);
    return retention->has_thread ? g_steal_pointer(&retention) : NULL;
}

void lc_retention_stop(LcRetention *retention)
{
    if (!retention)
        return;
    pthread_mutex_lock(&retention->mutex);
    retention->is_stopping = true;
    pthread_cond_signal(&retention->has_news);
    pthread_mutex_unlock(&retention->mutex);
    if (retention->has_thread)
        pthread_join(retention->thread, NULL);
    lc_audit_free(retention->audit);
    pthread_cond_destroy(&retention->has_news);
    pthread_mutex_destroy(&retention->mutex);
    g_free(retention);
}

bool lc_retention_forget(sqlite3 *sql, GError **error)
{
    int64_t has_table = false;
    return lc_sql_integer(sql, "SELECT count(*) FROM sqlite_schema WHERE name = 'retention'", NULL,
                          &has_table, error) &&
           (!has_table || lc_sql_script(sql, "DELETE FROM retention", error));
}
