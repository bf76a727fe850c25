#include "server/store/sharing.h"

#include "server/service/problem.h"

#define SET_SHARING(table)                                                                         \
    "UPDATE " table " SET sharing = :sharing, shared_with = (SELECT json_group_array(value) FROM"  \
    " (SELECT DISTINCT value FROM json_each(:groups) ORDER BY value))"                             \
    " WHERE id = :id AND :sharing IS NOT NULL"

#define FORGET_EMPTY_GROUPS(table)                                                                 \
    "UPDATE " table " SET shared_with = (SELECT json_group_array(value)"                           \
    " FROM json_each(shared_with) WHERE value IN (SELECT group_name FROM memberships))"            \
    " WHERE sharing = 'groups';"                                                                   \
    "UPDATE " table " SET sharing = 'private' WHERE sharing = 'groups' AND shared_with = '[]';"

json_t *lc_sharing_arguments(const LcUser *user, const json_t *others)
{
    json_t *arguments = others ? json_deep_copy(others) : json_object();
    json_object_set_new(arguments, "user", json_integer(user->id));
    json_object_set_new(arguments, "is_admin", json_boolean(user->is_admin));
    return arguments;
}

json_t *lc_change_arguments(const LcUser *user, const char *id, const json_t *changes)
{
    json_t *arguments = lc_sharing_arguments(user, changes);
    json_object_set_new(arguments, "id", json_string(id));
    return arguments;
}

json_t *lc_sharing_if_may_change(const LcUser *user, json_t *record, GError **error)
{
    if (!record || user->is_admin || lc_text_is(record, "owner", user->name))
        return record;
    lc_refuse(error, LC_FORBIDDEN, "this is shared with you, but only %s may change it",
              lc_text_at(record, "owner"));
    json_decref(record);
    return NULL;
}

bool lc_sharing_check_may_list_all(const LcUser *user, GError **error)
{
    return user->is_admin ||
           lc_refuse(error, LC_FORBIDDEN, "only an administrator may list all users' records");
}

/* A user learns of no group but their own. */
static bool check_groups(sqlite3 *sql, json_t *choice, GError **error)
{
    g_autoptr(json_t) unknown =
        lc_sql_rows(sql,
                    "SELECT value FROM json_each(:groups) WHERE value NOT IN"
                    " (SELECT group_name FROM memberships WHERE :is_admin OR member = :user)",
                    json_incref(choice), error);
    if (json_array_size(unknown) == 0)
        return unknown != NULL;
    bool is_admin = lc_flag_at(choice, "is_admin");
    return lc_fail(error, LC_ERROR_USAGE, "%s no group named \"%.200s\"",
                   is_admin ? "there is" : "you can share with your own groups, but are in",
                   lc_text_at(json_array_get(unknown, 0), "value"));
}

bool lc_sharing_set(sqlite3 *sql, LcSharedType type, json_t *choice, GError **error)
{
    return check_groups(sql, choice, error) &&
           lc_sql_run(sql,
                      type == LC_SHARED_DATASET ? SET_SHARING("datasets") : SET_SHARING("jobs"),
                      json_incref(choice), error);
}

json_t *lc_sharing_enforce(sqlite3 *sql, GError **error)
{
    GError cause = {LC_REFUSAL, LC_FORBIDDEN,
                    "one of the job's datasets is no longer shared with you"};
    return lc_sql_rows(
        sql,
        "UPDATE jobs SET status = 'failed', error = :error,"
        " finished_at = " LC_SQL_NOW " WHERE id IN (SELECT job FROM needs"
        "  JOIN datasets ON datasets.id = dataset JOIN jobs AS needy ON needy.id = job"
        "  WHERE NOT " LC_SQL_MAY_USE_DATASET("needy.owner") ") RETURNING id",
        json_pack("{s:o}", "error", lc_problem_new(&cause)), error);
}

bool lc_sharing_forget_empty_groups(sqlite3 *sql, GError **error)
{
    return lc_sql_script(sql, FORGET_EMPTY_GROUPS("datasets") FORGET_EMPTY_GROUPS("jobs"), error);
}
