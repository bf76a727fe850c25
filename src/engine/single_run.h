/* Running one job to its end, in a process that does nothing else: a command, or a cluster task. */
#pragma once

#include "engine/job.h"

typedef struct {
    unsigned n_threads; /* these two as in LcResources */
    size_t memory_budget;

    /* Optional. Called now and then, on the caller's thread. */
    void (*show)(LcProgress progress, void *data);
    void *data;
    double seconds_between;
} LcSingleRun;

/* Returns when the job has ended, with its outcome; NULL if it could not be started. */
const LcOutcome *lc_run_single_job(LcJob *job, const LcSingleRun *run, GError **error);
