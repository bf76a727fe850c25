#include "server/slurm/slurm.h"

#include "analyses/list.h"
#include "base/threads.h"
#include "engine/job_spec.h"
#include "engine/parts.h"
#include "engine/resources.h"
#include "server/service/log.h"
#include "server/slurm/array.h"
#include "server/slurm/commands.h"
#include "server/slurm/folder.h"
#include "server/slurm/home.h"
#include "server/store/dispatch.h"

static const LcParameter SETTINGS[] = {
    {"shared_dir", LC_PARAMETER_TEXT, .help = "A folder that this server and the nodes share"},
    {"min_cpu_seconds", LC_PARAMETER_NUMBER, "36000", 0, 1e12,
     .help = "Scans whose tests may take longer go to the cluster"},
    {"task_seconds", LC_PARAMETER_NUMBER, "1800", 1e-6, 1e9, .help = "The aim for one task"},
    {"max_tasks", LC_PARAMETER_INTEGER, "200", 1, LC_MAX_PARTS, .help = "Of one job"},
    {"cpus_per_task", LC_PARAMETER_INTEGER, "8", 1, LC_MAX_WORKERS, .help = "Threads of a task"},
    {"sbatch_options", LC_PARAMETER_TEXT, .help = "More options, such as a partition"},
    {"tries", LC_PARAMETER_INTEGER, "3", 1, 100, .help = "How often a task is submitted at most"},
    {"poll_seconds", LC_PARAMETER_NUMBER, "30", 0.1, 3600, .help = "Between two calls of squeue"},
    {NULL},
};

struct LcSlurm {
    const LcStore *store;
    json_t *settings;
    char **sbatch_options;
    char *home;
    char **begun; /* the ids of the jobs that were on the cluster at the start */
    pthread_t cleaner;
    bool has_cleaner;
    LcStop stop;

    pthread_mutex_t mutex;
    pthread_cond_t has_changed;
    GHashTable *monitored; /* a set of the ids of the jobs that may still submit tasks */
    unsigned n_monitors;
    bool is_cleanup_due;
};

const LcParameter *lc_slurm_settings(void)
{
    return SETTINGS;
}

/* Monitoring a job. */

typedef struct {
    LcSlurm *slurm;
    char *id;
    json_t *spec;
    LcJob *job;
    LcPartsReady ready;
    void *data;
} Monitor;

static void free_monitor(Monitor *monitor)
{
    json_decref(monitor->spec);
    g_free(monitor->id);
    g_free(monitor);
}

static LcJob *compute_parts(const Monitor *monitor, GError **error)
{
    const LcSlurm *slurm = monitor->slurm;
    g_autofree char *folder = g_build_filename(slurm->home, monitor->id, NULL);
    LcArray array = {slurm->settings, slurm->sbatch_options, monitor->id,
                     folder,          monitor->spec,         monitor->job};
    g_autoptr(LcUnitStore) parts = lc_array_compute(&array, error);
    LcJob *merge = parts ? lc_job_from_spec(lc_job_types(), monitor->spec, error) : NULL;
    if (merge)
        lc_job_set_unit_store(merge, g_steal_pointer(&parts));
    return merge;
}

static void *run_monitor(void *data)
{
    Monitor *monitor = data;
    LcSlurm *slurm = monitor->slurm;
    GError *error = NULL;
    LcJob *merge = compute_parts(monitor, &error);
    pthread_mutex_lock(&slurm->mutex);
    g_hash_table_remove(slurm->monitored, monitor->id);
    pthread_mutex_unlock(&slurm->mutex);

    monitor->ready(merge, error, monitor->data);
    g_clear_error(&error);
    free_monitor(monitor);
    LC_LOCKED(&slurm->mutex);
    slurm->n_monitors--;
    pthread_cond_broadcast(&slurm->has_changed);
    return NULL;
}

void lc_slurm_set_handover(const LcSlurm *slurm, const char *id, LcJob *job)
{
    bool has_begun = g_strv_contains((const char *const *)slurm->begun, id);
    lc_job_hand_over_from(job,
                          has_begun ? 0 : lc_parameter_number(slurm->settings, "min_cpu_seconds"));
}

bool lc_slurm_take(LcSlurm *slurm, const char *id, LcJob *job, const json_t *spec,
                   LcPartsReady ready, void *data, GError **error)
{
    LC_LOCKED(&slurm->mutex);
    Monitor *monitor = g_new(Monitor, 1);
    *monitor = (Monitor){slurm, g_strdup(id), json_deep_copy(spec), job, ready, data};
    pthread_t thread;
    if (!lc_may_continue(&slurm->stop, error) ||
        !lc_thread_start(&thread, "cluster job", run_monitor, monitor, error)) {
        free_monitor(monitor);
        return false;
    }
    pthread_detach(thread);
    g_hash_table_add(slurm->monitored, monitor->id);
    slurm->n_monitors++;
    return true;
}

/* Clearing jobs away. */

static bool is_monitored(LcSlurm *slurm, const char *id)
{
    LC_LOCKED(&slurm->mutex);
    return g_hash_table_contains(slurm->monitored, id);
}

/* The folder is removed last, since it is the only sign that tasks may remain. */
static bool clear_if_ended(LcSlurm *slurm, const char *id, GError **error)
{
    g_autoptr(json_t) unfinished = lc_jobs_if_unfinished(slurm->store, id, error);
    if (!unfinished || json_array_size(unfinished) > 0 || is_monitored(slurm, id))
        return unfinished != NULL;
    g_autofree char *folder = g_build_filename(slurm->home, id, NULL);
    g_autofree char *tries = lc_folder_read(folder, LC_TRIES_FILE);
    LcArrayState state = LC_ARRAY_GONE;
    if (tries && !lc_scancel(folder, &state, &slurm->stop, error))
        return false;
    if (state == LC_ARRAY_GONE)
        lc_remove_tree(folder);
    return true;
}

static void clear_ended_jobs(LcSlurm *slurm)
{
    g_auto(GStrv) ids = lc_home_jobs(slurm->home);
    for (char **id = ids; *id; id++) {
        g_autoptr(GError) error = NULL;
        if (!clear_if_ended(slurm, *id, &error) && !atomic_load(&slurm->stop))
            lc_log_warning("job %s cannot be cleared off the cluster yet: %s", *id, error->message);
    }
}

static bool await_next_round(LcSlurm *slurm)
{
    LC_LOCKED(&slurm->mutex);
    int64_t until = lc_time_in(lc_parameter_number(slurm->settings, "poll_seconds"));
    while (!slurm->is_cleanup_due && !atomic_load(&slurm->stop) &&
           lc_cond_wait_until(&slurm->has_changed, &slurm->mutex, until))
        continue;
    slurm->is_cleanup_due = false;
    return !atomic_load(&slurm->stop);
}

static void *run_cleaner(void *slurm)
{
    while (await_next_round(slurm))
        clear_ended_jobs(slurm);
    return NULL;
}

void lc_slurm_wake_cleanup(LcSlurm *slurm)
{
    LC_LOCKED(&slurm->mutex);
    slurm->is_cleanup_due = true;
    pthread_cond_broadcast(&slurm->has_changed);
}

/* Starting and stopping. */

static bool find_home(LcSlurm *slurm, GError **error)
{
    slurm->home = lc_home_prepare(slurm->store, lc_text_at(slurm->settings, "shared_dir"), error);
    slurm->begun = slurm->home ? lc_home_jobs(slurm->home) : NULL;
    return slurm->home != NULL;
}

static bool split_options(LcSlurm *slurm, GError **error)
{
    const char *text = lc_text_at(slurm->settings, "sbatch_options");
    g_autoptr(GError) cause = NULL;
    return !text || !*text || g_shell_parse_argv(text, NULL, &slurm->sbatch_options, &cause) ||
           lc_fail(error, LC_ERROR_USAGE, "sbatch_options: %s", cause->message);
}

LcSlurm *lc_slurm_new(const LcStore *store, const json_t *settings, GError **error)
{
    g_autoptr(LcSlurm) slurm = g_new(LcSlurm, 1);
    *slurm = (LcSlurm){store, json_deep_copy(settings), .is_cleanup_due = true,
                       .monitored = g_hash_table_new(g_str_hash, g_str_equal)};
    pthread_mutex_init(&slurm->mutex, NULL);
    lc_cond_init(&slurm->has_changed);
    slurm->has_cleaner =
        split_options(slurm, error) && find_home(slurm, error) && lc_slurm_check_commands(error) &&
        lc_thread_start(&slurm->cleaner, "cluster janitor", run_cleaner, slurm, error);
    if (slurm->has_cleaner)
        return g_steal_pointer(&slurm);
    g_prefix_error(error, "[slurm]: ");
    return NULL;
}

void lc_slurm_stop(LcSlurm *slurm)
{
    LC_LOCKED(&slurm->mutex);
    atomic_store(&slurm->stop, true);
    pthread_cond_broadcast(&slurm->has_changed);
    while (slurm->n_monitors > 0)
        pthread_cond_wait(&slurm->has_changed, &slurm->mutex);
}

void lc_slurm_free(LcSlurm *slurm)
{
    if (!slurm)
        return;
    lc_slurm_stop(slurm);
    if (slurm->has_cleaner)
        pthread_join(slurm->cleaner, NULL);
    pthread_cond_destroy(&slurm->has_changed);
    pthread_mutex_destroy(&slurm->mutex);
    g_hash_table_unref(slurm->monitored);
    g_strfreev(slurm->sbatch_options);
    json_decref(slurm->settings);
    g_strfreev(slurm->begun);
    g_free(slurm->home);
    g_free(slurm);
}
