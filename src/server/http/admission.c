#include "server/http/admission.h"

#include "server/service/fields.h"

static bool path_matches(char **pattern, char **segments)
{
    for (; *pattern && *segments; pattern++, segments++)
        if (**pattern == '{' ? **segments == '\0' : !g_str_equal(*pattern, *segments))
            return false;
    return !*pattern && !*segments;
}

static void take_route(LcCall *call, const LcRoute *route, char **pattern, char **segments)
{
    call->route = route;
    for (; *pattern; pattern++, segments++) {
        if (g_str_equal(*pattern, "{id}"))
            call->id = g_strdup(*segments);
        if (g_str_equal(*pattern, "{name}"))
            call->name = g_strdup(*segments);
    }
}

static bool find_route(LcCall *call, const char *method, const char *path, GError **error)
{
    /* libmicrohttpd leaves the body out of the answer to a HEAD. */
    const char *sought = g_str_equal(method, "HEAD") ? "GET" : method;
    g_auto(GStrv) segments = g_strsplit(path, "/", -1);
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const LcRoute *route = lc_routes(); route->method; route++) {
        g_auto(GStrv) pattern = g_strsplit(route->path, "/", -1);
        if (!path_matches(pattern, segments))
            continue;
        if (g_str_equal(route->method, sought)) {
            take_route(call, route, pattern, segments);
            return true;
        }
        g_string_append_printf(allowed, "%s%s", allowed->len > 0 ? ", " : "", route->method);
    }
    if (allowed->len == 0)
        return lc_refuse(error, LC_NOT_FOUND, "there is no route %.200s", path);
    call->allowed_methods = g_strdup(allowed->str);
    return lc_refuse(error, LC_WRONG_METHOD, "this route takes %s, not %.20s", allowed->str,
                     method);
}

/* Requests without a valid token share one rate limit, so that they use up no user's. */
static bool check_rate(LcCall *call, GError **error)
{
    unsigned seconds =
        lc_meters_count_request(call->api->meters, call->user.id, g_get_monotonic_time());
    if (seconds == 0)
        return true;
    call->retry_seconds = seconds;
    return lc_refuse(error, LC_BUSY,
                     "there have been more than %d requests a minute %s (requests_per_minute)",
                     call->api->limits.requests_per_minute,
                     call->user.id ? "from you" : "without a valid token");
}

/* Refuses a user who has used up the day's audit events. Administrators are exempt, since they must
 * always be able to revoke a token. */
static bool check_audit_room(LcCall *call, GError **error)
{
    const LcUser *user = &call->user;
    unsigned seconds =
        user->is_admin ? 0 : lc_audit_seconds_until_room(call->api->audit, user->name);
    if (seconds == 0)
        return true;
    call->retry_seconds = seconds;
    return lc_refuse(error, LC_BUSY,
                     "you have caused %d events in the audit log today, which is the limit "
                     "(audit_events_per_day)",
                     call->api->limits.audit_events_per_day);
}

static bool admit_user(LcCall *call, GError **error)
{
    if (call->route->access == LC_ACCESS_PUBLIC)
        return true;
    g_autoptr(GError) cause = NULL;
    bool is_authorized = lc_call_authorize(call, &cause);
    if (!check_rate(call, error))
        return false;
    if (!is_authorized)
        g_propagate_error(error, g_steal_pointer(&cause));
    return is_authorized && check_audit_room(call, error);
}

typedef struct {
    const LcParameter *table;
    json_t *given;
    GError *error;
} Query;

static bool add_to_query(Query *query, const char *name, const char *text)
{
    static const char what[] = "query parameter";
    const LcParameter *field = lc_parameter_find(what, name, query->table, &query->error);
    if (!field)
        return false;
    if (json_object_get(query->given, name))
        return lc_fail(&query->error, LC_ERROR_USAGE, "the %s '%s' is given twice", what, name);
    if (!text) /* as in ?distinct */
        text = field->type == LC_PARAMETER_FLAG ? "true" : "";
    if (*text == '\0' && field->type == LC_PARAMETER_TEXT) /* as a form sends an empty search box */
        return true;
    return lc_parse_field(what, field, text, query->given, &query->error);
}

static enum MHD_Result visit_query(void *data, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                   const char *name, size_t name_size, const char *text,
                                   size_t text_size)
{
    Query *query = data;
    if (name_size == 0 && !text)
        return MHD_YES;
    /* This also refuses a NUL. */
    bool is_text = g_utf8_validate_len(name, name_size, NULL) &&
                   (!text || g_utf8_validate_len(text, text_size, NULL));
    if (!is_text)
        lc_refuse(&query->error, LC_MALFORMED, "the query is not UTF-8 text");
    return is_text && add_to_query(query, name, text) ? MHD_YES : MHD_NO;
}

static bool read_query(LcCall *call, GError **error)
{
    static const LcParameter none[] = {{NULL}};
    g_autoptr(json_t) given = json_object();
    Query query = {call->route->query ? call->route->query : none, given};
    if (!call->route->ignores_query)
        MHD_get_connection_values_n(call->connection, MHD_GET_ARGUMENT_KIND, visit_query, &query);
    if (query.error) {
        g_propagate_error(error, query.error);
        return false;
    }
    call->query = lc_parameters_resolve(query.table, given, error);
    return call->query != NULL;
}

bool lc_admit(LcCall *call, const char *method, const char *path, GError **error)
{
    if (!g_utf8_validate(path, -1, NULL))
        return lc_refuse(error, LC_MALFORMED, "the path is not UTF-8 text");
    return find_route(call, method, path, error) && admit_user(call, error) &&
           read_query(call, error);
}
