/* A job's account in brief, for people: what it found, read and dropped. */
#pragma once

#include "engine/job.h"

/* Of a job that has succeeded; on standard error. */
void lc_print_summary(const LcOutcome *outcome);
