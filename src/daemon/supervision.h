/* The main thread's work while the daemon serves: signals, and reports to systemd. */
#pragma once

#include "server/http/server.h"

/* To be called before the first thread starts. */
void lc_catch_signals(void);

/* Reports that the daemon is ready, and returns on SIGTERM or SIGINT. Until then it renews `tls`,
 * which may be NULL, on SIGHUP, and feeds systemd's watchdog for as long as `server` responds. */
void lc_supervise(LcServer *server, LcTls *tls);
