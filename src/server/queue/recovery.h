/* Taking up the jobs that the last run of the daemon left unfinished.
 *
 * A crash counts against the job on whose thread it happened or, where that is not known, against
 * all that ran; one on a thread that runs no jobs counts against none. A job with a count is a
 * suspect, and runs beside no other suspect. With a count of LC_CRASHES_TO_RUN_ALONE it runs beside
 * no job or dry run at all. So the next crash can be laid to it. A crash comes again where the
 * checkpoint ends, so a suspect that gets well past that is cleared. */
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
