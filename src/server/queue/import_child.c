/* The child gets `{dataset, parent, memory_bytes}` on standard input, and answers with `{report,
 * build, error}`. */
#include "server/queue/import_child.h"

#include "engine/job_spec.h"
#include "engine/resources.h"
#include "request/import_job.h"
#include "request/request.h"
#include "server/service/child.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* A backstop against a reader that never ends. */
    BASE_CPU_SECONDS = 300,
    BYTES_A_CPU_SECOND = 20000,

    BASE_MEMORY_BYTES = 256 << 20, /* for buffers, however small the budget */
    MAX_TRIES = 2,
};

/* The child. */

static void lower_limit(int resource, rlim_t soft, rlim_t hard)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0)
        setrlimit(resource, &(struct rlimit){MIN(soft, limit.rlim_cur), MIN(hard, limit.rlim_max)});
}

static rlim_t cpu_seconds_for(const LcDataset *dataset)
{
    rlim_t seconds = BASE_CPU_SECONDS;
    struct stat status;
    for (size_t i = 0; i < dataset->n_files; i++)
        if (stat(dataset->files[i].path, &status) == 0)
            seconds += (rlim_t)status.st_size / BYTES_A_CPU_SECOND;
    return seconds;
}

static void confine(const LcDataset *dataset, rlim_t memory_bytes)
{
    rlim_t seconds = cpu_seconds_for(dataset);
    /* The limit also counts what is mapped already, such as the buffers of libraries. */
    rlim_t bytes = lc_memory_use().data_bytes + BASE_MEMORY_BYTES + memory_bytes;
    lower_limit(RLIMIT_CPU, seconds, seconds + 1);
    lower_limit(RLIMIT_DATA, bytes, bytes);
    lower_limit(RLIMIT_CORE, 0, 0);

    /* When the machine runs out of memory, the kernel is to pick this process. */
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        (void)fputs("1000", score);
        (void)fclose(score);
    }
}

static json_t *error_to_json(const GError *error)
{
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    return json_pack("{s:i, s:s}", "code",
                     error->domain == LC_ERROR ? error->code : LC_ERROR_SYSTEM, "message", message);
}

/* Takes over `dataset`. */
static json_t *import(LcDataset *dataset)
{
    LcRequest request = {0};
    lc_request_init(&request, &lc_import_job, NULL);
    lc_request_add(&request, lc_import_job.inputs, dataset);
    g_autoptr(LcReport) report = lc_report_new();
    g_autoptr(GError) error = NULL;
    lc_import_job.plan(&request, report, NULL, NULL, &error);
    if (dataset->build_in_files) /* a later correction of the build must not contradict it */
        lc_report_text(report, "build_in_files", dataset->build_in_files);
    json_t *answer = json_pack("{s:o, s:s?, s:o*}", "report", lc_report_record(report), "build",
                               dataset->build, "error", error ? error_to_json(error) : NULL);
    lc_request_clear(&request);
    return answer;
}

int lc_import_child_main(void)
{
    prctl(PR_SET_NAME, "locinetd-import");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    g_autoptr(json_t) task = json_loadf(stdin, 0, NULL);
    if (!task || lc_integer_at(task, "parent") != getppid())
        return EXIT_FAILURE;
    LcDataset *dataset = lc_dataset_from_json(json_object_get(task, "dataset"), NULL);
    if (!dataset)
        return EXIT_FAILURE;
    confine(dataset, (rlim_t)lc_integer_at(task, "memory_bytes"));
    g_autoptr(json_t) answer = import(dataset);
    return json_dumpf(answer, stdout, JSON_COMPACT) == 0 && fflush(stdout) == 0 ? EXIT_SUCCESS
                                                                                : EXIT_FAILURE;
}

/* The parent. */

static int fatal_signal(const LcChildResult *result)
{
    return WIFSIGNALED(result->status) ? WTERMSIG(result->status) : 0;
}

/* SIGKILL may be on its way to the whole service, or be due to another process's use of memory. */
static bool run_child(const json_t *task, const LcStop *stop, LcChildResult *result, GError **error)
{
    g_autofree char *input = json_dumps(task, JSON_COMPACT);
    LcChild child = {(const char *[]){"/proc/self/exe", LC_IMPORT_FLAG, NULL}, input, .stop = stop};
    for (int n_tries = 1; lc_child_run(&child, result, error); n_tries++) {
        if (fatal_signal(result) != SIGKILL || n_tries == MAX_TRIES)
            return true;
        lc_child_result_clear(result);
    }
    return false;
}

static bool explain_death(const LcChildResult *result, GError **error)
{
    int cause = fatal_signal(result);
    if (cause == SIGXCPU)
        return lc_fail(error, LC_ERROR_LIMIT, "reading it took far longer than its size allows");
    if (cause == SIGKILL || cause == SIGTRAP) /* GLib's answer to a failed allocation */
        return lc_fail(error, LC_ERROR_LIMIT,
                       "reading it was cut off, most likely for needing more memory than the "
                       "server allows (job_memory_mb)");
    return lc_fail(error, LC_ERROR_SYSTEM,
                   "the process that read it crashed (%s); the file may be damaged",
                   cause ? sigdescr_np(cause) : "no answer");
}

static void *plan(LcRequest *request, LcReport *report, const LcStop *stop,
                  LcEstimate *estimate G_GNUC_UNUSED, GError **error)
{
    g_autoptr(GPtrArray) datasets = lc_request_datasets(request);
    LcDataset *dataset = datasets->pdata[0];
    g_autoptr(json_t) task =
        json_pack("{s:o, s:i, s:I}", "dataset", lc_dataset_to_json(dataset), "parent", getpid(),
                  "memory_bytes", (json_int_t)request->memory_budget);
    g_auto(LcChildResult) result = {0};
    if (!run_child(task, stop, &result, error))
        return NULL;
    g_autoptr(json_t) answer = result.status == 0 ? json_loads(result.output, 0, NULL) : NULL;
    if (!answer) {
        explain_death(&result, error);
        return NULL;
    }
    lc_report_replay(report, json_object_get(answer, "report"));
    if (!dataset->build)
        dataset->build = g_strdup(lc_text_at(answer, "build"));
    const json_t *fault = json_object_get(answer, "error");
    if (!fault)
        return request;
    lc_fail(error, (LcErrorCode)lc_integer_at(fault, "code"), "%s", lc_text_at(fault, "message"));
    return NULL;
}

LcJobType lc_import_in_child(void)
{
    LcJobType type = lc_import_job;
    type.plan = plan;
    return type;
}
