#include "daemon/supervision.h"

#include "server/service/log.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

enum {
    FEEDINGS_PER_TIMEOUT = 4,
    NANOSECONDS_PER_MICROSECOND = 1000,
};

static sem_t signals;
static atomic_bool is_told_to_stop;

static void note_signal(int number)
{
    if (number != SIGHUP)
        is_told_to_stop = true;
    sem_post(&signals);
}

/* A handler, not sigwait(): a thread that OpenBLAS may start before main() blocks no signal. */
void lc_catch_signals(void)
{
    sem_init(&signals, 0, 0);
    struct sigaction note = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &note, NULL);
    sigaction(SIGINT, &note, NULL);
    sigaction(SIGHUP, &note, NULL);
    struct sigaction ignore = {.sa_handler = SIG_IGN};
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
}

/* False if none came within `microseconds`, where 0 is no limit. */
static bool await_signal(uint64_t microseconds)
{
    if (microseconds == 0)
        return TEMP_FAILURE_RETRY(sem_wait(&signals)) == 0;
    int64_t end = g_get_monotonic_time() + (int64_t)microseconds;
    struct timespec time = {end / G_USEC_PER_SEC,
                            end % G_USEC_PER_SEC * NANOSECONDS_PER_MICROSECOND};
    return TEMP_FAILURE_RETRY(sem_clockwait(&signals, CLOCK_MONOTONIC, &time)) == 0;
}

static void renew_certificate(LcTls *tls)
{
    g_autoptr(GError) error = NULL;
    if (!tls)
        lc_log("there is no certificate to read again; other settings need a restart");
    else if (lc_tls_renew(tls, &error))
        lc_log("read the certificate again");
    else
        lc_log_error("keeping the old certificate: %s", error->message);
}

void lc_supervise(LcServer *server, LcTls *tls)
{
    uint64_t timeout = 0; /* in microseconds; it stays 0 without a watchdog */
    sd_watchdog_enabled(false, &timeout);
    sd_notify(false, "READY=1");
    for (;;) {
        if (!await_signal(timeout / FEEDINGS_PER_TIMEOUT)) {
            lc_server_check_threads(server);
            sd_notify(false, "WATCHDOG=1");
        } else if (is_told_to_stop) {
            break;
        } else {
            renew_certificate(tls);
        }
    }
    sd_notify(false, "STOPPING=1");
}
