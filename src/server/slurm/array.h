/* Taking one job through the cluster. All that it knows is in the job's folder and in Slurm's
 * queue, so after a restart the same call goes on from where things stand. */
#pragma once

#include "engine/job.h"

typedef struct {
    const json_t *settings; /* those of lc_slurm_settings() */
    char **sbatch_options;
    const char *id;
    const char *folder;
    const json_t *spec;
    LcJob *job; /* has ended in a handover; it shows the progress, and tells of a cancellation */
} LcArray;

/* Returns when all parts are there, with a keeper that supplies them. After a failure, tasks may
 * still be running. */
LcUnitStore *lc_array_compute(const LcArray *array, GError **error);
