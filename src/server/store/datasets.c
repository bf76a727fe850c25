#include "server/store/datasets.h"

#include "server/service/problem.h"
#include "server/store/jobs.h"
#include "server/store/quotas.h"
#include "server/store/redaction.h"
#include "server/store/sharing.h"

#define IS_VISIBLE LC_SQL_MAY_USE_DATASET(":user")

// clang-format off
#define COLUMNS                                                                                    \
    "id, name, kind, build, " LC_SQL_OWNER ", " LC_SQL_SHARING ", status, created_at, "            \
    LC_SQL_JSON("files") ", " LC_SQL_JSON("summary") ", " LC_SQL_JSON("warnings") ", "             \
    LC_SQL_JSON("error") ", "                                                                      \
    LC_SQL_REDACTION(IS_VISIBLE, "owner != :user AND kind IN ('genotypes', 'table')")
// clang-format on

#define FILTERS                                                                                    \
    "(:kind IS NULL OR kind = :kind) AND (:status IS NULL OR status = :status)"                    \
    " AND (:name IS NULL OR name = :name) AND " LC_SQL_OWNER_FILTER " AND " LC_SQL_SEARCH_FILTER   \
    " AND (:sha256 IS NULL OR EXISTS (SELECT 1 FROM json_each(files)"                              \
    "  WHERE value ->> 'sha256' = lower(:sha256)))"

static bool refuse_taken_name(const json_t *fields, GError **error)
{
    return lc_refuse(error, LC_CONFLICT,
                     "you already have a dataset named %s; delete it, or choose another name",
                     lc_text_at(fields, "name"));
}

bool lc_datasets_check_name(const LcStore *store, const LcUser *owner, const json_t *fields,
                            GError **error)
{
    g_autoptr(json_t) rows = lc_database_read(
        store->database,
        "SELECT 1 FROM datasets WHERE owner = :user AND name = :name AND status != 'failed'",
        lc_sharing_arguments(owner, fields), error);
    return rows && (json_array_size(rows) == 0 || refuse_taken_name(fields, error));
}

static json_t *insert_dataset(sqlite3 *sql, json_t *dataset, GError **error)
{
    if (!lc_quotas_admit_dataset(sql, dataset, error) ||
        !lc_sql_run(sql,
                    "DELETE FROM datasets WHERE owner = :user AND name = :name"
                    " AND status = 'failed'",
                    json_incref(dataset), error))
        return NULL;
    g_autoptr(json_t) rows =
        lc_sql_rows(sql,
                    "INSERT INTO datasets (id, owner, name, kind, build, files, disk_bytes)"
                    " VALUES (:id, :user, :name, :kind, :build, :files, :disk_bytes)"
                    " ON CONFLICT (owner, name) DO NOTHING RETURNING id",
                    json_incref(dataset), error);
    if (rows && json_array_size(rows) == 0) {
        refuse_taken_name(dataset, error);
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
    json_t *dataset = lc_sharing_arguments(owner, fields);
    json_object_set_new(dataset, "id", json_string(id));
    json_object_set(dataset, "files", lc_staging_files(files));
    json_object_set_new(dataset, "disk_bytes",
                        json_integer(lc_total_size(lc_staging_files(files))));
    g_autoptr(json_t) rows = lc_database_transact(store->database, insert_dataset, dataset, error);
    if (!rows)
        lc_store_remove(store, LC_AREA_DATASETS, id);
    return rows != NULL;
}

/* An id goes before a name, but only if the user may see that dataset. Otherwise a user could learn
 * that a hidden id exists by giving a dataset of their own that name. */
static json_t *find(const LcStore *store, const LcUser *user, const char *reference, bool among_all,
                    GError **error)
{
    g_auto(GStrv) parts = g_strsplit(reference, "/", 2);
    bool has_owner = g_strv_length(parts) == 2;
    g_autoptr(json_t) sought =
        json_pack("{s:b, s:s, s:s?, s:s}", "all", among_all, "reference", reference, "owner",
                  has_owner ? parts[0] : NULL, "name", has_owner ? parts[1] : reference);
    g_autoptr(json_t) rows = lc_database_read(
        store->database,
        "SELECT " COLUMNS " FROM datasets WHERE (:all OR " IS_VISIBLE ") AND serial IN ("
        " (SELECT serial FROM datasets WHERE id = :reference),"
        " (SELECT serial FROM datasets WHERE name = :name AND owner ="
        "  iif(:owner IS NULL, :user, (SELECT id FROM users WHERE users.name = :owner))))"
        " ORDER BY id = :reference DESC",
        lc_sharing_arguments(user, sought), error);
    if (rows && json_array_size(rows) == 0)
        lc_refuse(error, LC_NOT_FOUND, "you have no dataset with the id or name \"%.200s\"",
                  reference);
    return lc_redact(json_incref(json_array_get(rows, 0)));
}

json_t *lc_datasets_find(const LcStore *store, const LcUser *user, const char *reference,
                         GError **error)
{
    return find(store, user, reference, false, error);
}

json_t *lc_datasets_find_to_change(const LcStore *store, const LcUser *user, const char *reference,
                                   GError **error)
{
    return lc_sharing_if_may_change(user, find(store, user, reference, user->is_admin, error),
                                    error);
}

json_t *lc_datasets_list(const LcStore *store, const LcUser *user, const json_t *filter,
                         GError **error)
{
    bool wants_all = lc_flag_at(filter, "all");
    if (wants_all && !lc_sharing_check_may_list_all(user, error))
        return NULL;
    const char *condition = wants_all ? FILTERS : IS_VISIBLE " AND " FILTERS;
    return lc_redact_page(lc_database_page(store->database, "datasets", COLUMNS, "datasets",
                                           condition, lc_sharing_arguments(user, filter), error),
                          "datasets");
}

static json_t *delete_dataset(sqlite3 *sql, json_t *dataset, GError **error)
{
    int64_t n_jobs = 0;
    if (!lc_sql_integer(sql, "SELECT count(*) FROM needs WHERE dataset = :id", json_incref(dataset),
                        &n_jobs, error))
        return NULL;
    if (n_jobs > 0) {
        lc_refuse(error, LC_CONFLICT,
                  "the dataset is needed by %" G_GINT64_FORMAT " unfinished %s; wait, or cancel. "
                  "Making it private ends those of other users",
                  n_jobs, n_jobs == 1 ? "job" : "jobs");
        return NULL;
    }
    return lc_sql_rows(sql, "DELETE FROM datasets WHERE id = :id", json_incref(dataset), error);
}

bool lc_datasets_delete(const LcStore *store, const char *id, GError **error)
{
    g_autoptr(json_t) rows =
        lc_store_transact_with_reserve(store, delete_dataset, json_pack("{s:s}", "id", id), error);
    if (!rows)
        return false;
    lc_store_remove(store, LC_AREA_DATASETS, id);
    lc_store_refill_reserve(store);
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

static json_t *finish_import(sqlite3 *sql, json_t *arguments, GError **error)
{
    if (!lc_sql_run(sql,
                    "UPDATE datasets SET status = iif(:error IS NULL, 'ready', 'failed'),"
                    " summary = :summary, warnings = coalesce(:warnings, '[]'), error = :error,"
                    " disk_bytes = iif(:error IS NULL, disk_bytes, 0),"
                    " build = coalesce(build, :provenance ->> '$.inputs.dataset.build')"
                    " WHERE id = :id",
                    json_incref(arguments), error))
        return NULL;
    return lc_sql_rows(sql,
                       "UPDATE jobs SET status = 'failed', finished_at = " LC_SQL_NOW ","
                       " error = json_set(:error, '$.detail', format("
                       "  'the dataset %s failed to import: %s',"
                       "  (SELECT name FROM datasets WHERE id = :id), :error ->> 'detail'))"
                       " WHERE :error IS NOT NULL"
                       " AND id IN (SELECT job FROM needs WHERE dataset = :id) RETURNING id",
                       json_incref(arguments), error);
}

json_t *lc_datasets_finish(const LcStore *store, const char *id, const LcOutcome *outcome,
                           GError **error)
{
    json_t *failed_jobs = lc_database_transact(store->database, finish_import,
                                               lc_outcome_arguments(id, outcome), error);
    if (failed_jobs && outcome->error)
        lc_store_remove(store, LC_AREA_DATASETS, id);
    return failed_jobs;
}
