/* A library for LD_PRELOAD that makes the disk fail at a chosen moment.
 *
 * It counts the calls that write, sync or rename below the folder $FAULTY_DISK_FOLDER, in the
 * program and its children. $FAULTY_DISK_PLAN names a file that holds a Plan, which a test may read
 * and change while they run. */
#undef _FILE_OFFSET_BITS /* so that each function below has its own name */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    atomic_int first, last; /* the calls that fail, counted from 1 */
    atomic_int cause;       /* their errno; with 0, the program is killed instead */
    atomic_int n_calls;
    atomic_int program; /* its process id */
} Plan;

static Plan *plan;
static const char *folder;

__attribute__((constructor)) static void read_plan(void)
{
    folder = getenv("FAULTY_DISK_FOLDER");
    const char *path = getenv("FAULTY_DISK_PLAN");
    int file = folder && path ? open(path, O_RDWR) : -1;
    void *shared = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED)
        abort();
    close(file);
    plan = shared;
    atomic_compare_exchange_strong(&plan->program, &(int){0}, getpid());
}

static bool fails_at_path(const char *path)
{
    if (!plan || strncmp(path, folder, strlen(folder)) != 0)
        return false;
    int call = ++plan->n_calls;
    if (call < plan->first || call > plan->last)
        return false;
    if (plan->cause == 0) {
        kill(plan->program, SIGKILL);
        raise(SIGKILL);
    }
    errno = plan->cause;
    return true;
}

static bool fails(int descriptor)
{
    char link[sizeof "/proc/self/fd/-2147483648"];
    char target[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, target, sizeof target - 1) > 0 && fails_at_path(target);
}

/* Defines a function that gives `failure` if `condition` holds, and otherwise is the C library's.
 */
#define FAULTY(type, name, parameters, arguments, condition, failure)                              \
    type name parameters                                                                           \
    {                                                                                              \
        __typeof__(name) *real = dlsym(RTLD_NEXT, #name);                                          \
        return condition ? failure : real arguments;                                               \
    }

// clang-format off
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
FAULTY(ssize_t, write, (int to, const void *bytes, size_t size), (to, bytes, size), fails(to), -1)
FAULTY(ssize_t, pwrite64, (int to, const void *bytes, size_t size, off64_t at),
       (to, bytes, size, at), fails(to), -1)
FAULTY(ssize_t, sendfile64, (int to, int from, off64_t *at, size_t size), (to, from, at, size),
       fails(to), -1)
FAULTY(int, ftruncate64, (int file, off64_t size), (file, size), fails(file), -1)
FAULTY(int, fsync, (int file), (file), fails(file), -1)
FAULTY(int, fdatasync, (int file), (file), fails(file), -1)
FAULTY(int, syncfs, (int file), (file), fails(file), -1)
FAULTY(int, mkdir, (const char *path, mode_t mode), (path, mode),
       access(path, F_OK) != 0 && fails_at_path(path), -1)
FAULTY(int, rename, (const char *from, const char *to), (from, to), fails_at_path(to), -1)
FAULTY(int, renameat, (int from_folder, const char *from, int to_folder, const char *to),
       (from_folder, from, to_folder, to), fails(to_folder), -1)

/* A stream's own write() is out of reach inside the C library. Of the many small pieces
 * that go into a stream, those count that make it write. */
FAULTY(size_t, fwrite, (const void *items, size_t size, size_t count, FILE *stream),
       (items, size, count, stream),
       __fpending(stream) + size * count > __fbufsize(stream) && fails(fileno(stream)), 0)
FAULTY(int, fflush, (FILE *stream), (stream), stream && fails(fileno(stream)), EOF)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
// clang-format on
