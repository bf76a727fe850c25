/* Resuming the jobs that the daemon's last run left unfinished, and finding one that crashes it.
 *
 * A crash is counted against the job on whose thread it happened or, if that is not known, against
 * all jobs that were running. A crash on a thread that runs no jobs counts against none.
 *
 * A job with a count is a *suspect*, and runs beside no other suspect. At LC_CRASHES_TO_RUN_ALONE
 * it runs beside no job or dry run at all, so that another crash must be its own. A job that
 * crashes would do so again soon after its checkpoint, so a suspect that computes for
 * LC_PROBATION_SECONDS beyond that is cleared. */
#pragma once

#include "server/queue/crashes.h"
#include "server/service/alarms.h"

enum {
    LC_CRASHES_TO_RUN_ALONE = 2,
    LC_PROBATION_SECONDS = 300,
};

/* Fails the job that has been shown to crash the daemon, and queues the others again. */
bool lc_recover_jobs(const LcStore *store, LcAlarms *alarms, const LcCrash *crash,
                     GError **error) LC_MUST_CHECK;
