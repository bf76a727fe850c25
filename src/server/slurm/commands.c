#include "server/slurm/commands.h"

#include "server/service/child.h"
#include "server/slurm/folder.h"
#include "server/slurm/reasons.h"

#include <string.h>
#include <unistd.h>

#define PROBE_TASK "0" /* the tasks count from 1 */

enum {
    TIMEOUT_SECONDS = 300
};

bool lc_slurm_check_commands(GError **error)
{
    static const char *const COMMANDS[] = {"sbatch", "squeue", "scancel"};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autofree char *path = g_find_program_in_path(COMMANDS[i]);
        if (!path)
            return lc_fail(error, LC_ERROR_USAGE, "Slurm's %s is not on the PATH", COMMANDS[i]);
    }
    return true;
}

#define ADD(words, ...) g_ptr_array_add((words), g_strdup_printf(__VA_ARGS__))

static GPtrArray *new_command(const char *program)
{
    GPtrArray *words = g_ptr_array_new_null_terminated(1, g_free, true);
    ADD(words, "%s", program);
    return words;
}

/* The name includes the home's (see home.h), since a daemon that runs on a restored backup has jobs
 * with the same ids. */
static char *name_array(const char *folder)
{
    g_autofree char *id = g_path_get_basename(folder);
    g_autofree char *home = g_path_get_dirname(folder);
    g_autofree char *home_name = g_path_get_basename(home);
    return g_strdup_printf("locinet-%s-%.8s", id, home_name);
}

/* Without the variables, common in a login's profile, that would hide tasks from squeue and
 * scancel. */
static char **command_environment(void)
{
    g_auto(GStrv) names = g_listenv();
    char **variables = g_get_environ();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_"))
            variables = g_environ_unsetenv(variables, *name);
    return variables;
}

/* Returns what it printed. */
static char *run(const GPtrArray *words, const LcStop *stop, GError **error)
{
    g_auto(GStrv) environment = command_environment();
    LcChild child = {(const char *const *)words->pdata, .captures_stderr = true,
                     .timeout_seconds = TIMEOUT_SECONDS, .stop = stop, .environment = environment};
    g_auto(LcChildResult) result = {0};
    if (!lc_child_run(&child, &result, error))
        return NULL;
    if (result.status == 0)
        return g_steal_pointer(&result.output);
    lc_fail(error, LC_ERROR_SYSTEM, "%s failed: %.500s", child.arguments[0],
            g_strdelimit(g_strstrip(result.stderr_text), "\n", ' '));
    return NULL;
}

/* Without --no-requeue Slurm would retry too, and without bound. --export-file keeps the daemon's
 * environment from the tasks; --export=NONE would have the node run a login shell for one. */
bool lc_sbatch(const LcArrayRequest *request, const LcStop *stop, GError **error)
{
    g_autoptr(GPtrArray) words = new_command("sbatch");
    g_autofree char *name = name_array(request->folder);
    ADD(words, "--array=%s", request->probed_partition ? PROBE_TASK : request->tasks);
    ADD(words, "--nodes=1");
    ADD(words, "--ntasks=1");
    ADD(words, "--cpus-per-task=%u", request->n_cpus);
    ADD(words, "--mem=%zuM", request->megabytes);
    ADD(words, "--time=%zu", request->minutes);
    ADD(words, "--no-requeue");
    ADD(words, "--propagate=NONE"); /* the daemon's limits are not meant for the nodes */
    ADD(words, "--export-file=%s/" LC_ENVIRONMENT_FILE, request->folder);
    for (char **option = request->site_options; option && *option; option++)
        ADD(words, "%s", *option);
    ADD(words, "--job-name=%s", name);
    ADD(words, "--chdir=%s", request->folder);
    ADD(words, "--output=%s/" LC_TASK_LOG "-%%a", request->folder);
    if (request->probed_partition) {
        ADD(words, "--partition=%s", request->probed_partition);
        ADD(words, "--wrap=true");
    } else {
        ADD(words, "%s/" LC_SCRIPT_FILE, request->folder);
        ADD(words, "%s", request->folder);
    }
    g_autofree char *output = run(words, stop, error);
    return output != NULL;
}

static GPtrArray *new_command_for_array(const char *program, const char *folder)
{
    GPtrArray *words = new_command(program);
    g_autofree char *name = name_array(folder);
    ADD(words, "--name=%s", name);
    ADD(words, "--user=%u", getuid());
    return words;
}

/* The fields of a line of squeue's. The last may have any characters. */
enum {
    TASKS,
    STATE,
    PARTITIONS,
    REASON,
    N_FIELDS
};

/* Returns the fields of each line. */
static GPtrArray *list_queue(const char *folder, const LcStop *stop, GError **error)
{
    g_autoptr(GPtrArray) words = new_command_for_array("squeue", folder);
    ADD(words, "--all"); /* hidden partitions too */
    ADD(words, "--noheader");
    ADD(words, "--format=%%K %%T %%P %%r");
    g_autofree char *output = run(words, stop, error);
    if (!output)
        return NULL;
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line == '\0')
            continue;
        char **fields = g_strsplit(*line, " ", N_FIELDS);
        g_ptr_array_add(queue, fields);
        if (g_strv_length(fields) < N_FIELDS) {
            lc_fail(error, LC_ERROR_SYSTEM, "squeue printed an unknown line: %.500s", *line);
            return NULL;
        }
    }
    return g_steal_pointer(&queue);
}

static void add_task_status(LcArrayStatus *status, char **fields)
{
    bool is_running =
        g_str_equal(fields[STATE], "RUNNING") || g_str_equal(fields[STATE], "COMPLETING");
    if (status->state == LC_ARRAY_GONE || lc_lasting_reason_advice(status->reason))
        g_strlcpy(status->reason, fields[REASON], sizeof status->reason);
    if (status->state != LC_ARRAY_RUNNING)
        status->state = is_running ? LC_ARRAY_RUNNING : LC_ARRAY_WAITING;
    if (strlen(fields[PARTITIONS]) > strlen(status->partitions))
        g_strlcpy(status->partitions, fields[PARTITIONS], sizeof status->partitions);
}

bool lc_squeue(const char *folder, LcArrayStatus *status, const LcStop *stop, GError **error)
{
    g_autoptr(GPtrArray) queue = list_queue(folder, stop, error);
    *status = (LcArrayStatus){LC_ARRAY_GONE};
    for (guint i = 0; queue && i < queue->len; i++) {
        char **fields = queue->pdata[i];
        if (g_str_equal(fields[TASKS], PROBE_TASK))
            status->has_probes = true;
        else
            add_task_status(status, fields);
    }
    return queue != NULL;
}

GHashTable *lc_squeue_probes(const char *folder, const LcStop *stop, GError **error)
{
    g_autoptr(GPtrArray) queue = list_queue(folder, stop, error);
    if (!queue)
        return NULL;
    GHashTable *reasons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < queue->len; i++) {
        char **fields = queue->pdata[i];
        if (g_str_equal(fields[TASKS], PROBE_TASK))
            g_hash_table_insert(reasons, g_strdup(fields[PARTITIONS]), g_strdup(fields[REASON]));
    }
    return reasons;
}

bool lc_scancel(const char *folder, LcArrayState *state, const LcStop *stop, GError **error)
{
    LcArrayStatus status;
    if (!lc_squeue(folder, &status, stop, error))
        return false;
    *state = status.state == LC_ARRAY_GONE && status.has_probes ? LC_ARRAY_WAITING : status.state;
    if (*state == LC_ARRAY_GONE)
        return true;
    g_autoptr(GPtrArray) words = new_command_for_array("scancel", folder);
    g_autofree char *output = run(words, stop, error);
    return output != NULL;
}
