#include "server/store/users.h"

#include "server/service/problem.h"
#include "server/store/quotas.h"
#include "server/store/sharing.h"
#include "server/store/tokens.h"

// clang-format off
#define RECORDS                                                                                    \
    "SELECT name, " LC_SQL_FLAG("is_admin", "admin") ", "                                          \
    LC_SQL_FLAG("is_disabled", "disabled") ","                                                     \
    " (SELECT json_group_array(group_name) FROM (SELECT group_name FROM memberships"               \
    "  WHERE member = users.id ORDER BY group_name)) AS \"groups:json\","                          \
    " json_object('disk_mb', disk_mb, 'queued_jobs', queued_jobs) AS \"quotas:json\","             \
    " json_object('disk_bytes', " LC_SQL_DISK_USED ", 'queued_jobs', " LC_SQL_JOBS_QUEUED ")"      \
    " AS \"usage:json\", created_at FROM users"
// clang-format on

#define NAMED_USER "(SELECT id FROM users WHERE name = :name)"

static bool set_groups(sqlite3 *sql, json_t *user, GError **error)
{
    return lc_sql_run(sql, "DELETE FROM memberships WHERE member = " NAMED_USER, json_incref(user),
                      error) &&
           lc_sql_run(sql,
                      "INSERT INTO memberships SELECT DISTINCT users.id, value"
                      " FROM users, json_each(:groups) WHERE name = :name",
                      json_incref(user), error);
}

static json_t *insert_user(sqlite3 *sql, json_t *user, GError **error)
{
    g_autoptr(json_t) namesakes = lc_sql_rows(
        sql, "SELECT name FROM users WHERE name = :name COLLATE NOCASE", json_incref(user), error);
    if (json_array_size(namesakes) > 0) {
        lc_refuse(error, LC_CONFLICT, "there is already a user named %s",
                  lc_text_at(json_array_get(namesakes, 0), "name"));
        return NULL;
    }
    bool is_added = namesakes &&
                    lc_sql_run(sql,
                               "INSERT INTO users (name, is_admin, disk_mb, queued_jobs)"
                               " VALUES (:name, :admin, :disk_mb, :queued_jobs)",
                               json_incref(user), error) &&
                    set_groups(sql, user, error);
    return is_added ? lc_tokens_insert(sql, json_object_get(user, "token"), error) : NULL;
}

bool lc_users_add(const LcStore *store, const json_t *fields, json_t *token, GError **error)
{
    json_t *user = json_deep_copy(fields);
    json_object_set(user, "token", token);
    g_autoptr(json_t) rows = lc_database_transact(store->database, insert_user, user, error);
    return rows != NULL;
}

json_t *lc_users_find(const LcStore *store, const char *name, GError **error)
{
    g_autoptr(json_t) rows = lc_database_read(store->database, RECORDS " WHERE name = :name",
                                              json_pack("{s:s}", "name", name), error);
    if (rows && json_array_size(rows) == 0)
        lc_refuse(error, LC_NOT_FOUND, "there is no user named \"%.200s\"", name);
    return json_incref(json_array_get(rows, 0));
}

json_t *lc_users_list(const LcStore *store, GError **error)
{
    return lc_sql_whole_list(
        "users", lc_database_read(store->database, RECORDS " ORDER BY name", NULL, error));
}

json_t *lc_groups_list(const LcStore *store, GError **error)
{
    return lc_sql_whole_list(
        "groups",
        lc_database_read(store->database,
                         "SELECT group_name AS name, json_group_array(name) AS \"members:json\""
                         " FROM (SELECT group_name, name FROM memberships"
                         "  JOIN users ON id = member ORDER BY group_name, name)"
                         " GROUP BY group_name ORDER BY group_name",
                         NULL, error));
}

bool lc_users_check_member(const LcStore *store, const LcUser *user, const char *group,
                           GError **error)
{
    g_autoptr(json_t) rows = lc_database_read(
        store->database, "SELECT 1 FROM memberships WHERE member = :user AND group_name = :group",
        json_pack("{s:I, s:s}", "user", user->id, "group", group), error);
    if (rows && json_array_size(rows) == 0)
        return lc_refuse(error, LC_FORBIDDEN,
                         "only an administrator or a member of the group %s may do this", group);
    return rows != NULL;
}

static json_t *update_user(sqlite3 *sql, json_t *changes, GError **error)
{
    bool is_changed =
        lc_sql_run(sql,
                   "UPDATE users SET is_admin = coalesce(:admin, is_admin),"
                   " is_disabled = coalesce(:disabled, is_disabled),"
                   " disk_mb = iif(:sets_disk_mb, :disk_mb, disk_mb),"
                   " queued_jobs = iif(:sets_queued_jobs, :queued_jobs, queued_jobs)"
                   " WHERE name = :name",
                   json_incref(changes), error) &&
        (!json_is_array(json_object_get(changes, "groups")) || set_groups(sql, changes, error));
    return is_changed && lc_sharing_forget_empty_groups(sql, error) ? lc_sharing_enforce(sql, error)
                                                                    : NULL;
}

/* Otherwise a server could be left with nobody to manage it. */
static bool check_not_first_user(const char *name, GError **error)
{
    return !g_str_equal(name, LC_FIRST_USER) ||
           lc_refuse(error, LC_CONFLICT,
                     "the user " LC_FIRST_USER " stays an administrator; to keep it from being "
                     "used, revoke its tokens");
}

json_t *lc_users_change(const LcStore *store, const char *name, const json_t *changes,
                        GError **error)
{
    bool takes_power =
        json_is_false(json_object_get(changes, "admin")) || lc_flag_at(changes, "disabled");
    if (takes_power && !check_not_first_user(name, error))
        return NULL;
    json_t *arguments = json_pack("{s:s, s:b, s:b}", "name", name, "sets_disk_mb",
                                  json_object_get(changes, "disk_mb") != NULL, "sets_queued_jobs",
                                  json_object_get(changes, "queued_jobs") != NULL);
    json_object_update_new(arguments, json_deep_copy(changes));
    return lc_store_transact_with_reserve(store, update_user, arguments, error);
}

static json_t *delete_user(sqlite3 *sql, json_t *user, GError **error)
{
    g_autoptr(json_t) rows = lc_sql_rows(
        sql,
        "SELECT (SELECT count(*) FROM datasets WHERE owner = " NAMED_USER ") AS datasets,"
        " (SELECT count(*) FROM jobs WHERE owner = " NAMED_USER ") AS jobs",
        json_incref(user), error);
    int64_t n_datasets = lc_integer_at(json_array_get(rows, 0), "datasets");
    int64_t n_jobs = lc_integer_at(json_array_get(rows, 0), "jobs");
    if (n_datasets + n_jobs > 0) {
        lc_refuse(error, LC_CONFLICT,
                  "%s still owns datasets (%" G_GINT64_FORMAT ") or jobs (%" G_GINT64_FORMAT
                  "); disable the user to keep them, or delete them first",
                  lc_text_at(user, "name"), n_datasets, n_jobs);
        return NULL;
    }
    bool is_deleted =
        rows && lc_sql_run(sql, "DELETE FROM users WHERE name = :name", json_incref(user), error) &&
        lc_sharing_forget_empty_groups(sql, error);
    return is_deleted ? json_array() : NULL;
}

bool lc_users_delete(const LcStore *store, const char *name, GError **error)
{
    if (!check_not_first_user(name, error))
        return false;
    g_autoptr(json_t) rows =
        lc_store_transact_with_reserve(store, delete_user, json_pack("{s:s}", "name", name), error);
    return rows != NULL;
}
