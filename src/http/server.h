/* The HTTP server. Its one thread only moves bytes, authenticates and makes indexed reads. */
#pragma once

#include "queue/queue.h"

typedef struct LcServer LcServer;

/* Serves on the listening socket `listener`, and takes it over. */
LcServer *lc_server_start(int listener, const LcStore *store, LcQueue *queue, LcAlarms *alarms,
                          const LcLimits *limits, GError **error);

/* Stops the queue, gives each waiting call the present state as its answer, and closes all
 * connections. */
void lc_server_stop(LcServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcServer, lc_server_stop)
