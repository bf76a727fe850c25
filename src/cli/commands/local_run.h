/* Running a job in this process. */
#pragma once

#include "engine/job.h"

#include <math.h>

/* Entries for a command's table of options. */
/* clang-format off */
#define LC_LOCAL_OPTIONS \
    {"threads", LC_PARAMETER_INTEGER, .min = 1, .max = INFINITY, \
     .help = "Use at most this many threads; by default all cores"}, \
    {"memory_gb", LC_PARAMETER_NUMBER, .min = 0.001, .max = 1e6, \
     .help = "The memory budget; by default 80% of what the process may use"}
/* clang-format on */

/* Returns when the job has ended, with its outcome; NULL if it could not be started. `options` has
 * LC_LOCAL_OPTIONS and `quiet`. Progress is shown only on a terminal. */
const LcOutcome *lc_run_locally(LcJob *job, const json_t *options, GError **error);
