#include "engine/resources.h"

#include <glib.h>
#include <sched.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

unsigned lc_usable_cores(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return LC_MAX_WORKERS; /* the machine has more cores than the set has bits */
    return (unsigned)MIN(CPU_COUNT(&allowed), LC_MAX_WORKERS);
}

/* The lowest limit of the control group `group` and of those above it. */
static size_t group_limit(const char *mount, const char *group, const char *limit_file)
{
    size_t lowest = SIZE_MAX;
    g_autofree char *ancestor = g_strdup(group);
    for (char *end = strchr(ancestor, '\0'); end; end = strrchr(ancestor, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename(mount, ancestor, limit_file, NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
            lowest = MIN(lowest, g_ascii_strtoull(text, NULL, 10));
    }
    return lowest;
}

/* Each line is ID:CONTROLLERS:GROUP, and version 2 of control groups names no controllers. */
static size_t control_group_limit(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return SIZE_MAX;
    size_t limit = SIZE_MAX;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3)
            continue;
        if (g_str_equal(fields[1], "memory"))
            return group_limit("/sys/fs/cgroup/memory", fields[2], "memory.limit_in_bytes");
        if (*fields[1] == '\0')
            limit = group_limit("/sys/fs/cgroup", fields[2], "memory.max");
    }
    return limit;
}

size_t lc_usable_memory(void)
{
    size_t usable = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        usable = MIN(usable, address_space.rlim_cur);
    size_t in_group = control_group_limit();
    return MIN(usable, in_group);
}

LcMemoryUse lc_memory_use(void)
{
    enum {
        RESIDENT_FIELD = 1,
        DATA_FIELD = 5
    };
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        return (LcMemoryUse){0};
    g_auto(GStrv) pages = g_strsplit(text, " ", -1);
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    return (LcMemoryUse){g_ascii_strtoull(pages[RESIDENT_FIELD], NULL, 10) * page_bytes,
                         g_ascii_strtoull(pages[DATA_FIELD], NULL, 10) * page_bytes};
}
