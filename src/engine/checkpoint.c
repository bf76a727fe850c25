/* A checkpoint is two unit logs. The outputs of divisible and deciding phases, which can be large,
 * go to the *working* log, and all others to the *lasting* log. Once the concluding phase that
 * follows the divisible ones is complete in the lasting log, the working log is obsolete.
 *
 * A concluding phase is logged under the number of the first divisible phase before it, so that a
 * resumed job knows, on reaching that phase, that it can skip ahead. */
#include "engine/checkpoint.h"

#include "base/threads.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    SYNC_SECONDS = 3,              /* a power cut loses at most this much work */
    MAX_OBSOLETE_BYTES = 16 << 20, /* removing a smaller working log is not worth a sync */
    SUMS_BYTES_A_SECOND = 1 << 20,
};

#define NO_PHASE SIZE_MAX

typedef enum {
    LASTING,
    WORKING,
    N_LOGS,
} LogKind;

typedef struct {
    LcUnitStore unit_store;
    LcCheckpointOptions options;
    char *folder;
    char *paths[N_LOGS];
    LcUnitLog *logs[N_LOGS]; /* NULL while there is none */
    json_t *header;          /* NULL once the checkpoint is given up */
    int64_t next_write, next_sync, next_sums;

    /* Of the current phase. */
    size_t number;
    size_t first_divisible; /* since the last concluding phase, or NO_PHASE */
    LogKind kind;
    LcPhaseKey key;
} Checkpoint;

static void remove_log(Checkpoint *checkpoint, LogKind kind)
{
    g_clear_pointer(&checkpoint->logs[kind], lc_unit_log_free);
    unlink(checkpoint->paths[kind]);
}

static bool begin(LcUnitStore *unit_store, const json_t *identity, const LcStop *stop,
                  GError **error)
{
    Checkpoint *checkpoint = (Checkpoint *)unit_store;
    checkpoint->header = json_deep_copy(identity);
    checkpoint->next_write = lc_time_in(checkpoint->options.grace_seconds);
    checkpoint->next_sync = lc_time_in(checkpoint->options.grace_seconds + SYNC_SECONDS);
    for (LogKind kind = 0; kind < N_LOGS; kind++) {
        checkpoint->logs[kind] = lc_unit_log_resume(checkpoint->paths[kind], identity, stop);
        if (!lc_may_continue(stop, error))
            return false;
        if (checkpoint->logs[kind])
            /* no grace period: a log can only be read from its last gap on */
            checkpoint->next_write = 0;
        else
            remove_log(checkpoint, kind);
    }
    return true;
}

static int64_t time_for_sums(const LcPhase *phase)
{
    return lc_time_in(MAX(SYNC_SECONDS, (double)phase->sums_bytes / SUMS_BYTES_A_SECOND));
}

static bool choose(LcUnitStore *unit_store, size_t number, const LcPhase *phase,
                   LcUnitChoice *choice, GError **error G_GNUC_UNUSED)
{
    Checkpoint *checkpoint = (Checkpoint *)unit_store;
    size_t first = MIN(checkpoint->first_divisible, number);
    bool is_working = phase->role == LC_PHASE_DIVISIBLE || phase->role == LC_PHASE_DECIDING;
    checkpoint->number = number;
    checkpoint->first_divisible = is_working ? first : NO_PHASE;
    checkpoint->kind = is_working ? WORKING : LASTING;
    checkpoint->key =
        (LcPhaseKey){phase->role == LC_PHASE_CONCLUDING ? first : number, phase->n_units};
    checkpoint->next_sums = time_for_sums(phase);
    if (is_working && lc_unit_log_has_whole(checkpoint->logs[LASTING], first))
        *choice = (LcUnitChoice){0};
    else
        *choice = lc_choose_from_log(checkpoint->logs[checkpoint->kind], checkpoint->key, phase);
    return true;
}

static bool check_room(const Checkpoint *checkpoint, GError **error)
{
    struct statvfs disk;
    if (statvfs(checkpoint->folder, &disk) != 0 || disk.f_blocks == 0 ||
        (uint64_t)disk.f_bavail * disk.f_frsize >= checkpoint->options.min_free_bytes)
        return true;
    return lc_fail(error, LC_ERROR_NO_SPACE, "the disk is nearly full");
}

static bool is_too_large(const Checkpoint *checkpoint)
{
    uint64_t size = 0;
    for (LogKind kind = 0; kind < N_LOGS; kind++)
        size += checkpoint->logs[kind] ? lc_unit_log_bytes(checkpoint->logs[kind]) : 0;
    return checkpoint->options.max_bytes > 0 && size > checkpoint->options.max_bytes;
}

static bool sync_logs(Checkpoint *checkpoint, GError **error)
{
    for (LogKind kind = 0; kind < N_LOGS; kind++)
        if (checkpoint->logs[kind] && !lc_unit_log_sync(checkpoint->logs[kind], error))
            return false;
    checkpoint->next_sync = lc_time_in(SYNC_SECONDS);
    return check_room(checkpoint, error);
}

static bool ensure_log(Checkpoint *checkpoint, GError **error)
{
    LogKind kind = checkpoint->kind;
    if (checkpoint->logs[kind])
        return true;
    if (mkdir(checkpoint->folder, S_IRWXU) != 0 && errno != EEXIST)
        return lc_fail_errno(error, "cannot make its folder");
    if (check_room(checkpoint, error))
        checkpoint->logs[kind] =
            lc_unit_log_create(checkpoint->paths[kind], checkpoint->header, error);
    return checkpoint->logs[kind] != NULL;
}

/* It is not obsolete if it also holds later phases. That happens when an earlier run got through
 * this phase within its grace period, and so did not save it. */
static bool is_working_log_obsolete(const Checkpoint *checkpoint, const LcPhase *phase)
{
    const LcUnitLog *working = checkpoint->logs[WORKING];
    return phase->role == LC_PHASE_CONCLUDING && working &&
           lc_unit_log_bytes(working) > MAX_OBSOLETE_BYTES &&
           lc_unit_log_last_phase(working) < checkpoint->number &&
           lc_unit_log_has_whole(checkpoint->logs[LASTING], checkpoint->key.number);
}

static bool save(Checkpoint *checkpoint, const LcPhase *phase, size_t unit, GBytes *output,
                 GError **error)
{
    if (!ensure_log(checkpoint, error) ||
        !lc_add_to_log(checkpoint->logs[checkpoint->kind], checkpoint->key, phase, unit, output,
                       error))
        return false;
    if (is_too_large(checkpoint))
        return lc_fail(error, LC_ERROR_NO_SPACE, "it has outgrown the disk quota");
    checkpoint->next_sums = time_for_sums(phase);
    bool is_obsolete = is_working_log_obsolete(checkpoint, phase);
    if ((is_obsolete || g_get_monotonic_time() >= checkpoint->next_sync) &&
        !sync_logs(checkpoint, error))
        return false;
    if (is_obsolete)
        remove_log(checkpoint, WORKING);
    return true;
}

static bool is_worth_saving(const Checkpoint *checkpoint, const LcPhase *phase, size_t unit)
{
    int64_t now = g_get_monotonic_time();
    LcUnitRange logged = lc_unit_log_units(checkpoint->logs[checkpoint->kind], checkpoint->key);
    return checkpoint->header && now >= checkpoint->next_write && unit >= logged.end &&
           (!phase->sums || unit + 1 == phase->n_units || now >= checkpoint->next_sums);
}

/* Removing the logs is safe here: a unit is saved only after all logged units of its phase have
 * been merged. */
static void give_up(Checkpoint *checkpoint, const GError *cause)
{
    for (LogKind kind = 0; kind < N_LOGS; kind++)
        remove_log(checkpoint, kind);
    rmdir(checkpoint->folder);
    g_clear_pointer(&checkpoint->header, json_decref);
    if (checkpoint->options.given_up)
        checkpoint->options.given_up(checkpoint->folder, cause);
}

static bool merge(LcUnitStore *unit_store, const LcPhase *phase, size_t unit, GBytes *output,
                  GError **error)
{
    Checkpoint *checkpoint = (Checkpoint *)unit_store;
    if (!output)
        return lc_merge_from_log(checkpoint->logs[checkpoint->kind], checkpoint->key, phase, unit,
                                 error);
    phase->merge(phase->context, unit, output);
    g_autoptr(GError) cause = NULL;
    if (is_worth_saving(checkpoint, phase, unit) && !save(checkpoint, phase, unit, output, &cause))
        give_up(checkpoint, cause);
    return true;
}

static void free_checkpoint(LcUnitStore *unit_store)
{
    Checkpoint *checkpoint = (Checkpoint *)unit_store;
    for (LogKind kind = 0; kind < N_LOGS; kind++) {
        lc_unit_log_free(checkpoint->logs[kind]);
        g_free(checkpoint->paths[kind]);
    }
    json_decref(checkpoint->header);
    g_free(checkpoint->folder);
    g_free(checkpoint);
}

LcUnitStore *lc_checkpoint_new(const char *folder, LcCheckpointOptions options)
{
    Checkpoint *checkpoint = g_new(Checkpoint, 1);
    *checkpoint = (Checkpoint){
        .unit_store = {begin, choose, merge, free_checkpoint},
        .options = options,
        .folder = g_strdup(folder),
        .paths[LASTING] = g_build_filename(folder, "lasting", NULL),
        .paths[WORKING] = g_build_filename(folder, "working", NULL),
        .first_divisible = NO_PHASE,
    };
    return &checkpoint->unit_store;
}
