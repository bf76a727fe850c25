#include "server/slurm/task.h"

#include "analyses/list.h"
#include "engine/job_spec.h"
#include "engine/parts.h"
#include "engine/single_run.h"
#include "server/slurm/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

typedef struct {
    const char *folder;
    LcPart part;
} Task;

static void note_progress(LcProgress progress, void *data)
{
    const Task *task = data;
    g_autofree char *name = lc_task_file(LC_TASK_PROGRESS, task->part.number);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    lc_folder_write(task->folder, name, g_ascii_dtostr(text, sizeof text, progress.fraction), -1,
                    NULL);
}

static bool compute(Task *task, const json_t *plan, GError **error)
{
    const json_t *spec = json_object_get(plan, "order");
    g_autoptr(LcJob) job = lc_job_from_spec(lc_job_types(), spec, error);
    if (!job)
        return false;
    lc_job_set_unit_store(job, lc_stage_writer_new(lc_folder_stage(task->folder, plan), task->part,
                                                   spec, json_object_get(plan, "identity"),
                                                   lc_number_at(plan, "seconds")));
    LcSingleRun run = {(unsigned)lc_integer_at(plan, "threads"),
                       (size_t)lc_integer_at(plan, "memory_bytes"), note_progress, task,
                       lc_number_at(plan, "poll_seconds")};
    const LcOutcome *outcome = lc_run_single_job(job, &run, error);
    if (!outcome)
        return false;
    note_progress(lc_job_progress(job), task);
    if (outcome->error)
        g_propagate_error(error, g_error_copy(outcome->error));
    return !outcome->error;
}

static bool run_task(const char *folder, GError **error)
{
    g_autoptr(json_t) plan = lc_folder_plan(folder);
    const char *text = g_getenv("SLURM_ARRAY_TASK_ID");
    size_t n_parts = (size_t)lc_integer_at(plan, "parts");
    guint64 number = 0;
    if (!plan)
        return lc_fail(error, LC_ERROR_SYSTEM, "the job's plan cannot be read on this node");
    if (!text || !g_ascii_string_to_unsigned(text, 10, 1, n_parts, &number, NULL))
        return lc_fail(error, LC_ERROR_USAGE, "SLURM_ARRAY_TASK_ID names no part of the job");
    return compute(&(Task){folder, {number, n_parts}}, plan, error);
}

int lc_slurm_task_main(const char *folder)
{
    umask(S_IRWXG | S_IRWXO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* a core dump would hold genotypes */
    g_autoptr(GError) error = NULL;
    if (run_task(folder, &error))
        return EXIT_SUCCESS;
    (void)fprintf(stderr, "%s\n", error->message);
    return EXIT_FAILURE;
}
