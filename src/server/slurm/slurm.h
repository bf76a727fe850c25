/* Has a Slurm cluster compute the parts of large jobs.
 *
 * Each such job has a monitor thread. One cleaner thread cancels the tasks and removes the folder
 * of every job that the database shows as ended, whatever ended it. A stop of the daemon leaves the
 * tasks running. */
#pragma once

#include "engine/job.h"
#include "server/store/store.h"

typedef struct LcSlurm LcSlurm;

/* The settings of the group [slurm]. Without `shared_dir`, there is no cluster. */
const LcParameter *lc_slurm_settings(void);

/* `settings` is resolved against those. Fails with LC_ERROR_USAGE where they cannot work. */
LcSlurm *lc_slurm_new(const LcStore *store, const json_t *settings, GError **error);

/* Takes no more jobs, and waits for the callbacks of those that it has. Cancel them first. */
void lc_slurm_stop(LcSlurm *slurm);

/* Stops it, if need be. */
void lc_slurm_free(LcSlurm *slurm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSlurm, lc_slurm_free)

/* Makes `job` end in a handover if it is large enough for the cluster, or is there already. */
void lc_slurm_set_handover(const LcSlurm *slurm, const char *id, LcJob *job);

/* Called once, on the job's monitor thread. It takes over `merge`, a job that makes the result of
 * the parts; or else that is NULL, and `error` says why. */
typedef void (*LcPartsReady)(LcJob *merge, const GError *error, void *data);

/* Sends `job`, which has ended in a handover, to the cluster. `spec` is what lc_job_spec() gave
 * before the job started. Until the callback, the job shows the progress and can be cancelled.
 * Calls `ready` unless it fails. */
bool lc_slurm_take(LcSlurm *slurm, const char *id, LcJob *job, const json_t *spec,
                   LcPartsReady ready, void *data, GError **error) LC_MUST_CHECK;

/* Says that a job may have ended, so that it is cleared away now and not at the next poll. */
void lc_slurm_wake_cleanup(LcSlurm *slurm);
