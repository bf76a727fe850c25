/* Lets a job that was interrupted go on from where it was. */
#pragma once

#include "engine/unit_store.h"

typedef struct {
    double grace_seconds;    /* a job that ends sooner writes nothing */
    uint64_t min_free_bytes; /* with less room on the disk, the checkpoint makes way */

    /* Optional. Told why the checkpoint was removed; the job goes on without it. */
    void (*given_up)(const char *folder, const GError *cause);
} LcCheckpointOptions;

/* Uses what an equal job of this program has left in `folder`, and replaces anything else. Makes
 * the folder when it has something to write. The caller removes it once the result is stored. */
LcUnitStore *lc_checkpoint_new(const char *folder, LcCheckpointOptions options);
