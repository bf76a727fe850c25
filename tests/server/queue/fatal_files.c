/* Loaded with LD_PRELOAD, it makes opening a file fatal if its first line is one of these:
 *
 *     #fault     a write through a null pointer
 *     #overflow  the stack overflows
 *     #oom       SIGKILL, counted as the kernel counts those of its out-of-memory killer
 *     #hoard     memory is taken until there is no more
 *
 * The count is a file, $FATAL_FILES_VMSTAT, that stands in for /proc/vmstat. */
#undef _FILE_OFFSET_BITS /* which would rename open() */
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static const char *counters_path(void)
{
    const char *path = getenv("FATAL_FILES_VMSTAT");
    return path ? path : "";
}

static bool starts_with(int file, const char *line)
{
    char start[16] = {0};
    return pread(file, start, strlen(line), 0) > 0 && strcmp(start, line) == 0;
}

static int overflow(const volatile char *outer) // NOLINT(misc-no-recursion)
{
    volatile char frame[512] = {*outer};
    return frame[0] ? overflow(frame) + frame[1] : 0;
}

static void die_for_memory(void)
{
    int counters = openat(AT_FDCWD, counters_path(), O_WRONLY);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    dprintf(counters, "pgfault 1\noom_kill %ld%09ld\n", now.tv_sec, now.tv_nsec);
    kill(getpid(), SIGKILL);
}

/* The pages are never touched, so the machine loses nothing. */
static void hoard(void)
{
    for (int i = 0; i < 64; i++)
        if (mmap(NULL, 64 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
            (void)raise(SIGTRAP); /* as GLib does */
}

static int open_fatally(const char *path, int flags, va_list rest)
{
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    bool is_counters = strcmp(path, "/proc/vmstat") == 0;
    int file = openat(AT_FDCWD, is_counters ? counters_path() : path, flags, mode);
    if (file < 0 || strncmp(path, "/proc/", strlen("/proc/")) == 0)
        return file;
    volatile int *volatile nowhere = NULL;
    if (starts_with(file, "#fault\n"))
        *nowhere = 1; // NOLINT(clang-analyzer-core.NullDereference)
    if (starts_with(file, "#overflow\n"))
        overflow("x");
    if (starts_with(file, "#oom\n"))
        die_for_memory();
    if (starts_with(file, "#hoard\n"))
        hoard();
    return file;
}

int open64(const char *path, int flags, ...) // NOLINT(readability-inconsistent-*)
{
    va_list rest;
    va_start(rest, flags);
    int file = open_fatally(path, flags, rest);
    va_end(rest);
    return file;
}

int open(const char *path, int flags, ...) __attribute__((alias("open64"))); // NOLINT
