#include "server/http/body.h"
#include "server/http/handlers.h"
#include "server/service/fields.h"
#include "server/store/tokens.h"

enum {
    MAX_GROUPS = 256,
    MAX_DAYS = 36500,
    SECONDS_PER_DAY = 24 * 60 * 60,
};

// clang-format off
#define GROUPS_AND_QUOTAS                                                                          \
    {"groups", LC_PARAMETER_LIST},                                                                 \
    {"disk_mb", LC_PARAMETER_INTEGER, NULL, 0, 1e9},                                               \
    {"queued_jobs", LC_PARAMETER_INTEGER, NULL, 0, 1e6}
#define EXPIRY                                                                                     \
    {"expires_in_days", LC_PARAMETER_NUMBER, NULL, 0, MAX_DAYS},                                   \
    {"expires_at", LC_PARAMETER_TEXT}
// clang-format on

/* A name of dots alone is refused, since clients treat "." and ".." in a URL as relative paths. */
static bool check_name(const char *name, GError **error)
{
    return lc_check_name(name, error) &&
           (name[0] != '.' || lc_fail(error, LC_ERROR_USAGE, "name must not begin with a dot"));
}

static bool check_groups(const json_t *fields, GError **error)
{
    const json_t *groups = json_object_get(fields, "groups");
    if (json_array_size(groups) > MAX_GROUPS)
        return lc_fail(error, LC_ERROR_USAGE, "a user is in at most %d groups", MAX_GROUPS);
    for (size_t i = 0; i < json_array_size(groups); i++) {
        if (!check_name(json_string_value(json_array_get(groups, i)), error)) {
            g_prefix_error(error, "a group's ");
            return false;
        }
    }
    return true;
}

static GDateTime *parse_expiry(const char *text, GDateTime *now, GError **error)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, NULL);
    if (time && g_date_time_compare(time, now) > 0 &&
        g_date_time_difference(time, now) <= MAX_DAYS * G_TIME_SPAN_DAY)
        return g_steal_pointer(&time);
    lc_fail(error, LC_ERROR_USAGE,
            "expires_at is \"%.80s\"; expected a time within the next %d days, with its zone, as "
            "in 2040-12-31T23:59:59Z",
            text, MAX_DAYS);
    return NULL;
}

static json_t *new_token(const char *user, const json_t *fields, GError **error)
{
    const char *label = lc_text_at(fields, "label") ? lc_text_at(fields, "label") : "";
    const char *time = lc_text_at(fields, "expires_at");
    const json_t *days = json_object_get(fields, "expires_in_days");
    if (g_utf8_strlen(label, -1) > LC_MAX_NAME_LENGTH) {
        lc_fail(error, LC_ERROR_USAGE, "label must have at most %d characters", LC_MAX_NAME_LENGTH);
        return NULL;
    }
    if (time && json_is_number(days)) {
        lc_fail(error, LC_ERROR_USAGE, "give expires_in_days or expires_at, not both");
        return NULL;
    }
    if (!time && !json_is_number(days))
        return lc_token_new(user, label, NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GDateTime) expiry =
        time ? parse_expiry(time, now, error)
             : g_date_time_add_seconds(now, json_number_value(days) * SECONDS_PER_DAY);
    g_autofree char *expires_at = expiry ? lc_sql_time(expiry) : NULL;
    return expires_at ? lc_token_new(user, label, expires_at) : NULL;
}

/* The only answer that ever holds the token. */
static bool answer_with_token(LcCall *call, json_t *record, const json_t *token)
{
    json_object_set(record, "token", json_object_get(token, "token"));
    return lc_call_answer_json(call, record);
}

static json_t *with_data_roots(const LcCall *call, json_t *user)
{
    if (user)
        json_object_set_new(user, "data_roots", lc_data_roots_list(call->api->data_roots, user));
    return user;
}

static json_t *describe_user(const LcCall *call, const char *name, GError **error)
{
    return with_data_roots(call, lc_users_find(call->api->store, name, error));
}

bool lc_handle_get_me(LcCall *call, GError **error)
{
    return lc_call_answer_json(call, describe_user(call, call->user.name, error));
}

bool lc_handle_create_user(LcCall *call, GError **error)
{
    static const LcParameter table[] = {
        {"name", LC_PARAMETER_TEXT},
        {"admin", LC_PARAMETER_FLAG},
        GROUPS_AND_QUOTAS,
        EXPIRY,
        {NULL},
    };
    const LcLimits *limits = &call->api->limits;
    g_autoptr(json_t) fields = lc_body_parse_fields(call, table, error);
    const char *name = fields ? lc_require_text(fields, "name", error) : NULL;
    if (!name || !check_name(name, error) || !check_groups(fields, error))
        return false;
    json_object_set_new(fields, "admin", json_boolean(lc_flag_at(fields, "admin")));
    json_object_update_missing_new(fields, json_pack("{s:i, s:i}", "disk_mb", limits->user_disk_mb,
                                                     "queued_jobs", limits->user_queued_jobs));
    g_autoptr(json_t) token = new_token(name, fields, error);
    if (!token || !lc_users_add(call->api->store, fields, token, error))
        return false;
    call->name = g_strdup(name);
    call->created = g_strconcat("/v1/users/", name, NULL);
    call->audit_detail = json_incref(fields);
    return answer_with_token(call, describe_user(call, name, error), token);
}

bool lc_handle_list_users(LcCall *call, GError **error)
{
    json_t *list = lc_users_list(call->api->store, error);
    const json_t *users = json_object_get(list, "users");
    for (size_t i = 0; i < json_array_size(users); i++)
        with_data_roots(call, json_array_get(users, i));
    return lc_call_answer_json(call, list);
}

bool lc_handle_get_user(LcCall *call, GError **error)
{
    return lc_call_answer_json(call, describe_user(call, call->name, error));
}

static bool check_user_exists(const LcCall *call, GError **error)
{
    g_autoptr(json_t) user = lc_users_find(call->api->store, call->name, error);
    return user != NULL;
}

bool lc_handle_change_user(LcCall *call, GError **error)
{
    static const LcParameter table[] = {
        {"admin", LC_PARAMETER_FLAG},
        {"disabled", LC_PARAMETER_FLAG},
        GROUPS_AND_QUOTAS,
        {NULL},
    };
    g_autoptr(json_t) changes =
        check_user_exists(call, error) ? lc_body_parse_fields(call, table, error) : NULL;
    if (!changes || !check_groups(changes, error) ||
        !lc_stop_failed_jobs(call, lc_users_change(call->api->store, call->name, changes, error)))
        return false;
    call->audit_detail = json_incref(changes);
    return lc_handle_get_user(call, error);
}

bool lc_handle_delete_user(LcCall *call, GError **error)
{
    return check_user_exists(call, error) && lc_users_delete(call->api->store, call->name, error) &&
           lc_call_answer_nothing(call);
}

bool lc_handle_list_groups(LcCall *call, GError **error)
{
    return lc_call_answer_json(call, lc_groups_list(call->api->store, error));
}

bool lc_handle_create_token(LcCall *call, GError **error)
{
    static const LcParameter table[] = {{"label", LC_PARAMETER_TEXT}, EXPIRY, {NULL}};
    g_autoptr(json_t) fields =
        check_user_exists(call, error) ? lc_body_parse_fields(call, table, error) : NULL;
    g_autoptr(json_t) token = fields ? new_token(call->name, fields, error) : NULL;
    g_autoptr(json_t) rows = token ? lc_tokens_add(call->api->store, token, error) : NULL;
    json_t *record = json_array_get(rows, 0);
    if (!record)
        return rows && lc_refuse(error, LC_CONFLICT, "the user has just been deleted");
    call->id = g_strdup(lc_text_at(record, "id"));
    call->created = g_strconcat("/v1/users/", call->name, "/tokens/", call->id, NULL);
    call->audit_detail = json_pack("{s:s}", "token_id", call->id);
    return answer_with_token(call, json_incref(record), token);
}

bool lc_handle_list_tokens(LcCall *call, GError **error)
{
    return check_user_exists(call, error) &&
           lc_call_answer_json(call, lc_tokens_list(call->api->store, call->name, error));
}

bool lc_handle_revoke_tokens(LcCall *call, GError **error)
{
    if (!check_user_exists(call, error) ||
        !lc_tokens_revoke(call->api->store, call->name, call->id, error))
        return false;
    call->audit_detail = call->id ? json_pack("{s:s}", "token_id", call->id) : NULL;
    return lc_call_answer_nothing(call);
}

bool lc_handle_list_audit(LcCall *call, GError **error)
{
    return lc_call_answer_json(call, lc_audit_list(call->api->audit, call->query, error));
}
