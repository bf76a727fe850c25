#include "server/http/server.h"

#include "base/threads.h"
#include "server/http/admission.h"
#include "server/http/body.h"
#include "server/http/cors.h"
#include "server/http/download.h"
#include "server/http/lingering.h"
#include "server/http/upload.h"

#include <sys/socket.h>

enum {
    N_HELPERS = 8, /* they mostly wait for the disk */
    N_COPIERS = 4,
    RETRY_AFTER_SECONDS = 5,
    CONNECTION_BYTES = 1 << 17, /* for a request's headers, and the buffers */
    PROGRESS_BYTES = 1 << 16,   /* that an upload must bring within each timeout */
};

/* How long a stop waits for answers that are on their way. */
static const double DRAIN_SECONDS = 0.5;

struct LcServer {
    LcApi api;
    struct MHD_Daemon *daemon;
    char *const *cors_origins;
    LcLingering *lingering;
    pthread_mutex_t request_lock; /* the HTTP thread holds it while it works on a call */
};

/* The time by which a connection's request must have arrived. libmicrohttpd's own timeout counts
 * only idle time, which a client could reset by sending a byte now and then. */
typedef struct {
    LcAlarm alarm;
    int socket;
    bool is_running;
} Deadline;

static void hang_up(void *deadline)
{
    shutdown(((Deadline *)deadline)->socket, SHUT_RDWR);
}

static Deadline *deadline_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void renew_deadline(const LcApi *api, Deadline *deadline)
{
    deadline->is_running = true;
    lc_alarms_set(api->alarms, &deadline->alarm, lc_time_in(api->limits.timeout_seconds));
}

static void clear_deadline(const LcApi *api, Deadline *deadline)
{
    deadline->is_running = false;
    lc_alarms_clear(api->alarms, &deadline->alarm);
}

static void on_connection(void *data, struct MHD_Connection *connection, void **context,
                          enum MHD_ConnectionNotificationCode event)
{
    const LcApi *api = data;
    Deadline *deadline = *context;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        lc_traffic_count_connection(api->traffic, -1);
        clear_deadline(api, deadline);
        g_clear_pointer(context, g_free);
        return;
    }
    lc_traffic_count_connection(api->traffic, 1);
    if (api->tls)
        lc_tls_equip(api->tls, connection);
    deadline = g_new(Deadline, 1);
    *deadline = (Deadline){
        .alarm = {.ring = hang_up, .data = deadline},
        .socket = lc_socket_of(connection),
    };
    *context = deadline;
    renew_deadline(api, deadline);
}

static LcCall *new_call(LcApi *api, struct MHD_Connection *connection)
{
    LcCall *call = g_new(LcCall, 1);
    *call = (LcCall){
        .api = api,
        .body = g_string_new(NULL),
        .connection = connection,
        .retry_seconds = RETRY_AFTER_SECONDS,
        .alarm = {.ring = (LcTask)lc_call_release, .data = call},
    };
    LC_LOCKED(&api->mutex);
    api->n_calls++;
    return call;
}

static void free_call(LcCall *call)
{
    LcApi *api = call->api;
    if (call->upload) /* removing what it has staged can take long */
        lc_executor_post(api->helpers, (LcTask)lc_upload_free, call->upload);
    if (call->root_copy)
        lc_executor_post(api->copiers, (LcTask)lc_root_copy_free, call->root_copy);
    lc_body_release_quota(call);
    if (call->download)
        lc_executor_post(api->helpers, (LcTask)lc_download_free, call->download);
    g_clear_pointer(&call->response, MHD_destroy_response);
    g_string_free(call->body, true);
    json_decref(call->query);
    json_decref(call->audit_detail);
    g_free(call->id);
    g_free(call->name);
    g_free(call->created);
    g_free(call->allowed_methods);
    g_free(call);

    LC_LOCKED(&api->mutex);
    api->n_calls--;
    pthread_cond_signal(&api->has_fewer_calls);
}

static void count_answer(const LcCall *call)
{
    LcTraffic *traffic = call->api->traffic;
    lc_traffic_count_answer(traffic, call->route, call->status);
    if (call->has_arrived && lc_number_at(call->query, "wait") == 0)
        lc_traffic_count_delay(traffic, (double)(g_get_monotonic_time() - call->arrived_at) /
                                            G_USEC_PER_SEC);
}

static enum MHD_Result send_answer(const LcServer *server, LcCall *call)
{
    count_answer(call);
    lc_cors_share_answer(server->cors_origins, call);
    return call->response ? MHD_queue_response(call->connection, call->status, call->response)
                          : MHD_NO;
}

static enum MHD_Result on_headers(const LcServer *server, LcCall *call, const char *method,
                                  const char *path)
{
    g_autoptr(GError) error = NULL;
    if (lc_cors_answer_preflight(server->cors_origins, call, method))
        return MHD_YES;
    if (lc_admit(call, method, path, &error) && lc_body_expect(call, &error))
        return MHD_YES;
    lc_call_answer_problem(call, error);
    if (!lc_body_is_unwanted(call))
        return MHD_YES;
    lc_lingering_add(server->lingering, lc_socket_of(call->connection));
    return send_answer(server, call);
}

static enum MHD_Result on_body(LcCall *call, const char *bytes, size_t *size)
{
    const LcApi *api = call->api;
    Deadline *deadline = deadline_of(call->connection);
    /* An upload whose token was revoked has one more timeout in which to end and get its answer. */
    bool is_progress = call->status != LC_UNAUTHORIZED &&
                       call->n_received % PROGRESS_BYTES + *size >= PROGRESS_BYTES;
    if (call->upload && (is_progress || !deadline->is_running))
        renew_deadline(api, deadline);
    if (!lc_body_receive(call, bytes, size))
        return MHD_NO;
    if (*size > 0) /* it is the disk that keeps the upload waiting now, not the client */
        clear_deadline(api, deadline);
    return MHD_YES;
}

/* Called when the request has arrived, and again after each time that the call was held. */
static enum MHD_Result on_arrived_or_resumed(const LcServer *server, LcCall *call)
{
    if (!call->has_arrived) {
        call->has_arrived = true;
        call->arrived_at = g_get_monotonic_time();
        clear_deadline(call->api, deadline_of(call->connection));
        if (!call->status && !call->route->is_quick &&
            lc_call_defer(call, call->api->helpers, call->route->handler))
            return MHD_YES;
        call->next = call->route ? call->route->handler : NULL;
    }
    if (!call->status)
        lc_call_proceed(call);
    return call->status ? send_answer(server, call) : MHD_YES;
}

static enum MHD_Result on_request(void *data, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version G_GNUC_UNUSED,
                                  const char *bytes, size_t *size, void **call)
{
    LcServer *server = data;
    LC_LOCKED(&server->request_lock);
    if (!*call) {
        *call = new_call(&server->api, connection);
        return on_headers(server, *call, method, path);
    }
    return *size > 0 ? on_body(*call, bytes, size) : on_arrived_or_resumed(server, *call);
}

static void on_request_end(void *api, struct MHD_Connection *connection, void **call,
                           enum MHD_RequestTerminationCode cause G_GNUC_UNUSED)
{
    if (*call)
        free_call(g_steal_pointer(call));
    renew_deadline(api, deadline_of(connection));
}

static struct MHD_Daemon *start_daemon(LcServer *server, int listener)
{
    static const struct MHD_OptionItem no_options[] = {{MHD_OPTION_END}};
    LcApi *api = &server->api;
    const LcLimits *limits = &api->limits;
    /* With epoll, which it uses edge-triggered, libmicrohttpd can miss a hang-up that comes with
     * the last data, and an abandoned upload then keeps its files until the timeout. */
    unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME;
    // clang-format off
    return MHD_start_daemon(
        api->tls ? flags | MHD_USE_TLS : flags, 0, NULL, NULL, on_request, server,
        MHD_OPTION_ARRAY, api->tls ? lc_tls_options() : no_options,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, api,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, api,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)limits->connections,
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, (unsigned)limits->connections_per_address,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)limits->timeout_seconds,
        MHD_OPTION_END);
    // clang-format on
}

LcServer *lc_server_start(const LcServerOptions *options, const LcStore *store, LcQueue *queue,
                          LcAlarms *alarms, const LcLimits *limits, GError **error)
{
    g_autoptr(LcServer) server = g_new0(LcServer, 1);
    LcApi *api = &server->api;
    *api = (LcApi){
        .store = store,
        .queue = queue,
        .alarms = alarms,
        .limits = *limits,
        .tls = options->tls,
        .data_roots = options->data_roots,
        .meters = lc_meters_new(limits->requests_per_minute),
        .traffic = lc_traffic_new(),
        .start_time = time(NULL),
    };
    server->cors_origins = options->cors_origins;
    server->lingering = lc_lingering_new(alarms);
    pthread_mutex_init(&server->request_lock, NULL);
    pthread_mutex_init(&api->mutex, NULL);
    lc_cond_init(&api->has_fewer_calls);
    api->audit = lc_audit_new(store, limits, error);
    api->helpers = api->audit ? lc_executor_new("helper", N_HELPERS, error) : NULL;
    api->copiers = api->helpers ? lc_executor_new("copier", N_COPIERS, error) : NULL;
    if (!api->copiers)
        return NULL;
    server->daemon = start_daemon(server, options->listener);
    if (!server->daemon) {
        lc_fail_errno(error, "cannot start the HTTP server");
        return NULL;
    }
    return g_steal_pointer(&server);
}

static void do_nothing(void *data G_GNUC_UNUSED)
{
}

void lc_server_check_threads(LcServer *server)
{
    const LcApi *api = &server->api;
    pthread_mutex_lock(&server->request_lock);
    pthread_mutex_unlock(&server->request_lock);
    lc_executor_run(api->helpers, do_nothing, NULL);
    /* A failed write shows that the writer responds, and a restart would not cure the failure. */
    json_decref(lc_database_write(api->store->database, "SELECT 1", NULL, NULL));
    json_decref(lc_queue_progress(api->queue));
    lc_alarms_mark(api->alarms);
}

/* libmicrohttpd aborts if it is stopped while a connection is suspended. */
static void release_calls(LcApi *api)
{
    pthread_mutex_lock(&api->mutex);
    api->is_stopping = true;
    pthread_mutex_unlock(&api->mutex);
    lc_queue_stop(api->queue);
    lc_alarms_announce(api->alarms, NULL);

    LC_LOCKED(&api->mutex);
    while (api->n_suspended > 0)
        pthread_cond_wait(&api->has_fewer_calls, &api->mutex);
    int64_t until = lc_time_in(DRAIN_SECONDS);
    while (api->n_calls > 0 && lc_cond_wait_until(&api->has_fewer_calls, &api->mutex, until))
        continue;
}

void lc_server_stop(LcServer *server)
{
    if (!server)
        return;
    release_calls(&server->api);
    g_clear_pointer(&server->daemon, MHD_stop_daemon);
    lc_executor_free(server->api.copiers);
    lc_executor_free(server->api.helpers);
    pthread_cond_destroy(&server->api.has_fewer_calls);
    pthread_mutex_destroy(&server->api.mutex);
    lc_lingering_free(server->lingering);
    pthread_mutex_destroy(&server->request_lock);
    lc_traffic_free(server->api.traffic);
    lc_meters_free(server->api.meters);
    lc_audit_free(server->api.audit);
    g_free(server);
}
