#include "server/http/call.h"

#include "base/threads.h"
#include "result/table_format.h"
#include "server/http/auditing.h"
#include "server/store/tokens.h"

#include <poll.h>
#include <string.h>

#define BEARER "Bearer "

/* A suspended connection does not notice that its client has left, so a long wait is made of steps.
 */
static const double WAIT_STEP_SECONDS = 5;

int lc_socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

const char *lc_call_header(const LcCall *call, const char *name)
{
    return MHD_lookup_connection_value(call->connection, MHD_HEADER_KIND, name);
}

void lc_call_set_id(LcCall *call, const char *id)
{
    g_free(call->id);
    call->id = g_strdup(id);
}

bool lc_call_hold(LcCall *call, GError **error)
{
    LC_LOCKED(&call->api->mutex);
    if (call->api->is_stopping)
        return lc_refuse(error, LC_STOPPING, "the server is stopping");
    if (call->n_holds++ == 0) {
        call->api->n_suspended++;
        MHD_suspend_connection(call->connection);
    }
    return true;
}

void lc_call_release(LcCall *call)
{
    LcApi *api = call->api;
    LC_LOCKED(&api->mutex);
    if (--call->n_holds > 0)
        return;
    MHD_resume_connection(call->connection);
    api->n_suspended--;
    pthread_cond_signal(&api->has_fewer_calls);
}

bool lc_call_authorize(LcCall *call, GError **error)
{
    if (call->route->access == LC_ACCESS_PUBLIC)
        return true;
    const char *header = lc_call_header(call, MHD_HTTP_HEADER_AUTHORIZATION);
    if (!header || g_ascii_strncasecmp(header, BEARER, strlen(BEARER)) != 0)
        return lc_refuse(error, LC_UNAUTHORIZED, "expected the header Authorization: Bearer TOKEN");
    g_autofree char *token = g_strstrip(g_strdup(header + strlen(BEARER)));
    if (!lc_users_authenticate(call->api->store, token, &call->user, error))
        return false;
    if (call->route->access == LC_ACCESS_ADMIN && !call->user.is_admin)
        return lc_refuse(error, LC_FORBIDDEN, "only an administrator may use this route");
    if (call->route->access == LC_ACCESS_MONITOR && !call->user.is_admin)
        return lc_users_check_member(call->api->store, &call->user, LC_MONITOR_GROUP, error);
    return true;
}

void lc_call_proceed(LcCall *call)
{
    g_autoptr(GError) error = NULL;
    call->mark = lc_alarms_mark(call->api->alarms);
    /* A token that is revoked meanwhile must not go on working through a long upload or wait. */
    bool is_late = call->wait_until != 0 || call->route->body != LC_BODY_NONE;
    if ((is_late && !lc_call_authorize(call, &error)) || !call->next(call, &error))
        lc_call_answer_problem(call, error);
}

static void run_deferred(void *data)
{
    LcCall *call = data;
    bool may_change = call->has_arrived && lc_route_changes(call->route);
    lc_call_proceed(call);
    if (may_change) /* so that a change is in the audit log before it is acknowledged */
        lc_audit_flush(call->api->audit);
    lc_call_release(call);
}

bool lc_call_defer(LcCall *call, LcExecutor *executor, LcHandler handler)
{
    g_autoptr(GError) error = NULL;
    if (!lc_call_hold(call, &error)) {
        lc_call_answer_problem(call, error);
        return false;
    }
    call->next = handler;
    lc_executor_post(executor, run_deferred, call);
    return true;
}

bool lc_call_has_client_left(const LcCall *call)
{
    return poll(&(struct pollfd){lc_socket_of(call->connection), POLLRDHUP}, 1, 0) > 0;
}

bool lc_call_wait(LcCall *call, LcHandler then)
{
    /* The wait counts from the request's arrival. Otherwise a copy from a data root and the wait
     * together could exceed a proxy's timeout. */
    double seconds = lc_number_at(call->query, "wait");
    call->wait_until = call->arrived_at + (int64_t)(seconds * G_USEC_PER_SEC);
    if (g_get_monotonic_time() >= call->wait_until || lc_call_has_client_left(call) ||
        !lc_call_hold(call, NULL))
        return false;
    if (call->created)
        lc_audit_call(call, MHD_HTTP_CREATED);
    call->next = then;
    int64_t step_end = lc_time_in(WAIT_STEP_SECONDS);
    lc_alarms_watch(call->api->alarms, &call->alarm, call->id, call->mark,
                    MIN(step_end, call->wait_until));
    return true;
}

void lc_call_add_header(LcCall *call, const char *name, const char *value)
{
    if (call->response && value)
        MHD_add_response_header(call->response, name, value);
}

bool lc_call_answer(LcCall *call, unsigned status, const char *content_type,
                    struct MHD_Response *response)
{
    lc_audit_call(call, status);
    call->status = status;
    call->response = response;
    lc_call_add_header(call, MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
    lc_call_add_header(call, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    lc_call_add_header(call, MHD_HTTP_HEADER_X_CONTENT_TYPE_OPTIONS, "nosniff");
    return true;
}

static struct MHD_Response *json_response(json_t *value)
{
    char *text = lc_json_text(value);
    json_decref(value);
    return MHD_create_response_from_buffer_with_free_callback(strlen(text), text, g_free);
}

bool lc_call_answer_json(LcCall *call, json_t *value)
{
    if (!value)
        return false;
    lc_call_answer(call, call->created ? MHD_HTTP_CREATED : MHD_HTTP_OK, "application/json",
                   json_response(value));
    lc_call_add_header(call, MHD_HTTP_HEADER_LOCATION, call->created);
    return true;
}

bool lc_call_answer_nothing(LcCall *call)
{
    return lc_call_answer(call, MHD_HTTP_NO_CONTENT, NULL,
                          MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}

void lc_call_answer_problem(LcCall *call, const GError *error)
{
    unsigned status = lc_problem_status(error);
    lc_call_answer(call, status, "application/problem+json", json_response(lc_problem_new(error)));
    if (status == LC_UNAUTHORIZED)
        lc_call_add_header(call, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    if (status == LC_WRONG_METHOD)
        lc_call_add_header(call, MHD_HTTP_HEADER_ALLOW, call->allowed_methods);
    if (status == LC_BUSY || status == LC_STOPPING) {
        g_autofree char *seconds = g_strdup_printf("%u", call->retry_seconds);
        lc_call_add_header(call, MHD_HTTP_HEADER_RETRY_AFTER, seconds);
    }

    /* The route's pattern stands for the path, in which a user may have put anything. */
    lc_log_problem(error, "%s %s answered %u", call->route ? call->route->method : "a request",
                   call->route ? call->route->path : "without a route", status);
}
