#include "store/jobs.h"

#include "service/problem.h"
#include "store/reserve.h"
#include "store/retention.h"

// clang-format off
#define COLUMNS                                                                                    \
    "id, type, name, " LC_SQL_OWNER ", status, status = 'succeeded' AS progress, NULL AS phase,"   \
    " CASE status WHEN 'queued' THEN (SELECT count(*) FROM jobs AS ahead"                          \
    "  WHERE ahead.status = 'queued' AND ahead.serial <= jobs.serial) END AS queue_position,"      \
    " NULL AS seconds_left, created_at, started_at, finished_at, " LC_SQL_EXPIRES_AT ", "          \
    LC_SQL_JSON("inputs") ", "                                                                     \
    LC_SQL_JSON("parameters") ", " LC_SQL_JSON("summary") ", " LC_SQL_JSON("warnings") ", "        \
    LC_SQL_JSON("provenance") ", " LC_SQL_JSON("error")
// clang-format on

/* The jobs that :user may see and change. */
#define VISIBLE "jobs WHERE jobs.owner = :user"

static bool check_admission(sqlite3 *sql, json_t *job, GError **error)
{
    int64_t n_queued = 0;
    int64_t n_lost = 0;
    if (!lc_sql_integer(sql, "SELECT count(*) FROM jobs WHERE status = 'queued'", NULL, &n_queued,
                        error) ||
        !lc_sql_integer(sql,
                        "SELECT count(*) FROM json_each(:datasets) WHERE NOT EXISTS (SELECT 1"
                        " FROM datasets WHERE datasets.id = value AND status != 'failed')",
                        json_incref(job), &n_lost, error))
        return false;
    if (n_queued >= lc_integer_at(job, "max_queued"))
        return lc_refuse(error, LC_BUSY,
                         "the queue is full (queued_jobs is %" G_GINT64_FORMAT "); try again later",
                         lc_integer_at(job, "max_queued"));
    if (n_lost > 0)
        return lc_refuse(error, LC_CONFLICT,
                         "one of the job's datasets has just been deleted or failed to import");
    return true;
}

static json_t *insert_job(sqlite3 *sql, json_t *job, GError **error)
{
    if (!check_admission(sql, job, error) ||
        !lc_sql_run(sql,
                    "INSERT INTO jobs (id, owner, type, name, inputs, parameters)"
                    " VALUES (:id, :user, :type, :name, :inputs, :parameters)",
                    json_incref(job), error))
        return NULL;
    return lc_sql_rows(sql,
                       "INSERT INTO needs SELECT DISTINCT :id, value FROM json_each(:datasets)",
                       json_incref(job), error);
}

bool lc_jobs_add(const LcStore *store, const LcUser *owner, const json_t *fields,
                 LcStaging *inline_files, int max_queued, GError **error)
{
    if (!lc_staging_publish(inline_files, LC_AREA_INLINE, error))
        return false;
    const char *id = lc_staging_id(inline_files);
    json_t *job = lc_users_arguments(owner, fields);
    json_object_set_new(job, "id", json_string(id));
    json_object_set_new(job, "max_queued", json_integer(max_queued));
    g_autoptr(json_t) rows = lc_database_transact(store->database, insert_job, job, error);
    if (!rows)
        lc_store_remove(store, LC_AREA_INLINE, id);
    return rows != NULL;
}

json_t *lc_jobs_find(const LcStore *store, const LcUser *user, const char *id, GError **error)
{
    g_autoptr(json_t) rows =
        lc_database_read(store->database, "SELECT " COLUMNS " FROM " VISIBLE " AND id = :id",
                         json_pack("{s:I, s:s}", "user", user->id, "id", id), error);
    if (rows && json_array_size(rows) == 0)
        lc_refuse(error, LC_NOT_FOUND, "you have no job with the id \"%.200s\"", id);
    return json_incref(json_array_get(rows, 0));
}

json_t *lc_jobs_list(const LcStore *store, const LcUser *user, const json_t *filter, GError **error)
{
    return lc_database_page(store->database, "jobs", COLUMNS,
                            VISIBLE " AND (:status IS NULL OR status = :status)"
                                    " AND (:type IS NULL OR type = :type)"
                                    " AND (:name IS NULL OR name = :name)",
                            lc_users_arguments(user, filter), error);
}

static json_t *cancel_job(sqlite3 *sql, json_t *job, GError **error)
{
    return lc_sql_rows(
        sql,
        "UPDATE jobs SET status = 'cancelled', finished_at = coalesce(finished_at, " LC_SQL_NOW ")"
        " WHERE id = :id AND status NOT IN ('succeeded', 'failed') RETURNING id",
        json_incref(job), error);
}

bool lc_jobs_cancel(const LcStore *store, const char *id, GError **error)
{
    g_autoptr(json_t) rows =
        lc_reserve_transact(store, cancel_job, json_pack("{s:s}", "id", id), error);
    if (rows && json_array_size(rows) == 0)
        return lc_refuse(error, LC_CONFLICT, "the job has already finished");
    return rows != NULL;
}

static json_t *delete_job(sqlite3 *sql, json_t *job, GError **error)
{
    return lc_sql_rows(sql, "DELETE FROM jobs WHERE id = :id", json_incref(job), error);
}

bool lc_jobs_delete(const LcStore *store, const char *id, GError **error)
{
    g_autoptr(json_t) rows =
        lc_reserve_transact(store, delete_job, json_pack("{s:s}", "id", id), error);
    if (!rows)
        return false;
    lc_store_remove(store, LC_AREA_RESULTS, id);
    lc_store_remove(store, LC_AREA_INLINE, id);
    lc_reserve_keep(store);
    return true;
}

json_t *lc_jobs_requeue(const LcStore *store, GError **error)
{
    return lc_database_write(store->database,
                             "UPDATE jobs SET status = 'queued', started_at = NULL"
                             " WHERE status = 'running' RETURNING id",
                             NULL, error);
}

json_t *lc_jobs_startable(const LcStore *store, int limit, GError **error)
{
    // clang-format off
    return lc_database_read(store->database,
        "SELECT id, type, " LC_SQL_JSON("inputs") ", " LC_SQL_JSON("parameters")
        " FROM jobs WHERE status = 'queued' AND NOT EXISTS ("
        "  SELECT 1 FROM needs JOIN datasets ON datasets.id = dataset"
        "  WHERE job = jobs.id AND datasets.status != 'ready')"
        " ORDER BY serial LIMIT :limit",
        json_pack("{s:i}", "limit", limit), error);
    // clang-format on
}

json_t *lc_jobs_claim(const LcStore *store, const char *id, GError **error)
{
    return lc_database_write(store->database,
                             "UPDATE jobs SET status = 'running', started_at = " LC_SQL_NOW
                             " WHERE id = :id AND status = 'queued' RETURNING id",
                             json_pack("{s:s}", "id", id), error);
}

json_t *lc_jobs_ending(const char *id, const LcOutcome *outcome)
{
    json_t *ending = lc_outcome_account(outcome);
    json_object_set_new(ending, "id", json_string(id));
    if (outcome->error)
        json_object_set_new(ending, "error", lc_problem_new(outcome->error));
    return ending;
}

json_t *lc_jobs_finish(const LcStore *store, const char *id, const LcOutcome *outcome,
                       GError **error)
{
    json_t *rows = lc_database_write(
        store->database,
        "UPDATE jobs SET status = iif(:error IS NULL, 'succeeded', 'failed'), summary = :summary,"
        " warnings = coalesce(:warnings, '[]'), provenance = :provenance, error = :error,"
        " finished_at = " LC_SQL_NOW " WHERE id = :id AND finished_at IS NULL RETURNING id",
        lc_jobs_ending(id, outcome), error);
    if (json_array_size(rows) == 0)
        lc_store_remove(store, LC_AREA_RESULTS, id);
    return rows;
}
