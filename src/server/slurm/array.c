#include "server/slurm/array.h"

#include "base/threads.h"
#include "engine/parts.h"
#include "server/service/log.h"
#include "server/slurm/commands.h"
#include "server/slurm/folder.h"
#include "server/slurm/probes.h"
#include "server/slurm/reasons.h"

#include <math.h>
#include <string.h>

/* The margins that a task asks for beyond the estimate, which may be off by a factor of 2. */
static const double MORE_MEMORY_A_TRY = 0.5;
static const double TIMES_AS_LONG_A_TRY = 3;
static const double BASE_BYTES = 500e6;
static const double BASE_SECONDS = 600;
static const double BYTES_READ_A_SECOND = 20e6;

static const double MEBIBYTE = 1 << 20; /* Slurm's megabyte */
static const double SHARE_BEFORE_MERGE = 0.98;
static const double SHARE_OF_FIRST_WAVES = 0.4; /* roughly, of a job's likely time */

enum {
    SLEEP_MICROSECONDS = 50000,
    POLLS_BEFORE_HOPELESS = 5, /* at the default pace, two of Slurm's rounds of scheduling */
};

typedef struct {
    const LcArray *array;
    const LcStop *stop;
    json_t *plan;
    size_t n_parts;
    LcStage stage;
    double first_fraction, last_fraction; /* of the job's progress, as a task's goes from 0 to 1 */
    int64_t start;
    unsigned n_failed_polls; /* in a row */
    unsigned n_stuck_polls;  /* in a row, that gave a lasting reason */
    const char *hindrance;   /* why the cluster takes no tasks for now, or NULL */
    GError *refusal;         /* of the last try, if sbatch refused it */
    GHashTable *probes;

    int64_t pace_start; /* when progress was first seen, or 0 */
    double pace_fraction;
} ArrayRun;

static void clear_run(ArrayRun *run)
{
    json_decref(run->plan);
    g_hash_table_unref(run->probes);
    g_clear_error(&run->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArrayRun, clear_run)

static double setting(const ArrayRun *run, const char *name)
{
    return lc_parameter_number(run->array->settings, name);
}

static void show(const ArrayRun *run, const char *phase, double fraction, double seconds_left)
{
    double seconds_away = (double)(g_get_monotonic_time() - run->start) / G_USEC_PER_SEC;
    lc_job_set_progress(
        run->array->job,
        (LcProgress){phase,
                     run->first_fraction + fraction * (run->last_fraction - run->first_fraction),
                     seconds_left, seconds_away});
}

static bool await_next_poll(const ArrayRun *run, GError **error)
{
    int64_t until = lc_time_in(setting(run, "poll_seconds"));
    while (!atomic_load(run->stop) && g_get_monotonic_time() < until)
        g_usleep(SLEEP_MICROSECONDS);
    return lc_may_continue(run->stop, error);
}

static unsigned count_tries(const ArrayRun *run)
{
    g_autofree char *text = lc_folder_read(run->array->folder, LC_TRIES_FILE);
    return text ? (unsigned)g_ascii_strtoull(text, NULL, 10) : 0;
}

/* Whether to go on after a Slurm command has failed. Tasks survive an outage of Slurm's controller,
 * so a job that has submitted some waits for as long as the outage lasts. */
static bool tolerate_outage(ArrayRun *run, const GError *cause, GError **error)
{
    if (!lc_may_continue(run->stop, error))
        return false;
    if (run->n_failed_polls++ == 0)
        lc_log_warning("job %s: %s", run->array->id, cause->message);
    show(run, "the cluster does not answer", 0, NAN);
    return run->n_failed_polls < setting(run, "tries") || count_tries(run) > 0 ||
           run->stage.first_phase > 0 ||
           lc_fail(error, LC_ERROR_SYSTEM, "the cluster does not answer: %s", cause->message);
}

/* The folder. */

/* A later stage gets at least one task's time, which a lone task fills with further waves. */
static void plan_stage(const ArrayRun *run, LcAwaitedWave wave)
{
    double task_seconds = lc_number_at(run->plan, "threads") * setting(run, "task_seconds");
    double n_parts = CLAMP(ceil(wave.seconds / task_seconds), 1, setting(run, "max_tasks"));
    const LcEstimate *estimate = lc_job_handover(run->array->job);
    double most = estimate->divisible_seconds + estimate->further_seconds;
    double seconds = fmax(wave.seconds, wave.first_phase > 0 ? fmin(task_seconds, most) : 0);
    json_object_update_new(run->plan, json_pack("{s:i, s:I, s:f, s:f}", "parts", (int)n_parts,
                                                "first_phase", (json_int_t)wave.first_phase,
                                                "seconds", seconds, "fraction", wave.fraction));
}

static void make_plan(ArrayRun *run)
{
    const LcArray *array = run->array;
    const LcEstimate *estimate = lc_job_handover(array->job);
    double n_cpus = setting(run, "cpus_per_task");
    size_t bytes = estimate->shared_bytes + (size_t)n_cpus * estimate->thread_bytes;
    size_t budget = bytes + bytes / 8; /* the task's plan may measure a little more */
    run->plan =
        json_pack("{s:o, s:o, s:i, s:I, s:f}", "order", json_deep_copy(array->spec), "identity",
                  lc_job_identity(array->job), "threads", (int)n_cpus, "memory_bytes",
                  (json_int_t)budget, "poll_seconds", setting(run, "poll_seconds"));
    plan_stage(run, (LcAwaitedWave){.seconds = estimate->divisible_seconds});
}

/* Its tasks start without progress, and with all their tries. The plan is written last: a daemon
 * that stops sooner finds the stage before complete, and merges it again. */
static bool begin_stage(const ArrayRun *run, LcAwaitedWave wave, GError **error)
{
    const char *folder = run->array->folder;
    plan_stage(run, wave);
    for (size_t task = 1; task <= (size_t)lc_integer_at(run->plan, "parts"); task++) {
        g_autofree char *name = lc_task_file(LC_TASK_PROGRESS, task);
        if (!lc_folder_write(folder, name, "0", -1, error))
            return false;
    }
    return lc_folder_write(folder, LC_TRIES_FILE, "0", -1, error) &&
           lc_folder_write_plan(folder, run->plan, error);
}

static bool end_former_tasks(ArrayRun *run, GError **error)
{
    do {
        LcArrayState state = LC_ARRAY_GONE;
        g_autoptr(GError) outage = NULL;
        if (lc_scancel(run->array->folder, &state, run->stop, &outage) && state == LC_ARRAY_GONE)
            return true;
        if (outage && !tolerate_outage(run, outage, error))
            return false;
    } while (await_next_poll(run, error));
    return false;
}

/* Reuses the job's folder if its plan has the same identity, and otherwise fills it anew: parts
 * from another build or kind of processor cannot be merged. */
static bool prepare(ArrayRun *run, GError **error)
{
    const LcArray *array = run->array;
    g_autoptr(json_t) former = lc_folder_plan(array->folder);
    make_plan(run);
    if (json_equal(json_object_get(former, "identity"), json_object_get(run->plan, "identity"))) {
        json_object_update(run->plan, former);
        if (lc_job_awaited_wave(array->job))
            return begin_stage(run, *lc_job_awaited_wave(array->job), error);
        lc_log("job %s is taken up again on the cluster", array->id);
        return true;
    }
    show(run, "copying inputs to the cluster", 0, NAN);
    return (!former || end_former_tasks(run, error)) &&
           lc_folder_fill(array->folder, run->plan, run->stop, error);
}

static char *read_task_file(const ArrayRun *run, const char *what, size_t task)
{
    g_autofree char *name = lc_task_file(what, task);
    return lc_folder_read(run->array->folder, name);
}

/* The numbers of the tasks whose part is not complete, separated by commas. Slurm is not asked,
 * since it soon forgets how a task ended. */
static GString *find_unfinished(const ArrayRun *run)
{
    GString *tasks = g_string_new(NULL);
    for (size_t task = 1; task <= run->n_parts; task++)
        if (!lc_part_is_whole(run->stage, task, run->stop))
            g_string_append_printf(tasks, "%s%zu", tasks->len ? "," : "", task);
    return tasks;
}

/* In a later stage, a task's progress starts where its wave does. */
static void show_progress(ArrayRun *run, const LcArrayStatus *status)
{
    double start = lc_number_at(run->plan, "fraction"), fraction = start;
    for (size_t task = 1; task <= run->n_parts; task++) {
        g_autofree char *text = read_task_file(run, LC_TASK_PROGRESS, task);
        fraction += text ? fmax(g_ascii_strtod(text, NULL) - start, 0) / (double)run->n_parts : 0;
    }
    int64_t now = g_get_monotonic_time();
    if (run->pace_start == 0 && fraction > start) {
        run->pace_start = now;
        run->pace_fraction = fraction;
    }
    double elapsed = (double)(now - run->pace_start) / G_USEC_PER_SEC;
    double gained = run->pace_start ? fraction - run->pace_fraction : 0;
    const char *reason = status->state == LC_ARRAY_GONE ? run->hindrance : status->reason;
    if (status->state == LC_ARRAY_RUNNING)
        show(run, "running on the cluster", fraction,
             gained > 0 ? elapsed * fmax(1 - fraction, 0) / gained : NAN);
    else
        show(run, lc_waiting_phase(reason), fraction, NAN);
}

/* Tries. */

/* Each try asks for more, in case a limit has ended the one before. */
static LcArrayRequest request_for(const ArrayRun *run, const char *tasks, unsigned try)
{
    const LcEstimate *estimate = lc_job_handover(run->array->job);
    unsigned n_cpus = (unsigned)lc_integer_at(run->plan, "threads");
    double cpu_seconds = estimate->seconds - estimate->divisible_seconds +
                         lc_number_at(run->plan, "seconds") / (double)run->n_parts;
    double seconds = cpu_seconds / n_cpus + (double)estimate->shared_bytes / BYTES_READ_A_SECOND;
    double bytes = (double)(estimate->shared_bytes + n_cpus * estimate->thread_bytes);
    return (LcArrayRequest){
        .folder = run->array->folder,
        .tasks = tasks,
        .n_cpus = n_cpus,
        .megabytes = (size_t)ceil((BASE_BYTES + bytes * (1 + try * MORE_MEMORY_A_TRY)) / MEBIBYTE),
        .minutes = (size_t)ceil((BASE_SECONDS + seconds * try * TIMES_AS_LONG_A_TRY) / 60),
        .site_options = run->array->sbatch_options,
    };
}

static bool give_up(const ArrayRun *run, const char *tasks, unsigned n_tries, GError **error)
{
    if (run->refusal)
        return lc_fail(error, LC_ERROR_SYSTEM, "the cluster refused the job: %s",
                       run->refusal->message);
    size_t task = g_ascii_strtoull(tasks, NULL, 10);
    g_autofree char *log = read_task_file(run, LC_TASK_LOG, task);
    g_autoptr(GString) words = g_string_new(log ? g_strstrip(log) : "");
    g_string_replace(words, run->array->folder, ".", 0);
    const char *last_line = strrchr(words->str, '\n') ? strrchr(words->str, '\n') + 1 : words->str;
    return lc_fail(error, LC_ERROR_SYSTEM,
                   "task %zu of %zu on the cluster did not finish in %u %s%s%.500s", task,
                   run->n_parts, n_tries, n_tries == 1 ? "try" : "tries", *last_line ? ": " : "",
                   last_line);
}

/* Those of the `unfinished` tasks that the present try has yet to submit. */
static GString *find_deferred(const ArrayRun *run, const char *unfinished)
{
    g_autofree char *text = lc_folder_read(run->array->folder, LC_TRIES_FILE);
    const char *line = text ? strchr(text, '\n') : NULL;
    g_auto(GStrv) deferred = g_strsplit(line ? line + 1 : "", ",", -1);
    g_auto(GStrv) candidates = g_strsplit(unfinished, ",", -1);
    GString *tasks = g_string_new(NULL);
    for (char **task = candidates; *task; task++)
        if (g_strv_contains((const char *const *)deferred, *task))
            g_string_append_printf(tasks, "%s%s", tasks->len ? "," : "", *task);
    return tasks;
}

static bool record_try(const ArrayRun *run, unsigned try, const char *deferred, GError **error)
{
    g_autofree char *text = g_strdup_printf("%u\n%s", try, deferred);
    return lc_folder_write(run->array->folder, LC_TRIES_FILE, text, -1, error);
}

/* Submits the tasks in the first `length` characters of `tasks`. They stay deferred unless the
 * cluster takes them or refuses them for good. */
static bool submit(ArrayRun *run, unsigned try, const char *tasks, size_t length, GError **error)
{
    const char *id = run->array->id, *former_hindrance = run->hindrance;
    g_autofree char *batch = g_strndup(tasks, length);
    LcArrayRequest request = request_for(run, batch, try);
    g_clear_error(&run->refusal);
    bool is_taken = lc_sbatch(&request, run->stop, &run->refusal);
    if (!is_taken && !lc_may_continue(run->stop, error))
        return false;
    run->hindrance = is_taken ? NULL : lc_passing_refusal(run->refusal->message);
    if (is_taken)
        lc_log(
            "job %s: try %u on the cluster, with %zu MiB and %zu minutes for each of tasks %.200s",
            id, try, request.megabytes, request.minutes, batch);
    else if (!run->hindrance || run->hindrance != former_hindrance)
        lc_log_warning("job %s: try %u: %s", id, try, run->refusal->message);
    return run->hindrance || record_try(run, try, tasks[length] ? tasks + length + 1 : "", error);
}

/* Where the cluster limits the tasks in its queue, the list is halved until it fits. The rest
 * follow when those have ended, in the same try. */
static bool try_tasks(ArrayRun *run, const char *unfinished, GError **error)
{
    g_autoptr(GString) deferred = find_deferred(run, unfinished);
    const char *tasks = deferred->len > 0 ? deferred->str : unfinished;
    unsigned try = count_tries(run) + (deferred->len == 0);
    if (try > setting(run, "tries"))
        return give_up(run, tasks, try - 1, error);
    if (!record_try(run, try, tasks, error)) /* first, as the sign that tasks may exist */
        return false;
    size_t first_length = strcspn(tasks, ",");
    for (size_t length = strlen(tasks); submit(run, try, tasks, length, error);) {
        if (!run->hindrance || !lc_reason_limits_tasks(run->hindrance) || length == first_length)
            return true;
        for (length = MAX(length / 2, first_length); tasks[length] != ',';)
            length--;
    }
    return false;
}

/* Fails if the tasks can never start. With several partitions, their probes must then be stuck for
 * as many polls again. */
static bool check_may_start(ArrayRun *run, const LcArrayStatus *status, GError **error)
{
    const char *advice = lc_lasting_reason_advice(status->reason);
    bool is_stuck = advice && status->state == LC_ARRAY_WAITING;
    bool needs_probes = strchr(status->partitions, ',') != NULL;
    run->n_stuck_polls = is_stuck ? run->n_stuck_polls + 1 : 0;
    if (needs_probes && run->n_stuck_polls > POLLS_BEFORE_HOPELESS &&
        !lc_probes_rule_out(run->probes, request_for(run, NULL, count_tries(run)),
                            status->partitions, run->stop))
        run->n_stuck_polls = POLLS_BEFORE_HOPELESS;
    return run->n_stuck_polls < POLLS_BEFORE_HOPELESS * (needs_probes ? 2U : 1U) ||
           lc_fail(error, LC_ERROR_SYSTEM, "the job's tasks can never start (%s): they ask for %s",
                   status->reason, advice);
}

static bool poll_once(ArrayRun *run, bool *is_done, GError **error)
{
    LcArrayStatus status;
    g_autoptr(GError) outage = NULL;
    if (!lc_squeue(run->array->folder, &status, run->stop, &outage))
        return tolerate_outage(run, outage, error);
    run->n_failed_polls = 0;
    if (!check_may_start(run, &status, error))
        return false;
    show_progress(run, &status);
    if (status.state != LC_ARRAY_GONE) {
        g_clear_error(&run->refusal); /* sbatch may time out and still succeed */
        return true;
    }
    g_hash_table_remove_all(run->probes); /* the next tasks may ask for more */
    if (status.has_probes && !end_former_tasks(run, error))
        return false;
    g_autoptr(GString) tasks = find_unfinished(run);
    *is_done = tasks->len == 0;
    return lc_may_continue(run->stop, error) && (*is_done || try_tasks(run, tasks->str, error));
}

LcUnitStore *lc_array_compute(const LcArray *array, GError **error)
{
    g_auto(ArrayRun) run = {array, lc_job_stop(array->job), .start = g_get_monotonic_time(),
                            .probes = lc_probes_new()};
    if (!prepare(&run, error))
        return NULL;
    run.n_parts = (size_t)lc_integer_at(run.plan, "parts");
    run.stage = lc_folder_stage(array->folder, run.plan);
    bool is_first = run.stage.first_phase == 0;
    bool has_waves = lc_job_handover(array->job)->further_seconds > 0;
    run.first_fraction = is_first ? 0 : SHARE_OF_FIRST_WAVES;
    run.last_fraction = is_first && has_waves ? SHARE_OF_FIRST_WAVES : SHARE_BEFORE_MERGE;
    bool is_done = false;
    while (poll_once(&run, &is_done, error)) {
        if (is_done) {
            show(&run, "merging", is_first ? 1 : 0, NAN);
            return lc_stage_reader_new(run.stage);
        }
        if (!await_next_poll(&run, error))
            break;
    }
    return NULL;
}
