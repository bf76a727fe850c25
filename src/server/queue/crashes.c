#include "server/queue/crashes.h"

#include "server/service/log.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OOM_COUNTER "\noom_kill "

enum {
    ID_ROOM = 40
};

typedef struct {
    char boot_id[ID_ROOM];
    uint64_t n_oom_kills;
} Machine;

typedef struct {
    int signal_number;
    char job_id[ID_ROOM];
} Fault;

/* It has a fixed size, so that changing it needs no room on the disk. */
typedef struct {
    Machine machine;
    Fault fault;
} Note;

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};

static struct {
    char *path;
    int file;
    Machine noted;
    LcCurrentJob current_job;
    struct sigaction before[NSIG];
    atomic_flag has_fault;
} watch = {.file = -1, .has_fault = ATOMIC_FLAG_INIT};

static Machine read_machine(void)
{
    Machine machine = {0};
    g_autofree char *boot_id = NULL;
    g_autofree char *counters = NULL;
    if (g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot_id, NULL, NULL))
        g_strlcpy(machine.boot_id, boot_id, sizeof machine.boot_id);
    const char *counter = g_file_get_contents("/proc/vmstat", &counters, NULL, NULL)
                              ? strstr(counters, OOM_COUNTER)
                              : NULL;
    if (counter)
        machine.n_oom_kills = g_ascii_strtoull(counter + strlen(OOM_COUNTER), NULL, 10);
    return machine;
}

static bool write_note(const void *bytes, size_t size, size_t offset)
{
    return pwrite(watch.file, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* The signal handler. It writes the note and restores the former handler. A faulting instruction
 * then raises the signal again by itself; other signals are raised again here. */
static void note_fault(int signal_number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    Fault fault = {signal_number};
    bool is_from_outside = info->si_code <= 0 && info->si_pid != getpid();
    const char *job_id = is_from_outside ? NULL : watch.current_job();
    if (job_id)
        memcpy(fault.job_id, job_id, strnlen(job_id, sizeof fault.job_id - 1));
    if (!atomic_flag_test_and_set(&watch.has_fault))
        write_note(&fault, sizeof fault, offsetof(Note, fault));
    sigaction(signal_number, &watch.before[signal_number], NULL);
    if (info->si_code <= 0 || signal_number == SIGTRAP || signal_number == SIGSYS)
        (void)raise(signal_number);
}

static LcCrash interpret(const Note *note, const Machine *now)
{
    const Fault *fault = &note->fault;
    if (fault->signal_number != 0)
        return (LcCrash){g_strdup(g_strsignal(fault->signal_number)),
                         *fault->job_id ? g_strndup(fault->job_id, sizeof fault->job_id) : NULL};
    bool is_same_boot = memcmp(note->machine.boot_id, now->boot_id, sizeof now->boot_id) == 0;
    if (is_same_boot && now->n_oom_kills > note->machine.n_oom_kills)
        return (LcCrash){g_strdup("Out of memory")};
    return (LcCrash){0};
}

LcCrash lc_crash_watch_begin(const LcStore *store, LcCurrentJob current_job)
{
    watch.path = g_build_filename(store->path, "crash_note", NULL);
    watch.file = open(watch.path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    watch.noted = read_machine();
    watch.current_job = current_job;

    Note note;
    bool has_note = pread(watch.file, &note, sizeof note, 0) == sizeof note;
    LcCrash crash = has_note ? interpret(&note, &watch.noted) : (LcCrash){0};
    if (!write_note(&(Note){watch.noted}, sizeof note, 0))
        lc_log_warning("cannot write the note that records a crash: %s", g_strerror(errno));

    struct sigaction action = {.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &action, &watch.before[FATAL_SIGNALS[i]]);
    return crash;
}

void lc_crash_watch_refresh(void)
{
    Machine now = read_machine();
    if (now.n_oom_kills != watch.noted.n_oom_kills &&
        write_note(&now, sizeof now, offsetof(Note, machine)))
        watch.noted = now;
}

void lc_crash_watch_end(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &watch.before[FATAL_SIGNALS[i]], NULL);
    unlink(watch.path);
    g_clear_pointer(&watch.path, g_free);
    if (watch.file >= 0)
        close(watch.file);
}

void lc_crash_clear(LcCrash *crash)
{
    g_free(crash->cause);
    g_free(crash->job_id);
}
