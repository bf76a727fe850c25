/* Slurm's own commands. An array is known by its name, which is made of its job's `folder`, so
 * nothing has to be recorded to find it again. No argument ever holds text from a user. */
#pragma once

#include "locinet/phase.h"

/* Fails with LC_ERROR_USAGE if one of the commands is not installed. */
bool lc_slurm_check_commands(GError **error) LC_MUST_CHECK;

typedef struct {
    const char *folder; /* as folder.h describes it */
    const char *tasks;  /* their numbers, with commas */
    unsigned n_cpus;    /* these three for each task */
    size_t megabytes, minutes;
    char **site_options; /* the administrator's, which may override those three */
    const char
        *probed_partition; /* if set, a probe (see probes.h) goes there in place of `tasks` */
} LcArrayRequest;

bool lc_sbatch(const LcArrayRequest *request, const LcStop *stop, GError **error) LC_MUST_CHECK;

typedef enum {
    LC_ARRAY_GONE, /* no task waits, runs or is being cleared away */
    LC_ARRAY_WAITING,
    LC_ARRAY_RUNNING,
} LcArrayState;

typedef struct {
    LcArrayState state;
    char reason[200]; /* why it waits: a lasting one (see reasons.h) only if all tasks have such */
    char partitions[1000]; /* with commas; `reason` is that of whichever Slurm tried last */
    bool has_probes;       /* the other members ignore these */
} LcArrayStatus;

bool lc_squeue(const char *folder, LcArrayStatus *status, const LcStop *stop,
               GError **error) LC_MUST_CHECK;

/* The reason of each probe in the queue, by its partition. */
GHashTable *lc_squeue_probes(const char *folder, const LcStop *stop, GError **error);

/* Cancels whatever tasks and probes there are. They take a while to go, so `state` is from before.
 */
bool lc_scancel(const char *folder, LcArrayState *state, const LcStop *stop,
                GError **error) LC_MUST_CHECK;
