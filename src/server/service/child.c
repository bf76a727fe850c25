#include "server/service/child.h"

#include "base/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MILLISECONDS = 100,
    CHUNK_BYTES = 16 << 10,
};

/* Standard input and error are files in memory, so that only one pipe has to be served. */
typedef struct {
    int input, stderr_text;
    int output[2];
} Streams;

static void close_streams(Streams *streams)
{
    const int all[] = {streams->input, streams->stderr_text, streams->output[0],
                       streams->output[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i] >= 0)
            close(all[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Streams, close_streams)

static bool open_streams(Streams *streams, const char *input)
{
    return (streams->input = memfd_create("input", MFD_CLOEXEC)) >= 0 &&
           (streams->stderr_text = memfd_create("complaints", MFD_CLOEXEC)) >= 0 &&
           pipe2(streams->output, O_CLOEXEC) == 0 &&
           dprintf(streams->input, "%s", input ? input : "") >= 0 &&
           lseek(streams->input, 0, SEEK_SET) == 0;
}

/* Not g_spawn_async(), whose fork() would copy the page tables of all running jobs. */
static bool spawn(const LcChild *child, const Streams *streams, pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, streams->input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, streams->output[1], STDOUT_FILENO);
    if (child->captures_stderr)
        posix_spawn_file_actions_adddup2(&files, streams->stderr_text, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTERM);
    sigaddset(&blocked, SIGINT);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    int failure =
        posix_spawnp(pid, child->arguments[0], &files, &attributes, (char *const *)child->arguments,
                     child->environment ? child->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    errno = failure;
    return failure == 0;
}

/* False at the end of the file. */
static bool read_more(int file, GString *text)
{
    char chunk[CHUNK_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(read(file, chunk, sizeof chunk));
    g_string_append_len(text, chunk, MAX(size, 0));
    return size > 0;
}

static bool read_output(const LcChild *child, int pipe, GString *output, GError **error)
{
    int64_t deadline = lc_time_in(child->timeout_seconds);
    while (lc_may_continue(child->stop, error)) {
        if (child->timeout_seconds > 0 && g_get_monotonic_time() > deadline)
            return lc_fail(error, LC_ERROR_SYSTEM, "%s gave no answer in %.0f seconds",
                           child->arguments[0], child->timeout_seconds);
        if (poll(&(struct pollfd){pipe, POLLIN}, 1, POLL_MILLISECONDS) > 0 &&
            !read_more(pipe, output))
            return true;
    }
    return false;
}

static char *read_whole(int file)
{
    GString *text = g_string_new(NULL);
    lseek(file, 0, SEEK_SET);
    while (read_more(file, text))
        continue;
    return g_string_free(text, false);
}

bool lc_child_run(const LcChild *child, LcChildResult *result, GError **error)
{
    g_auto(Streams) streams = {-1, -1, {-1, -1}};
    pid_t pid = 0;
    if (!open_streams(&streams, child->input) || !spawn(child, &streams, &pid))
        return lc_fail_errno(error, "cannot start %s", child->arguments[0]);
    close(streams.output[1]);
    streams.output[1] = -1;

    GString *output = g_string_new(NULL);
    bool has_ended = read_output(child, streams.output[0], output, error);
    if (!has_ended)
        kill(pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, &result->status, 0));
    result->output = g_string_free(output, false);
    result->stderr_text = read_whole(streams.stderr_text);
    return has_ended;
}

void lc_child_result_clear(LcChildResult *result)
{
    g_clear_pointer(&result->output, g_free);
    g_clear_pointer(&result->stderr_text, g_free);
}
