#include "server/slurm/commands.h"

#include "server/service/child.h"
#include "server/slurm/folder.h"
#include "server/slurm/reasons.h"

#include <string.h>
#include <unistd.h>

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
    ADD(words, "--array=%s", request->tasks);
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
    ADD(words, "%s/" LC_SCRIPT_FILE, request->folder);
    ADD(words, "%s", request->folder);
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

/* `line` is "STATE REASON|PARTITIONS". A reason may have spaces and commas. */
static void add_task_status(LcArrayStatus *status, char *line)
{
    char *partitions = strrchr(line, '|');
    if (partitions)
        *partitions++ = '\0';
    const char *reason = strchr(line, ' ') ? strchr(line, ' ') + 1 : "";
    bool is_running = g_str_has_prefix(line, "RUNNING") || g_str_has_prefix(line, "COMPLETING");
    if (status->state == LC_ARRAY_GONE || lc_lasting_reason_advice(status->reason))
        g_strlcpy(status->reason, reason, sizeof status->reason);
    if (status->state != LC_ARRAY_RUNNING)
        status->state = is_running ? LC_ARRAY_RUNNING : LC_ARRAY_WAITING;
    status->has_several_partitions |= partitions && strchr(partitions, ',');
}

bool lc_squeue(const char *folder, LcArrayStatus *status, const LcStop *stop, GError **error)
{
    g_autoptr(GPtrArray) words = new_command_for_array("squeue", folder);
    ADD(words, "--all"); /* hidden partitions too */
    ADD(words, "--noheader");
    ADD(words, "--format=%%T %%r|%%P");
    g_autofree char *output = run(words, stop, error);
    if (!output)
        return false;
    *status = (LcArrayStatus){LC_ARRAY_GONE};
    g_auto(GStrv) lines = g_strsplit(g_strstrip(output), "\n", -1);
    for (char **line = lines; *line; line++)
        add_task_status(status, *line);
    return true;
}

bool lc_scancel(const char *folder, LcArrayState *state, const LcStop *stop, GError **error)
{
    LcArrayStatus status;
    if (!lc_squeue(folder, &status, stop, error))
        return false;
    *state = status.state;
    if (*state == LC_ARRAY_GONE)
        return true;
    g_autoptr(GPtrArray) words = new_command_for_array("scancel", folder);
    g_autofree char *output = run(words, stop, error);
    return output != NULL;
}
