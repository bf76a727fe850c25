#include "server/store/dispatch.h"

json_t *lc_datasets_importing(const LcStore *store, int limit, GError **error)
{
    return lc_database_read(
        store->database,
        "SELECT id, owner FROM (SELECT id, owner, serial,"
        "  row_number() OVER (PARTITION BY owner ORDER BY serial) AS place"
        "  FROM datasets WHERE status = 'importing') WHERE place <= :limit ORDER BY serial",
        json_pack("{s:i}", "limit", limit), error);
}

/* The query loops over users, so that its time does not grow with the length of the queue. */
json_t *lc_jobs_startable(const LcStore *store, int limit, GError **error)
{
    // clang-format off
    return lc_database_read(store->database,
        "SELECT jobs.id, owner, type, crashes, " LC_SQL_JSON("inputs") ", " LC_SQL_JSON("parameters")
        ", " LC_SQL_JSON("reference") " FROM users CROSS JOIN jobs ON jobs.serial IN ("
        "  SELECT serial FROM jobs AS next INDEXED BY jobs_in_line"
        "  WHERE next.owner = users.id AND next.status = 'queued' AND NOT EXISTS ("
        "   SELECT 1 FROM needs JOIN datasets ON datasets.id = dataset"
        "   WHERE job = next.id AND datasets.status != 'ready')"
        "  ORDER BY serial LIMIT :limit)"
        " ORDER BY crashes DESC, jobs.serial",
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

json_t *lc_jobs_count_crash(const LcStore *store, const char *id, GError **error)
{
    return lc_database_write(store->database,
                             "UPDATE jobs SET crashes = crashes + 1 WHERE status = 'running'"
                             " AND (:id IS NULL OR id = :id) RETURNING id, crashes",
                             json_pack("{s:s?}", "id", id), error);
}

json_t *lc_jobs_clear_crashes(const LcStore *store, const char *id, GError **error)
{
    return lc_database_write(store->database, "UPDATE jobs SET crashes = 0 WHERE id = :id",
                             json_pack("{s:s}", "id", id), error);
}

json_t *lc_jobs_requeue(const LcStore *store, GError **error)
{
    return lc_database_write(store->database,
                             "UPDATE jobs SET status = 'queued', started_at = NULL"
                             " WHERE status = 'running' RETURNING id",
                             NULL, error);
}

json_t *lc_jobs_if_unfinished(const LcStore *store, const char *id, GError **error)
{
    return lc_database_read(store->database,
                            "SELECT id FROM jobs WHERE id = :id AND finished_at IS NULL",
                            json_pack("{s:s}", "id", id), error);
}
