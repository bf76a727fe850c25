/* Checkpoints: a unit store that saves finished units, so that an interrupted job can resume. */
#pragma once

#include "engine/unit_store.h"

typedef struct {
    double grace_seconds;    /* a job that ends sooner writes nothing */
    uint64_t min_free_bytes; /* with less free disk space, the checkpoint is removed */

    /* Optional. Told why the checkpoint was removed; the job goes on without it. */
    void (*given_up)(const char *folder, const GError *cause);

    uint64_t max_bytes; /* a checkpoint that grows past this is removed too; 0 for no limit */
} LcCheckpointOptions;

/* Resumes from `folder` if a job with the same lc_job_identity() left a checkpoint there, and
 * replaces anything else. Makes the folder when it has something to write. The caller removes the
 * folder once the result is stored. */
LcUnitStore *lc_checkpoint_new(const char *folder, LcCheckpointOptions options);
