#include "server/slurm/array.h"

#include "base/threads.h"
#include "engine/parts.h"
#include "server/service/log.h"
#include "server/slurm/commands.h"
#include "server/slurm/folder.h"

#include <math.h>
#include <string.h>

/* What a task asks for beyond the estimate, which may be off by a factor of 2. */
static const double MORE_MEMORY_A_TRY = 0.5;
static const double TIMES_AS_LONG_A_TRY = 3;
static const double BASE_BYTES = 500e6;
static const double BASE_SECONDS = 600;
static const double BYTES_READ_A_SECOND = 20e6;

static const double MEBIBYTE = 1 << 20; /* Slurm's megabyte */
static const double SHARE_BEFORE_MERGE = 0.98;

enum {
    NAP_MICROSECONDS = 50000
};

typedef struct {
    const LcArray *array;
    const LcStop *stop;
    json_t *plan;
    size_t n_parts;
    int64_t start;
    unsigned n_silences; /* of squeue, in a row */
    GError *refusal;     /* of the last try, if sbatch refused it */

    int64_t pace_start; /* when progress was first seen, or 0 */
    double pace_fraction;
} Course;

static void clear_course(Course *course)
{
    json_decref(course->plan);
    g_clear_error(&course->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Course, clear_course)

static double setting(const Course *course, const char *name)
{
    return lc_parameter_number(course->array->settings, name);
}

static void show(const Course *course, const char *phase, double fraction, double seconds_left)
{
    double seconds_away = (double)(g_get_monotonic_time() - course->start) / G_USEC_PER_SEC;
    lc_job_set_progress(course->array->job, (LcProgress){phase, SHARE_BEFORE_MERGE * fraction,
                                                         seconds_left, seconds_away});
}

static bool await_next_poll(const Course *course, GError **error)
{
    int64_t until = lc_time_in(setting(course, "poll_seconds"));
    while (!atomic_load(course->stop) && g_get_monotonic_time() < until)
        g_usleep(NAP_MICROSECONDS);
    return lc_may_continue(course->stop, error);
}

static unsigned count_tries(const Course *course)
{
    g_autofree char *text = lc_folder_read(course->array->folder, LC_TRIES_FILE);
    return text ? (unsigned)g_ascii_strtoull(text, NULL, 10) : 0;
}

/* Tasks outlast an outage of Slurm's controller, so a job that has begun waits for its end. */
static bool bear_silence(Course *course, const GError *cause, GError **error)
{
    if (!lc_may_continue(course->stop, error))
        return false;
    if (course->n_silences++ == 0)
        lc_log_warning("job %s: %s", course->array->id, cause->message);
    show(course, "the cluster does not answer", 0, NAN);
    return course->n_silences < setting(course, "tries") || count_tries(course) > 0 ||
           lc_fail(error, LC_ERROR_SYSTEM, "the cluster does not answer: %s", cause->message);
}

/* The folder. */

static json_t *make_plan(const Course *course)
{
    const LcArray *array = course->array;
    const LcEstimate *estimate = lc_job_handover(array->job);
    double n_cpus = setting(course, "cpus_per_task");
    double n_parts = ceil(estimate->divisible_seconds / n_cpus / setting(course, "task_seconds"));
    size_t bytes = estimate->shared_bytes + (size_t)n_cpus * estimate->thread_bytes;
    size_t budget = bytes + bytes / 8; /* a pool keeps a tenth free */
    return json_pack("{s:o, s:o, s:i, s:i, s:I, s:f}", "order", json_deep_copy(array->order),
                     "identity", lc_job_identity(array->job), "parts",
                     (int)fmin(n_parts, setting(course, "max_tasks")), "threads", (int)n_cpus,
                     "memory_bytes", (json_int_t)budget, "poll_seconds",
                     setting(course, "poll_seconds"));
}

static bool end_former_tasks(Course *course, GError **error)
{
    do {
        LcArrayState state = LC_ARRAY_GONE;
        g_autoptr(GError) silence = NULL;
        if (lc_scancel(course->array->folder, &state, course->stop, &silence) &&
            state == LC_ARRAY_GONE)
            return true;
        if (silence && !bear_silence(course, silence, error))
            return false;
    } while (await_next_poll(course, error));
    return false;
}

/* What another build, or a daemon on another processor, has begun is of no use. */
static bool prepare(Course *course, GError **error)
{
    const LcArray *array = course->array;
    g_autoptr(json_t) former = lc_folder_plan(array->folder);
    course->plan = make_plan(course);
    if (json_equal(json_object_get(former, "identity"),
                   json_object_get(course->plan, "identity"))) {
        lc_log("job %s is taken up again on the cluster", array->id);
        json_object_update(course->plan, former);
        return true;
    }
    show(course, "copying inputs to the cluster", 0, NAN);
    return (!former || end_former_tasks(course, error)) &&
           lc_folder_fill(array->folder, course->plan, course->stop, error);
}

static char *read_of_task(const Course *course, const char *what, size_t task)
{
    g_autofree char *name = lc_task_file(what, task);
    return lc_folder_read(course->array->folder, name);
}

static char *part_path(const Course *course, size_t task)
{
    g_autofree char *name = lc_task_file(LC_TASK_PART, task);
    return g_build_filename(course->array->folder, name, NULL);
}

/* Slurm soon forgets how a task ended, so only its part tells. Gives their numbers, with commas. */
static GString *find_unfinished(const Course *course)
{
    GString *tasks = g_string_new(NULL);
    for (size_t task = 1; task <= course->n_parts; task++) {
        g_autofree char *path = part_path(course, task);
        g_autoptr(LcUnitLog) part = lc_unit_log_open(path, course->stop, NULL);
        if (!part || !lc_unit_log_is_sealed(part))
            g_string_append_printf(tasks, "%s%zu", tasks->len ? "," : "", task);
    }
    return tasks;
}

static void show_progress(Course *course, LcArrayState state)
{
    double fraction = 0;
    for (size_t task = 1; task <= course->n_parts; task++) {
        g_autofree char *text = read_of_task(course, LC_TASK_PROGRESS, task);
        fraction += text ? g_ascii_strtod(text, NULL) / (double)course->n_parts : 0;
    }
    int64_t now = g_get_monotonic_time();
    if (course->pace_start == 0 && fraction > 0) {
        course->pace_start = now;
        course->pace_fraction = fraction;
    }
    double elapsed = (double)(now - course->pace_start) / G_USEC_PER_SEC;
    double gained = fraction - course->pace_fraction;
    if (state == LC_ARRAY_RUNNING)
        show(course, "running on the cluster", fraction,
             gained > 0 ? elapsed * fmax(1 - fraction, 0) / gained : NAN);
    else
        show(course, "waiting for the cluster", fraction, NAN);
}

/* Tries. */

/* Each try asks for more, in case a limit has ended the one before. */
static LcArrayRequest request_for(const Course *course, const char *tasks, unsigned try)
{
    const LcEstimate *estimate = lc_job_handover(course->array->job);
    unsigned n_cpus = (unsigned)lc_integer_at(course->plan, "threads");
    double cpu_seconds = estimate->seconds - estimate->divisible_seconds +
                         estimate->divisible_seconds / (double)course->n_parts;
    double seconds = cpu_seconds / n_cpus + (double)estimate->shared_bytes / BYTES_READ_A_SECOND;
    double bytes = (double)(estimate->shared_bytes + n_cpus * estimate->thread_bytes);
    return (LcArrayRequest){
        .folder = course->array->folder,
        .tasks = tasks,
        .n_cpus = n_cpus,
        .megabytes = (size_t)ceil((BASE_BYTES + bytes * (1 + try * MORE_MEMORY_A_TRY)) / MEBIBYTE),
        .minutes = (size_t)ceil((BASE_SECONDS + seconds * try * TIMES_AS_LONG_A_TRY) / 60),
        .site_options = course->array->sbatch_options,
    };
}

static bool give_up(const Course *course, const char *tasks, unsigned n_tries, GError **error)
{
    if (course->refusal)
        return lc_fail(error, LC_ERROR_SYSTEM, "the cluster refused the job: %s",
                       course->refusal->message);
    size_t task = g_ascii_strtoull(tasks, NULL, 10);
    g_autofree char *log = read_of_task(course, LC_TASK_LOG, task);
    g_autoptr(GString) words = g_string_new(log ? g_strstrip(log) : "");
    g_string_replace(words, course->array->folder, ".", 0);
    const char *last_line = strrchr(words->str, '\n') ? strrchr(words->str, '\n') + 1 : words->str;
    return lc_fail(error, LC_ERROR_SYSTEM,
                   "task %zu of %zu on the cluster did not finish in %u %s%s%.500s", task,
                   course->n_parts, n_tries, n_tries == 1 ? "try" : "tries", *last_line ? ": " : "",
                   last_line);
}

/* A try counts before it is made, so that not even crashes of the daemon lift the bound. */
static bool try_tasks(Course *course, const char *tasks, GError **error)
{
    const LcArray *array = course->array;
    unsigned try = count_tries(course) + 1;
    if (try > setting(course, "tries"))
        return give_up(course, tasks, try - 1, error);
    g_autofree char *count = g_strdup_printf("%u\n", try);
    if (!lc_folder_write(array->folder, LC_TRIES_FILE, count, -1, error))
        return false;
    LcArrayRequest request = request_for(course, tasks, try);
    g_clear_error(&course->refusal);
    if (lc_sbatch(&request, course->stop, &course->refusal))
        lc_log(
            "job %s: try %u on the cluster, with %zu MiB and %zu minutes for each of tasks %.200s",
            array->id, try, request.megabytes, request.minutes, tasks);
    else
        lc_log_warning("job %s: try %u: %s", array->id, try, course->refusal->message);
    return true;
}

static bool poll_once(Course *course, bool *is_done, GError **error)
{
    LcArrayState state = LC_ARRAY_GONE;
    g_autoptr(GError) silence = NULL;
    if (!lc_squeue(course->array->folder, &state, course->stop, &silence))
        return bear_silence(course, silence, error);
    course->n_silences = 0;
    if (state == LC_ARRAY_TOO_LONG)
        return lc_fail(error, LC_ERROR_SYSTEM,
                       "the job's tasks ask for more time than the cluster allows; the "
                       "administrator can lower task_seconds, or set --time in sbatch_options");
    show_progress(course, state);
    if (state != LC_ARRAY_GONE) {
        g_clear_error(&course->refusal); /* sbatch may time out and still succeed */
        return true;
    }
    g_autoptr(GString) tasks = find_unfinished(course);
    *is_done = tasks->len == 0;
    return lc_may_continue(course->stop, error) &&
           (*is_done || try_tasks(course, tasks->str, error));
}

static LcUnitStore *open_parts(const Course *course, GError **error)
{
    g_auto(GStrv) paths = g_new0(char *, course->n_parts + 1);
    for (size_t task = 1; task <= course->n_parts; task++)
        paths[task - 1] = part_path(course, task);
    show(course, "merging", 1, NAN);
    LcUnitStore *parts = lc_parts_reader_new(paths, NULL, course->stop, NULL);
    if (!parts && lc_may_continue(course->stop, error))
        lc_fail(error, LC_ERROR_SYSTEM, "the parts that the cluster made can no longer be read");
    return parts;
}

LcUnitStore *lc_array_compute(const LcArray *array, GError **error)
{
    g_auto(Course) course = {array, lc_job_stop(array->job), .start = g_get_monotonic_time()};
    if (!prepare(&course, error))
        return NULL;
    course.n_parts = (size_t)lc_integer_at(course.plan, "parts");
    bool is_done = false;
    while (poll_once(&course, &is_done, error)) {
        if (is_done)
            return open_parts(&course, error);
        if (!await_next_poll(&course, error))
            break;
    }
    return NULL;
}
