/* A checkpoint is two logs. The outputs of divisible phases, which can be many, go to the *working*
 * one, and are of no more use once the concluding phase after them is whole in the *lasting* one.
 * That phase is filed under the number of the first divisible one, so that a job can tell in time
 * that it may skip them. */
#include "engine/checkpoint.h"

#include "base/threads.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    SYNC_SECONDS = 3,           /* what a power cut may cost; a crash of the process costs less */
    MAX_SPENT_BYTES = 16 << 20, /* of no more use, and not yet worth a sync to be rid of */
    SUMS_BYTES_A_SECOND = 1 << 20,
};

#define NO_PHASE SIZE_MAX

typedef enum {
    LASTING,
    WORKING,
    N_LOGS,
} Which;

typedef struct {
    LcUnitStore keeper;
    LcCheckpointOptions options;
    char *folder;
    char *paths[N_LOGS];
    LcUnitLog *logs[N_LOGS]; /* NULL while there is none */
    json_t *header;          /* NULL once the checkpoint is given up */
    int64_t next_write, next_sync, next_sums;

    /* Of the current phase. */
    size_t number;
    size_t first_divisible; /* since the last concluding phase, or NO_PHASE */
    Which which;
    LcPhaseKey key;
} Checkpoint;

static void remove_log(Checkpoint *checkpoint, Which which)
{
    g_clear_pointer(&checkpoint->logs[which], lc_unit_log_free);
    unlink(checkpoint->paths[which]);
}

static bool begin(LcUnitStore *keeper, const json_t *identity, const LcStop *stop, GError **error)
{
    Checkpoint *checkpoint = (Checkpoint *)keeper;
    checkpoint->header = json_deep_copy(identity);
    checkpoint->next_write = lc_time_in(checkpoint->options.grace_seconds);
    checkpoint->next_sync = lc_time_in(checkpoint->options.grace_seconds + SYNC_SECONDS);
    for (Which which = 0; which < N_LOGS; which++) {
        checkpoint->logs[which] = lc_unit_log_resume(checkpoint->paths[which], identity, stop);
        if (!lc_may_continue(stop, error))
            return false;
        if (checkpoint->logs[which])
            checkpoint->next_write = 0; /* a gap would hide the units before it */
        else
            remove_log(checkpoint, which);
    }
    return true;
}

static int64_t time_for_sums(const LcPhase *phase)
{
    return lc_time_in(MAX(SYNC_SECONDS, (double)phase->sums_bytes / SUMS_BYTES_A_SECOND));
}

static bool choose(LcUnitStore *keeper, size_t number, const LcPhase *phase, LcUnitChoice *choice,
                   GError **error G_GNUC_UNUSED)
{
    Checkpoint *checkpoint = (Checkpoint *)keeper;
    size_t first = MIN(checkpoint->first_divisible, number);
    bool is_divisible = phase->role == LC_PHASE_DIVISIBLE;
    checkpoint->number = number;
    checkpoint->first_divisible = is_divisible ? first : NO_PHASE;
    checkpoint->which = is_divisible ? WORKING : LASTING;
    checkpoint->key =
        (LcPhaseKey){phase->role == LC_PHASE_CONCLUDING ? first : number, phase->n_units};
    checkpoint->next_sums = time_for_sums(phase);
    if (is_divisible && lc_unit_log_has_whole(checkpoint->logs[LASTING], first))
        *choice = (LcUnitChoice){0};
    else
        *choice = lc_choose_beside_log(checkpoint->logs[checkpoint->which], checkpoint->key, phase);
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

static bool sync_logs(Checkpoint *checkpoint, GError **error)
{
    for (Which which = 0; which < N_LOGS; which++)
        if (checkpoint->logs[which] && !lc_unit_log_sync(checkpoint->logs[which], error))
            return false;
    checkpoint->next_sync = lc_time_in(SYNC_SECONDS);
    return check_room(checkpoint, error);
}

static bool ensure_log(Checkpoint *checkpoint, GError **error)
{
    Which which = checkpoint->which;
    if (checkpoint->logs[which])
        return true;
    if (mkdir(checkpoint->folder, S_IRWXU) != 0 && errno != EEXIST)
        return lc_fail_errno(error, "cannot make its folder");
    if (check_room(checkpoint, error))
        checkpoint->logs[which] =
            lc_unit_log_create(checkpoint->paths[which], checkpoint->header, error);
    return checkpoint->logs[which] != NULL;
}

/* The working log may also hold later phases, if this one ran within an earlier start's grace. */
static bool is_working_log_spent(const Checkpoint *checkpoint, const LcPhase *phase)
{
    const LcUnitLog *working = checkpoint->logs[WORKING];
    return phase->role == LC_PHASE_CONCLUDING && working &&
           lc_unit_log_bytes(working) > MAX_SPENT_BYTES &&
           lc_unit_log_last_phase(working) < checkpoint->number &&
           lc_unit_log_has_whole(checkpoint->logs[LASTING], checkpoint->key.number);
}

static bool save(Checkpoint *checkpoint, const LcPhase *phase, size_t unit, GBytes *output,
                 GError **error)
{
    if (!ensure_log(checkpoint, error) ||
        !lc_add_to_log(checkpoint->logs[checkpoint->which], checkpoint->key, phase, unit, output,
                       error))
        return false;
    checkpoint->next_sums = time_for_sums(phase);
    bool is_spent = is_working_log_spent(checkpoint, phase);
    if ((is_spent || g_get_monotonic_time() >= checkpoint->next_sync) &&
        !sync_logs(checkpoint, error))
        return false;
    if (is_spent)
        remove_log(checkpoint, WORKING);
    return true;
}

static bool is_worth_saving(const Checkpoint *checkpoint, const LcPhase *phase, size_t unit)
{
    int64_t now = g_get_monotonic_time();
    LcUnitRange logged = lc_unit_log_units(checkpoint->logs[checkpoint->which], checkpoint->key);
    return checkpoint->header && now >= checkpoint->next_write && unit >= logged.end &&
           (!phase->sums || unit + 1 == phase->n_units || now >= checkpoint->next_sums);
}

/* No known unit of the current phase is left by now, since only later ones are saved. */
static void give_up(Checkpoint *checkpoint, const GError *cause)
{
    for (Which which = 0; which < N_LOGS; which++)
        remove_log(checkpoint, which);
    rmdir(checkpoint->folder);
    g_clear_pointer(&checkpoint->header, json_decref);
    if (checkpoint->options.given_up)
        checkpoint->options.given_up(checkpoint->folder, cause);
}

static bool merge(LcUnitStore *keeper, const LcPhase *phase, size_t unit, GBytes *output,
                  GError **error)
{
    Checkpoint *checkpoint = (Checkpoint *)keeper;
    if (!output)
        return lc_merge_from_log(checkpoint->logs[checkpoint->which], checkpoint->key, phase, unit,
                                 error);
    phase->merge(phase->context, unit, output);
    g_autoptr(GError) cause = NULL;
    if (is_worth_saving(checkpoint, phase, unit) && !save(checkpoint, phase, unit, output, &cause))
        give_up(checkpoint, cause);
    return true;
}

static void free_checkpoint(LcUnitStore *keeper)
{
    Checkpoint *checkpoint = (Checkpoint *)keeper;
    for (Which which = 0; which < N_LOGS; which++) {
        lc_unit_log_free(checkpoint->logs[which]);
        g_free(checkpoint->paths[which]);
    }
    json_decref(checkpoint->header);
    g_free(checkpoint->folder);
    g_free(checkpoint);
}

LcUnitStore *lc_checkpoint_new(const char *folder, LcCheckpointOptions options)
{
    Checkpoint *checkpoint = g_new(Checkpoint, 1);
    *checkpoint = (Checkpoint){
        .keeper = {begin, choose, merge, free_checkpoint},
        .options = options,
        .folder = g_strdup(folder),
        .paths[LASTING] = g_build_filename(folder, "lasting", NULL),
        .paths[WORKING] = g_build_filename(folder, "working", NULL),
        .first_divisible = NO_PHASE,
    };
    return &checkpoint->keeper;
}
