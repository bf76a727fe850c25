#include "store/datasets.h"

#include "service/problem.h"
#include "store/jobs.h"
#include "store/reserve.h"

// clang-format off
#define COLUMNS                                                                                    \
    "id, name, kind, build, " LC_SQL_OWNER ", status, created_at, " LC_SQL_JSON("files") ", "      \
    LC_SQL_JSON("summary") ", " LC_SQL_JSON("warnings") ", " LC_SQL_JSON("error")
// clang-format on

/* The datasets that :user may see and use. */
#define VISIBLE "datasets WHERE datasets.owner = :user"

static json_t *insert_dataset(sqlite3 *sql, json_t *dataset, GError **error)
{
    if (!lc_sql_run(sql,
                    "DELETE FROM datasets WHERE owner = :user AND name = :name"
                    " AND status = 'failed'",
                    json_incref(dataset), error))
        return NULL;
    g_autoptr(json_t) rows =
        lc_sql_rows(sql,
                    "INSERT INTO datasets (id, owner, name, kind, build, files)"
                    " VALUES (:id, :user, :name, :kind, :build, :files)"
                    " ON CONFLICT (owner, name) DO NOTHING RETURNING id",
                    json_incref(dataset), error);
    if (rows && json_array_size(rows) == 0) {
        lc_refuse(error, LC_CONFLICT,
                  "you already have a dataset named %s; delete it, or choose another name",
                  lc_text_at(dataset, "name"));
        return NULL;
    }
    return g_steal_pointer(&rows);
}

bool lc_datasets_add(const LcStore *store, const LcUser *owner, const json_t *fields,
                     LcStaging *files, GError **error)
{
    if (!lc_staging_publish(files, LC_AREA_DATASETS, error))
        return false;
    const char *id = lc_staging_id(files);
    json_t *dataset = lc_users_arguments(owner, fields);
    json_object_set_new(dataset, "id", json_string(id));
    json_object_set(dataset, "files", lc_staging_files(files));
    g_autoptr(json_t) rows = lc_database_transact(store->database, insert_dataset, dataset, error);
    if (!rows)
        lc_store_remove(store, LC_AREA_DATASETS, id);
    return rows != NULL;
}

json_t *lc_datasets_find(const LcStore *store, const LcUser *user, const char *reference,
                         GError **error)
{
    g_auto(GStrv) parts = g_strsplit(reference, "/", 2);
    bool has_owner = g_strv_length(parts) == 2;
    g_autoptr(json_t) rows = lc_database_read(
        store->database,
        "SELECT " COLUMNS " FROM " VISIBLE " AND serial = coalesce("
        " (SELECT serial FROM datasets WHERE id = :reference),"
        " (SELECT serial FROM datasets WHERE name = :name AND owner ="
        "  iif(:owner IS NULL, :user, (SELECT id FROM users WHERE users.name = :owner))))",
        json_pack("{s:I, s:s, s:s?, s:s}", "user", user->id, "reference", reference, "owner",
                  has_owner ? parts[0] : NULL, "name", has_owner ? parts[1] : reference),
        error);
    if (rows && json_array_size(rows) == 0)
        lc_refuse(error, LC_NOT_FOUND, "you have no dataset with the id or name \"%.200s\"",
                  reference);
    return json_incref(json_array_get(rows, 0));
}

json_t *lc_datasets_list(const LcStore *store, const LcUser *user, const json_t *filter,
                         GError **error)
{
    return lc_database_page(store->database, "datasets", COLUMNS,
                            VISIBLE " AND (:kind IS NULL OR kind = :kind)"
                                    " AND (:status IS NULL OR status = :status)"
                                    " AND (:name IS NULL OR name = :name)",
                            lc_users_arguments(user, filter), error);
}

static json_t *delete_dataset(sqlite3 *sql, json_t *dataset, GError **error)
{
    int64_t n_jobs = 0;
    if (!lc_sql_integer(sql, "SELECT count(*) FROM needs WHERE dataset = :id", json_incref(dataset),
                        &n_jobs, error))
        return NULL;
    if (n_jobs > 0) {
        lc_refuse(error, LC_CONFLICT,
                  "the dataset is needed by %" G_GINT64_FORMAT " unfinished %s; wait, or cancel",
                  n_jobs, n_jobs == 1 ? "job" : "jobs");
        return NULL;
    }
    return lc_sql_rows(sql, "DELETE FROM datasets WHERE id = :id", json_incref(dataset), error);
}

bool lc_datasets_delete(const LcStore *store, const char *id, GError **error)
{
    g_autoptr(json_t) rows =
        lc_reserve_transact(store, delete_dataset, json_pack("{s:s}", "id", id), error);
    if (!rows)
        return false;
    lc_store_remove(store, LC_AREA_DATASETS, id);
    lc_reserve_keep(store);
    return true;
}

LcDataset *lc_datasets_load(const LcStore *store, const char *id, GError **error)
{
    g_autoptr(json_t) rows = lc_database_read(
        store->database,
        "SELECT kind, build, " LC_SQL_JSON("files") " FROM datasets WHERE id = :id",
        json_pack("{s:s}", "id", id), error);
    const json_t *record = json_array_get(rows, 0);
    if (rows && !record)
        lc_refuse(error, LC_CONFLICT, "the dataset %s has been deleted", id);
    LcKind kind = 0;
    if (!record || !lc_kind_parse(lc_text_at(record, "kind"), &kind, error))
        return NULL;

    LcDataset *dataset = lc_dataset_new(kind, lc_text_at(record, "build"));
    g_autofree char *folder = lc_store_path(store, LC_AREA_DATASETS, id);
    const json_t *files = json_object_get(record, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        g_autofree char *path = g_strdup_printf("%s/%zu", folder, i);
        lc_dataset_add_file(dataset, path, lc_text_at(file, "name"), lc_text_at(file, "sha256"));
    }
    lc_dataset_set_index_folder(dataset, folder);
    return dataset;
}

json_t *lc_datasets_importing(const LcStore *store, int limit, GError **error)
{
    return lc_database_read(
        store->database,
        "SELECT id FROM datasets WHERE status = 'importing' ORDER BY serial LIMIT :limit",
        json_pack("{s:i}", "limit", limit), error);
}

static json_t *finish_import(sqlite3 *sql, json_t *ending, GError **error)
{
    if (!lc_sql_run(sql,
                    "UPDATE datasets SET status = iif(:error IS NULL, 'ready', 'failed'),"
                    " summary = :summary, warnings = coalesce(:warnings, '[]'), error = :error,"
                    " build = coalesce(build, :provenance ->> '$.inputs.dataset.build')"
                    " WHERE id = :id",
                    json_incref(ending), error))
        return NULL;
    return lc_sql_rows(sql,
                       "UPDATE jobs SET status = 'failed', finished_at = " LC_SQL_NOW ","
                       " error = json_set(:error, '$.detail', format("
                       "  'the dataset %s failed to import: %s',"
                       "  (SELECT name FROM datasets WHERE id = :id), :error ->> 'detail'))"
                       " WHERE :error IS NOT NULL"
                       " AND id IN (SELECT job FROM needs WHERE dataset = :id) RETURNING id",
                       json_incref(ending), error);
}

json_t *lc_datasets_finish(const LcStore *store, const char *id, const LcOutcome *outcome,
                           GError **error)
{
    json_t *failed_jobs =
        lc_database_transact(store->database, finish_import, lc_jobs_ending(id, outcome), error);
    if (failed_jobs && outcome->error)
        lc_store_remove(store, LC_AREA_DATASETS, id);
    return failed_jobs;
}
