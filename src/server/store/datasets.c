#include "server/store/datasets.h"

#include "locinet/builds.h"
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
    " AND " LC_SQL_NAME_FILTER " AND " LC_SQL_OWNER_FILTER " AND " LC_SQL_SEARCH_FILTER            \
    " AND (:sha256 IS NULL OR EXISTS (SELECT 1 FROM json_each(files)"                              \
    "  WHERE value ->> 'sha256' = lower(:sha256)))"

#define IS_NAMESAKE "owner = :user AND name = :name AND status != 'failed'"
#define NAMESAKE "SELECT id, kind, build, " LC_SQL_JSON("files") " FROM datasets WHERE " IS_NAMESAKE

enum {
    MAX_NAMED_JOBS = 3
};

static bool refuse_taken_name(const json_t *fields, GError **error)
{
    return lc_refuse(error, LC_CONFLICT,
                     "you already have another dataset named %s; delete it, or choose another name",
                     lc_text_at(fields, "name"));
}

bool lc_datasets_check_name(const LcStore *store, const LcUser *owner, const json_t *fields,
                            uint64_t size, GError **error)
{
    g_autoptr(json_t) rows =
        lc_database_read(store->database, NAMESAKE, lc_sharing_arguments(owner, fields), error);
    const json_t *namesake = json_array_get(rows, 0);
    return rows &&
           (!namesake || (uint64_t)lc_total_size(json_object_get(namesake, "files")) == size ||
            refuse_taken_name(fields, error));
}

/* How often each file occurs, so that their order does not matter. */
static json_t *count_files(const json_t *dataset)
{
    LcKind kind = 0;
    bool by_name =
        lc_kind_parse(lc_text_at(dataset, "kind"), &kind, NULL) && lc_kind_uses_file_names(kind);
    const json_t *files = json_object_get(dataset, "files");
    json_t *counts = json_object();
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        g_autofree char *key =
            g_strconcat(lc_text_at(file, "sha256"), by_name ? lc_text_at(file, "name") : "", NULL);
        json_object_set_new(counts, key, json_integer(lc_integer_at(counts, key) + 1));
    }
    return counts;
}

static bool check_is_same(const json_t *dataset, const json_t *namesake, GError **error)
{
    g_autoptr(json_t) files = count_files(dataset), its_files = count_files(namesake);
    if (!lc_text_is(namesake, "kind", lc_text_at(dataset, "kind")) || !json_equal(files, its_files))
        return refuse_taken_name(dataset, error);
    const char *build = lc_text_at(dataset, "build"), *its_build = lc_text_at(namesake, "build");
    return !build || (its_build && lc_builds_agree(build, its_build)) ||
           lc_refuse(error, LC_CONFLICT,
                     "your dataset %s has these files, but its genome build is %s; correct its "
                     "build, or choose another name",
                     lc_text_at(dataset, "name"), its_build ? its_build : "not stated");
}

static json_t *insert_dataset(sqlite3 *sql, json_t *dataset, GError **error)
{
    g_autoptr(json_t) rows = lc_sql_rows(sql, NAMESAKE, json_incref(dataset), error);
    if (json_array_size(rows) > 0)
        return check_is_same(dataset, json_array_get(rows, 0), error) ? g_steal_pointer(&rows)
                                                                      : NULL;
    if (!rows || !lc_quotas_admit_dataset(sql, dataset, error) ||
        !lc_sql_run(sql, "DELETE FROM datasets WHERE owner = :user AND name = :name",
                    json_incref(dataset), error))
        return NULL;
    return lc_sql_rows(sql,
                       "INSERT INTO datasets (id, owner, name, kind, build, files, disk_bytes)"
                       " VALUES (:id, :user, :name, :kind, :build, :files, :disk_bytes)"
                       " RETURNING id",
                       json_incref(dataset), error);
}

char *lc_datasets_add(const LcStore *store, const LcUser *owner, const json_t *fields,
                      LcStaging *files, GError **error)
{
    if (!lc_staging_publish(files, LC_AREA_DATASETS, error))
        return NULL;
    const char *id = lc_staging_id(files);
    json_t *dataset = lc_change_arguments(owner, id, fields);
    json_object_set(dataset, "files", lc_staging_files(files));
    json_object_set_new(dataset, "disk_bytes",
                        json_integer(lc_total_size(lc_staging_files(files))));
    g_autoptr(json_t) rows = lc_database_transact(store->database, insert_dataset, dataset, error);
    if (!lc_text_is(json_array_get(rows, 0), "id", id))
        lc_store_remove(store, LC_AREA_DATASETS, id);
    return g_strdup(lc_text_at(json_array_get(rows, 0), "id"));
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
        " (SELECT serial FROM datasets WHERE name = label(:name) AND owner ="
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

/* Such as `"HDL" (3fa9...), scan 77c0... and 2 more`. Those that may be named come first. */
static char *describe_jobs(const json_t *jobs)
{
    GString *text = g_string_new(NULL);
    size_t n_named = 0;
    for (; n_named < MAX_NAMED_JOBS; n_named++) {
        const json_t *job = json_array_get(jobs, n_named);
        if (!lc_integer_at(job, "may_be_named"))
            break;
        g_string_append(text, n_named > 0 ? ", " : ": ");
        if (lc_text_at(job, "name"))
            g_string_append_printf(text, "\"%s\" (%s)", lc_text_at(job, "name"),
                                   lc_text_at(job, "id"));
        else
            g_string_append_printf(text, "%s %s", lc_text_at(job, "type"), lc_text_at(job, "id"));
    }
    if (n_named > 0 && n_named < json_array_size(jobs))
        g_string_append_printf(text, " and %zu more", json_array_size(jobs) - n_named);
    return g_string_free(text, false);
}

static bool check_is_not_needed(sqlite3 *sql, json_t *dataset, GError **error)
{
    // clang-format off
    g_autoptr(json_t) jobs = lc_sql_rows(sql,
        "SELECT jobs.id, type, jobs.name, jobs.owner != datasets.owner AS is_borrower,"
        " :is_admin OR " LC_SQL_IS_OPEN("jobs", ":user") " AS may_be_named"
        " FROM needs JOIN jobs ON jobs.id = job JOIN datasets ON datasets.id = dataset"
        " WHERE dataset = :id ORDER BY may_be_named DESC, jobs.serial",
        json_incref(dataset), error);
    // clang-format on
    size_t n_jobs = json_array_size(jobs);
    if (n_jobs == 0)
        return jobs != NULL;
    bool is_borrowed = false;
    for (size_t i = 0; i < n_jobs; i++)
        is_borrowed |= lc_integer_at(json_array_get(jobs, i), "is_borrower") != 0;
    g_autofree char *names = describe_jobs(jobs);
    return lc_refuse(error, LC_CONFLICT,
                     "the dataset is needed by %zu unfinished %s%s; wait, or cancel%s", n_jobs,
                     n_jobs == 1 ? "job" : "jobs", names,
                     is_borrowed ? ". Making it private ends those of other users" : "");
}

static bool rename_dataset(sqlite3 *sql, json_t *changes, GError **error)
{
    if (!lc_sql_run(sql,
                    "DELETE FROM datasets WHERE name = :name AND status = 'failed' AND id != :id"
                    " AND owner = (SELECT owner FROM datasets WHERE id = :id)",
                    json_incref(changes), error))
        return false;
    g_autoptr(json_t) rows =
        lc_sql_rows(sql, "UPDATE OR IGNORE datasets SET name = :name WHERE id = :id RETURNING id",
                    json_incref(changes), error);
    return rows && (json_array_size(rows) > 0 || refuse_taken_name(changes, error));
}

/* No unfinished job may see the build change: it would compute with one, and resume with another.
 */
static bool correct_build(sqlite3 *sql, json_t *changes, GError **error)
{
    g_autoptr(json_t) rows = lc_sql_rows(
        sql,
        "SELECT status, build, summary ->> 'build_in_files' AS own FROM datasets WHERE id = :id",
        json_incref(changes), error);
    const json_t *dataset = json_array_get(rows, 0);
    if (!lc_text_is(dataset, "status", "ready"))
        return rows && lc_refuse(error, LC_CONFLICT,
                                 "only the build of a dataset that is ready can be corrected");
    const char *own = lc_text_at(dataset, "own"), *given = lc_text_at(changes, "build");
    const char *build = given ? given : own;
    if (own && lc_builds_contradict(own, build))
        return lc_fail(error, LC_ERROR_INPUT,
                       "the dataset's files say that their genome build is %s, not %s", own, build);
    if (g_strcmp0(build, lc_text_at(dataset, "build")) == 0)
        return true;
    return check_is_not_needed(sql, changes, error) &&
           lc_sql_run(sql,
                      "UPDATE datasets SET build = :build,"
                      " summary = json_replace(summary, '$.build', :build) WHERE id = :id",
                      json_pack("{s:s, s:s?}", "id", lc_text_at(changes, "id"), "build", build),
                      error);
}

static json_t *change_dataset(sqlite3 *sql, json_t *changes, GError **error)
{
    bool is_changed = (!json_object_get(changes, "name") || rename_dataset(sql, changes, error)) &&
                      (!json_object_get(changes, "build") || correct_build(sql, changes, error)) &&
                      lc_sharing_set(sql, LC_SHARED_DATASET, changes, error);
    return is_changed ? lc_sharing_enforce(sql, error) : NULL;
}

json_t *lc_datasets_change(const LcStore *store, const LcUser *user, const json_t *dataset,
                           const json_t *changes, GError **error)
{
    if (lc_text_is(changes, "sharing", "everyone") && lc_holds_samples(dataset) &&
        !user->is_admin) {
        lc_refuse(error, LC_FORBIDDEN,
                  "only an administrator may open genotypes or a sample table to everyone, since "
                  "whoever may analyse them can recover them; share with a group instead");
        return NULL;
    }
    return lc_store_transact_with_reserve(
        store, change_dataset, lc_change_arguments(user, lc_text_at(dataset, "id"), changes),
        error);
}

static json_t *delete_dataset(sqlite3 *sql, json_t *dataset, GError **error)
{
    return check_is_not_needed(sql, dataset, error)
               ? lc_sql_rows(sql, "DELETE FROM datasets WHERE id = :id", json_incref(dataset),
                             error)
               : NULL;
}

bool lc_datasets_delete(const LcStore *store, const LcUser *user, const char *id, GError **error)
{
    g_autoptr(json_t) rows = lc_store_transact_with_reserve(
        store, delete_dataset, lc_change_arguments(user, id, NULL), error);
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
