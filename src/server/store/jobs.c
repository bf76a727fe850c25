#include "server/store/jobs.h"

#include "server/service/problem.h"
#include "server/store/quotas.h"
#include "server/store/redaction.h"
#include "server/store/retention.h"
#include "server/store/sharing.h"

#include <sys/stat.h>

#define IS_VISIBLE LC_SQL_IS_OPEN("jobs", ":user")
#define HAS_GENOTYPES "coalesce(inputs ->> 'genotypes', inputs ->> 'panel') IS NOT NULL"
#define HIDES_SAMPLES "borrows_samples OR (owner != :user AND " HAS_GENOTYPES ")"

// clang-format off
#define COLUMNS                                                                                    \
    "id, type, name, " LC_SQL_OWNER ", " LC_SQL_SHARING ", status,"                                \
    " status = 'succeeded' AS progress, NULL AS phase,"                                            \
    " CASE status WHEN 'queued' THEN (SELECT count(*) FROM jobs AS ahead"                          \
    "  WHERE ahead.owner = jobs.owner AND ahead.status = 'queued'"                                 \
    "  AND ahead.serial <= jobs.serial) END AS queue_position,"                                    \
    " NULL AS seconds_left, created_at, started_at, finished_at, " LC_SQL_EXPIRES_AT ", "          \
    LC_SQL_JSON("reference") ", " LC_SQL_JSON("inputs") ", "                                       \
    LC_SQL_JSON("parameters") ", " LC_SQL_JSON("summary") ", " LC_SQL_JSON("warnings") ", "        \
    LC_SQL_JSON("provenance") ", " LC_SQL_JSON("error") ", "                                       \
    LC_SQL_REDACTION(IS_VISIBLE, HIDES_SAMPLES)
// clang-format on

#define FILTERS                                                                                    \
    "(:status IS NULL OR status = :status) AND (:type IS NULL OR type = :type)"                    \
    " AND " LC_SQL_NAME_FILTER " AND " LC_SQL_OWNER_FILTER " AND " LC_SQL_SEARCH_FILTER

static bool check_admission(sqlite3 *sql, json_t *job, GError **error)
{
    int64_t n_queued = 0;
    int64_t n_lost = 0;
    if (!lc_sql_integer(sql, "SELECT count(*) FROM jobs WHERE status = 'queued'", NULL, &n_queued,
                        error) ||
        !lc_sql_integer(sql,
                        "SELECT count(*) FROM json_each(:datasets) AS needed WHERE NOT EXISTS ("
                        " SELECT 1 FROM datasets WHERE datasets.id = needed.value"
                        " AND status != 'failed' AND " LC_SQL_MAY_USE_DATASET(":user") ")",
                        json_incref(job), &n_lost, error))
        return false;
    if (n_queued >= lc_integer_at(job, "max_queued"))
        return lc_refuse(error, LC_BUSY,
                         "the queue is full (queued_jobs is %" G_GINT64_FORMAT "); try again later",
                         lc_integer_at(job, "max_queued"));
    if (n_lost > 0)
        return lc_refuse(
            error, LC_CONFLICT,
            "one of the job's datasets has just been deleted, withdrawn or failed to import");
    return lc_quotas_admit_job(sql, job, error);
}

static json_t *insert_job(sqlite3 *sql, json_t *job, GError **error)
{
    if (!check_admission(sql, job, error) ||
        !lc_sql_run(sql,
                    "INSERT INTO jobs (id, owner, type, name, inputs, parameters, disk_bytes,"
                    "  borrows_samples, idempotency_key, request_sha256, reference)"
                    " VALUES (:id, :user, :type, :name, :inputs, :parameters, :disk_bytes,"
                    "  coalesce(:borrows_samples, false), :idempotency_key, :request_sha256,"
                    "  :reference)",
                    json_incref(job), error))
        return NULL;
    return lc_sql_rows(sql,
                       "INSERT INTO needs SELECT DISTINCT :id, value FROM json_each(:datasets)",
                       json_incref(job), error);
}

/* A record counts against the quota too, since its lists and its summary can have megabytes. */
static int64_t size_as_text(const json_t *fields)
{
    return (int64_t)json_dumpb(fields, NULL, 0, JSON_COMPACT);
}

bool lc_jobs_add(const LcStore *store, const LcUser *owner, const json_t *fields,
                 LcStaging *inline_files, int max_queued, GError **error)
{
    if (!lc_staging_publish(inline_files, LC_AREA_INLINE, error))
        return false;
    const char *id = lc_staging_id(inline_files);
    json_t *job = lc_sharing_arguments(owner, fields);
    json_object_set_new(job, "id", json_string(id));
    json_object_set_new(job, "max_queued", json_integer(max_queued));
    int64_t size = lc_total_size(lc_staging_files(inline_files)) + size_as_text(fields);
    json_object_set_new(job, "disk_bytes", json_integer(size));
    g_autoptr(json_t) rows = lc_database_transact(store->database, insert_job, job, error);
    if (!rows)
        lc_store_remove(store, LC_AREA_INLINE, id);
    return rows != NULL;
}

json_t *lc_jobs_find_repeated(const LcStore *store, const LcUser *owner, const json_t *identity,
                              GError **error)
{
    g_autoptr(json_t) rows =
        lc_database_read(store->database,
                         "SELECT id, request_sha256 = :request_sha256 AS is_same FROM jobs"
                         " WHERE owner = :user AND idempotency_key = :idempotency_key",
                         lc_sharing_arguments(owner, identity), error);
    const json_t *earlier = json_array_get(rows, 0);
    if (!earlier || lc_integer_at(earlier, "is_same"))
        return g_steal_pointer(&rows);
    lc_fail(error, LC_ERROR_USAGE,
            "this Idempotency-Key came with another request, which made the job %s; give each "
            "request a key of its own",
            lc_text_at(earlier, "id"));
    return NULL;
}

static json_t *find(const LcStore *store, const LcUser *user, const char *id, bool among_all,
                    GError **error)
{
    g_autoptr(json_t) sought = json_pack("{s:s, s:b}", "id", id, "all", among_all);
    g_autoptr(json_t) rows = lc_database_read(
        store->database, "SELECT " COLUMNS " FROM jobs WHERE id = :id AND (:all OR " IS_VISIBLE ")",
        lc_sharing_arguments(user, sought), error);
    if (rows && json_array_size(rows) == 0)
        lc_refuse(error, LC_NOT_FOUND, "you have no job with the id \"%.200s\"", id);
    return lc_redact(json_incref(json_array_get(rows, 0)));
}

json_t *lc_jobs_find(const LcStore *store, const LcUser *user, const char *id, GError **error)
{
    return find(store, user, id, false, error);
}

json_t *lc_jobs_find_to_change(const LcStore *store, const LcUser *user, const char *id,
                               GError **error)
{
    return lc_sharing_if_may_change(user, find(store, user, id, user->is_admin, error), error);
}

json_t *lc_jobs_list(const LcStore *store, const LcUser *user, const json_t *filter, GError **error)
{
    bool wants_all = lc_flag_at(filter, "all");
    if (wants_all && !lc_sharing_check_may_list_all(user, error))
        return NULL;
    const char *condition = wants_all ? FILTERS : IS_VISIBLE " AND " FILTERS;
    return lc_redact_page(lc_database_page(store->database, "jobs", COLUMNS, "jobs", condition,
                                           lc_sharing_arguments(user, filter), error),
                          "jobs");
}

static json_t *change_job(sqlite3 *sql, json_t *changes, GError **error)
{
    if (!lc_sharing_set(sql, LC_SHARED_JOB, changes, error))
        return NULL;
    return json_object_get(changes, "name")
               ? lc_sql_rows(sql, "UPDATE jobs SET name = :name WHERE id = :id",
                             json_incref(changes), error)
               : json_array();
}

bool lc_jobs_change(const LcStore *store, const LcUser *user, const char *id, const json_t *changes,
                    GError **error)
{
    g_autoptr(json_t) rows = lc_store_transact_with_reserve(
        store, change_job, lc_change_arguments(user, id, changes), error);
    return rows != NULL;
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
        lc_store_transact_with_reserve(store, cancel_job, json_pack("{s:s}", "id", id), error);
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
        lc_store_transact_with_reserve(store, delete_job, json_pack("{s:s}", "id", id), error);
    if (!rows)
        return false;
    lc_store_remove(store, LC_AREA_RESULTS, id);
    lc_store_remove(store, LC_AREA_INLINE, id);
    lc_store_refill_reserve(store);
    return true;
}

json_t *lc_outcome_arguments(const char *id, const LcOutcome *outcome)
{
    json_t *arguments = lc_outcome_to_json(outcome);
    json_object_set_new(arguments, "id", json_string(id));
    if (outcome->error)
        json_object_set_new(arguments, "error", lc_problem_new(outcome->error));
    return arguments;
}

static json_int_t result_size(const LcStore *store, const char *id)
{
    g_autofree char *path = lc_store_path(store, LC_AREA_RESULTS, id);
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static json_t *finish_job(sqlite3 *sql, json_t *job, GError **error)
{
    if (!json_is_object(json_object_get(job, "error")) && !lc_quotas_admit_result(sql, job, error))
        return NULL;
    return lc_sql_rows(
        sql,
        "UPDATE jobs SET status = iif(:error IS NULL, 'succeeded', 'failed'), summary = :summary,"
        " warnings = coalesce(:warnings, '[]'), provenance = :provenance, error = :error,"
        " disk_bytes = disk_bytes + :result_bytes,"
        " finished_at = " LC_SQL_NOW " WHERE id = :id AND finished_at IS NULL RETURNING id",
        json_incref(job), error);
}

json_t *lc_jobs_finish(const LcStore *store, const char *id, const LcOutcome *outcome,
                       GError **error)
{
    json_t *arguments = lc_outcome_arguments(id, outcome);
    json_object_set_new(arguments, "result_bytes",
                        json_integer(result_size(store, id) + size_as_text(arguments)));
    json_t *rows = lc_database_transact(store->database, finish_job, arguments, error);
    if (json_array_size(rows) == 0)
        lc_store_remove(store, LC_AREA_RESULTS, id);
    return rows;
}
