/* The HTTP server. Its one thread only moves bytes, authenticates and makes indexed reads. */
#pragma once

#include "server/http/tls.h"
#include "server/queue/queue.h"
#include "server/store/data_roots.h"

typedef struct LcServer LcServer;

/* How clients and their files reach the server. What it points to must outlive the server. */
typedef struct {
    int listener;              /* a listening socket, which the server takes over */
    LcTls *tls;                /* NULL for plain HTTP */
    char *const *cors_origins; /* from lc_cors_parse_origins() */
    const LcDataRoots *data_roots;
} LcServerOptions;

LcServer *lc_server_start(const LcServerOptions *options, const LcStore *store, LcQueue *queue,
                          LcAlarms *alarms, const LcLimits *limits, GError **error);

/* For the watchdog. Returns once the HTTP thread, a helper thread, the database's writer, the queue
 * and the alarms have each responded, and so never if one of them hangs. Busy workers do not delay
 * it. */
void lc_server_check_threads(LcServer *server);

/* Stops the queue, gives each waiting call the present state as its answer, and closes all
 * connections. */
void lc_server_stop(LcServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcServer, lc_server_stop)
