#include "server/slurm/slurm.h"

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
     .help = "Scans whose tests are estimated to take longer go to the cluster"},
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
    pthread_t janitor;
    bool has_janitor;
    LcStop stop;

    pthread_mutex_t mutex;
    pthread_cond_t has_changed;
    GHashTable *followed; /* a set of the ids of the jobs that may still submit tasks */
    unsigned n_followers;
    bool may_be_untidy;
};

const LcParameter *lc_slurm_settings(void)
{
    return SETTINGS;
}

/* Following a job. */

typedef struct {
    LcSlurm *slurm;
    char *id;
    json_t *order;
    LcJob *job;
    LcPartsReady ready;
    void *data;
} Follower;

static void free_follower(Follower *follower)
{
    json_decref(follower->order);
    g_free(follower->id);
    g_free(follower);
}

static LcJob *compute_parts(const Follower *follower, GError **error)
{
    const LcSlurm *slurm = follower->slurm;
    g_autofree char *folder = g_build_filename(slurm->home, follower->id, NULL);
    LcArray array = {slurm->settings, slurm->sbatch_options, follower->id,
                     folder,          follower->order,       follower->job};
    g_autoptr(LcUnitStore) parts = lc_array_compute(&array, error);
    LcJob *merge = parts ? lc_job_from_spec(follower->order, error) : NULL;
    if (merge)
        lc_job_set_unit_store(merge, g_steal_pointer(&parts));
    return merge;
}

static void *follow(void *data)
{
    Follower *follower = data;
    LcSlurm *slurm = follower->slurm;
    GError *error = NULL;
    LcJob *merge = compute_parts(follower, &error);
    pthread_mutex_lock(&slurm->mutex);
    g_hash_table_remove(slurm->followed, follower->id);
    pthread_mutex_unlock(&slurm->mutex);

    follower->ready(merge, error, follower->data);
    g_clear_error(&error);
    free_follower(follower);
    LC_LOCKED(&slurm->mutex);
    slurm->n_followers--;
    pthread_cond_broadcast(&slurm->has_changed);
    return NULL;
}

void lc_slurm_watch_for(const LcSlurm *slurm, const char *id, LcJob *job)
{
    bool has_begun = g_strv_contains((const char *const *)slurm->begun, id);
    lc_job_hand_over_from(job,
                          has_begun ? 0 : lc_parameter_number(slurm->settings, "min_cpu_seconds"));
}

bool lc_slurm_take(LcSlurm *slurm, const char *id, LcJob *job, const json_t *order,
                   LcPartsReady ready, void *data, GError **error)
{
    LC_LOCKED(&slurm->mutex);
    Follower *follower = g_new(Follower, 1);
    *follower = (Follower){slurm, g_strdup(id), json_deep_copy(order), job, ready, data};
    pthread_t thread;
    if (!lc_may_continue(&slurm->stop, error) ||
        !lc_thread_start(&thread, "cluster job", follow, follower, error)) {
        free_follower(follower);
        return false;
    }
    pthread_detach(thread);
    g_hash_table_add(slurm->followed, follower->id);
    slurm->n_followers++;
    return true;
}

/* Clearing jobs away. */

static bool is_followed(LcSlurm *slurm, const char *id)
{
    LC_LOCKED(&slurm->mutex);
    return g_hash_table_contains(slurm->followed, id);
}

/* The folder goes last, since it is what says that there may be tasks. */
static bool clear_if_ended(LcSlurm *slurm, const char *id, GError **error)
{
    g_autoptr(json_t) unfinished = lc_jobs_if_unfinished(slurm->store, id, error);
    if (!unfinished || json_array_size(unfinished) > 0 || is_followed(slurm, id))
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
    while (!slurm->may_be_untidy && !atomic_load(&slurm->stop) &&
           lc_cond_wait_until(&slurm->has_changed, &slurm->mutex, until))
        continue;
    slurm->may_be_untidy = false;
    return !atomic_load(&slurm->stop);
}

static void *keep_tidy(void *slurm)
{
    while (await_next_round(slurm))
        clear_ended_jobs(slurm);
    return NULL;
}

void lc_slurm_tidy(LcSlurm *slurm)
{
    LC_LOCKED(&slurm->mutex);
    slurm->may_be_untidy = true;
    pthread_cond_broadcast(&slurm->has_changed);
}

/* Starting and stopping. */

static bool find_home(LcSlurm *slurm, GError **error)
{
    slurm->home = lc_home_settle(slurm->store, lc_text_at(slurm->settings, "shared_dir"), error);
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
    *slurm = (LcSlurm){store, json_deep_copy(settings), .may_be_untidy = true,
                       .followed = g_hash_table_new(g_str_hash, g_str_equal)};
    pthread_mutex_init(&slurm->mutex, NULL);
    lc_cond_init(&slurm->has_changed);
    slurm->has_janitor =
        split_options(slurm, error) && find_home(slurm, error) && lc_slurm_check_commands(error) &&
        lc_thread_start(&slurm->janitor, "cluster janitor", keep_tidy, slurm, error);
    if (slurm->has_janitor)
        return g_steal_pointer(&slurm);
    g_prefix_error(error, "[slurm]: ");
    return NULL;
}

void lc_slurm_stop(LcSlurm *slurm)
{
    LC_LOCKED(&slurm->mutex);
    atomic_store(&slurm->stop, true);
    pthread_cond_broadcast(&slurm->has_changed);
    while (slurm->n_followers > 0)
        pthread_cond_wait(&slurm->has_changed, &slurm->mutex);
}

void lc_slurm_free(LcSlurm *slurm)
{
    if (!slurm)
        return;
    lc_slurm_stop(slurm);
    if (slurm->has_janitor)
        pthread_join(slurm->janitor, NULL);
    pthread_cond_destroy(&slurm->has_changed);
    pthread_mutex_destroy(&slurm->mutex);
    g_hash_table_unref(slurm->followed);
    g_strfreev(slurm->sbatch_options);
    json_decref(slurm->settings);
    g_strfreev(slurm->begun);
    g_free(slurm->home);
    g_free(slurm);
}
