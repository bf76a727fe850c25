#include "engine/resources.h"

#include "locinet/numerics.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    PROCESS_BYTES = 32 << 20, /* what a process holds beside its budget */
    DAEMON_THREADS = 24,      /* at most, beside the workers */
};

/* The number at the start of a file, and in `second` the one after it. Infinite for a word such as
 * "max", for -1, and where there is no such file. */
static double read_limit(const char *folder, const char *name, double *second)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !g_ascii_isdigit(*text))
        return INFINITY;
    char *rest = NULL;
    double first = g_ascii_strtod(text, &rest);
    if (second)
        *second = g_ascii_strtod(rest, NULL);
    return first;
}

/* Of the files of both versions of control groups, a folder has those of its own. */
static void apply_folder(const char *folder, LcSystemLimits *limits)
{
    double bytes = fmin(read_limit(folder, "memory.max", NULL),
                        read_limit(folder, "memory.limit_in_bytes", NULL));
    if (bytes < (double)limits->group_bytes)
        limits->group_bytes = (size_t)bytes;
    double period = read_limit(folder, "cpu.cfs_period_us", NULL);
    double quota =
        fmin(read_limit(folder, "cpu.max", &period), read_limit(folder, "cpu.cfs_quota_us", NULL));
    if (quota > 0 && quota / period < limits->n_cores)
        limits->n_cores = (unsigned)ceil(quota / period);
}

/* Each line is ID:CONTROLLERS:GROUP, and version 2 of control groups names no controllers. The
 * groups above the process's own limit it too. */
void lc_apply_control_group(const char *root, LcSystemLimits *limits)
{
    g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3)
            continue;
        for (char *end = strchr(fields[2], '\0'); end; end = strrchr(fields[2], '/')) {
            *end = '\0';
            g_autofree char *folder =
                g_build_filename(root, "sys/fs/cgroup", fields[1], fields[2], NULL);
            apply_folder(folder, limits);
        }
    }
}

static size_t less(size_t bytes, size_t taken)
{
    return bytes - MIN(bytes, taken);
}

static size_t left_by(int resource, size_t used)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    return less(limit.rlim_cur, used);
}

LcSystemLimits lc_system_limits(void)
{
    LcMemoryUse use = lc_memory_use();
    size_t address_bytes = left_by(RLIMIT_AS, use.mapped_bytes);
    size_t data_bytes = left_by(RLIMIT_DATA, use.data_bytes);
    LcSystemLimits limits = {
        .n_cores = LC_MAX_WORKERS, /* where the machine has more cores than the set has bits */
        .physical_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
        .group_bytes = SIZE_MAX,
        .address_bytes = MIN(address_bytes, data_bytes),
    };
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        limits.n_cores = (unsigned)CPU_COUNT(&allowed);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &limits.stack_bytes);
    pthread_attr_destroy(&attributes);
    lc_apply_control_group("/", &limits);
    return limits;
}

/* A limit on addresses counts each thread's whole stack and its buffer in OpenBLAS, although little
 * of either is ever used. The first buffer is mapped already, and none is ever given back. So a
 * shared pool sets them aside for good, up to half of the room, and a single job pays for them as
 * it takes more threads. Returns the room that is left for the budget. */
static size_t fit_addresses(LcResources *resources, LcSystemLimits limits)
{
    size_t room = less(limits.address_bytes, PROCESS_BYTES + limits.stack_bytes);
    if (resources->is_shared)
        room = less(room, DAEMON_THREADS * limits.stack_bytes);
    size_t for_workers = resources->is_shared ? room / 2 : room;
    size_t n_more = for_workers / (limits.stack_bytes + LC_BLAS_BUFFER_BYTES);
    resources->max_workers = (unsigned)MIN(resources->max_workers, 1 + n_more);
    resources->n_workers = MIN(resources->n_workers, resources->max_workers);
    resources->worker_bytes = resources->is_shared ? 0 : LC_BLAS_BUFFER_BYTES;
    return room - (resources->max_workers - 1) *
                      (limits.stack_bytes + LC_BLAS_BUFFER_BYTES - resources->worker_bytes);
}

LcResources lc_fit_resources(LcResources wanted, LcSystemLimits limits)
{
    enum {
        SPARE_WORKERS = 4
    };
    LcResources resources = wanted;
    resources.n_workers = MIN(wanted.n_workers ? wanted.n_workers : limits.n_cores, LC_MAX_WORKERS);
    resources.max_workers =
        MIN(resources.n_workers + (wanted.is_shared ? SPARE_WORKERS : 0), LC_MAX_WORKERS);
    size_t room = less(limits.group_bytes, PROCESS_BYTES);
    if (limits.address_bytes != SIZE_MAX) {
        /* Arrays that grow take more addresses than memory. */
        size_t addresses = fit_addresses(&resources, limits) / 10 * 9;
        room = MIN(room, addresses);
    }
    size_t usual = MIN(limits.physical_bytes, limits.group_bytes) / 10 * 8;
    resources.memory_budget = MIN(wanted.memory_budget ? wanted.memory_budget : usual, room);
    return resources;
}

LcMemoryUse lc_memory_use(void)
{
    enum {
        MAPPED_FIELD = 0,
        RESIDENT_FIELD = 1,
        DATA_FIELD = 5
    };
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        return (LcMemoryUse){0};
    g_auto(GStrv) pages = g_strsplit(text, " ", -1);
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    return (LcMemoryUse){g_ascii_strtoull(pages[MAPPED_FIELD], NULL, 10) * page_bytes,
                         g_ascii_strtoull(pages[RESIDENT_FIELD], NULL, 10) * page_bytes,
                         g_ascii_strtoull(pages[DATA_FIELD], NULL, 10) * page_bytes};
}
