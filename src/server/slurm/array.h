/* Computing one job's parts as a Slurm job array. All state is in the job's folder and in Slurm's
 * queue, so after a restart the same call resumes the work. */
#pragma once

#include "engine/job.h"

typedef struct {
    const json_t *settings; /* those of lc_slurm_settings() */
    char **sbatch_options;
    const char *id;
    const char *folder;
    const json_t *spec;
    LcJob *job; /* has ended in a handover (see job.h); carries the progress and any cancellation */
} LcArray;

/* Returns when all parts of the present stage (parts.h) are there, with a unit store that supplies
 * them. After a failure, tasks may still be running. */
LcUnitStore *lc_array_compute(const LcArray *array, GError **error);
