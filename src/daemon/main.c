/* locinetd: serves datasets and jobs over HTTP until it is told to stop. Its threads:
 *
 *   main        takes signals, and feeds systemd's watchdog while the others respond
 *   HTTP        moves bytes, admits requests, and runs the handlers that make only indexed reads
 *   helpers     run all other handlers, uploads and downloads, while the connection is suspended
 *   copiers     copy from data roots, so that a slow root delays no other request
 *   database    makes every write
 *   dispatcher  hands each user's oldest queued imports and jobs to the pool
 *   workers     the pool's, and the only ones that compute: BLAS starts none
 *   cluster     one follows each job on Slurm, and one clears away those that have ended
 *   retention   deletes the jobs that expire
 *   audit       gathers events, and has them written in batches
 *   alarms      ends each ?wait whose time is up, and cuts off slow requests
 *
 * Its only children are Slurm's commands, and this program again to read an upload. */
#include "daemon/backup_command.h"
#include "daemon/listener.h"
#include "daemon/settings.h"
#include "daemon/supervision.h"
#include "locinet/numerics.h"
#include "server/queue/import_child.h"
#include "server/service/log.h"
#include "server/slurm/task.h"
#include "server/store/retention.h"
#include "server/store/tokens.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum {
    EXIT_USAGE = 2,
    SMALLEST_MAPPED_BLOCK = 128 << 10,
};

/* All that must be done before the first thread starts. */
static void prepare_process(const LcSettings *settings)
{
    umask(S_IRWXG | S_IRWXO);
    json_object_seed(0);
    lc_catch_signals();

    /* Left to itself, malloc raises this threshold as large blocks are freed. Each worker then
     * keeps up to 64 MB of what its jobs have freed, which no budget counts. */
    mallopt(M_MMAP_THRESHOLD, SMALLEST_MAPPED_BLOCK);

    /* A large sort of results spills into the private folder, not into /tmp. */
    g_autofree char *spill = g_build_filename(settings->state_dir, "tmp", NULL);
    g_setenv("SQLITE_TMPDIR", spill, true);

    /* The usual soft limit of 1,024 is too few for the connections and their files. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static bool serve(const LcSettings *settings, const LcStore *store, const LcServerOptions *options,
                  GError **error)
{
    const LcLimits *limits = &settings->limits;
    g_autofree char *url = lc_listener_url(options->listener, options->tls ? "https" : "http");
    g_autoptr(LcRetention) retention = lc_retention_start(store, limits, error);
    g_autoptr(LcAlarms) alarms = retention ? lc_alarms_new(error) : NULL;
    g_autoptr(LcQueue) queue =
        alarms ? lc_queue_new(store, alarms, settings->n_workers, limits, settings->slurm, error)
               : NULL;
    g_autoptr(LcServer) server =
        queue ? lc_server_start(options, store, queue, alarms, limits, error) : NULL;
    if (!server)
        return false;

    lc_log("locinetd " LOCINET_VERSION " serves %s from %s, computing with %s", url, store->path,
           lc_numerics_isa());
    printf("listening on %s\n", url);
    (void)fflush(stdout);
    lc_supervise(server, options->tls);
    lc_log("stopping");
    return true;
}

static bool run(char **arguments, GError **error)
{
    g_autoptr(LcSettings) settings = lc_settings_read(arguments, error);
    if (!settings)
        return false;
    if (settings->backup)
        return lc_backup_command(settings->state_dir, settings->backup, error);
    prepare_process(settings);
    if (!lc_numerics_start(error))
        return false;
    g_autoptr(LcTls) tls = NULL;
    if (settings->tls_key &&
        !(tls = lc_tls_new(settings->tls_certificate, settings->tls_key, error)))
        return false;
    int listener = lc_listen(settings->listen, tls || settings->is_behind_tls_proxy, error);
    g_autoptr(LcStore) store = listener >= 0 ? lc_store_open(settings->state_dir, error) : NULL;
    g_autoptr(LcDataRoots) roots = store ? lc_data_roots_new(settings->data_roots, error) : NULL;
    const LcServerOptions options = {listener, tls, settings->cors_origins, roots};
    if (!roots || !lc_users_ensure_admin(store, error) || !serve(settings, store, &options, error))
        return false;
    lc_log("stopped");
    return true;
}

int main(int n_arguments, char **arguments)
{
    if (n_arguments == 2 && g_str_equal(arguments[1], LC_IMPORT_FLAG))
        return lc_import_child_main();
    if (n_arguments == 3 && g_str_equal(arguments[1], LC_TASK_FLAG))
        return lc_slurm_task_main(arguments[2]);
    g_autoptr(GError) error = NULL;
    if (run(arguments, &error))
        return EXIT_SUCCESS;
    if (lc_log_goes_to_journal())
        lc_log_error("%s", error->message);
    else
        (void)fprintf(stderr, "locinetd: %s\n", error->message);
    return g_error_matches(error, LC_ERROR, LC_ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILURE;
}
