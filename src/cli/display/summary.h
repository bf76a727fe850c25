/* A job's summary in brief, for people: what it found, read and dropped. */
#pragma once

#include "engine/job.h"

/* Of a job that has succeeded; on standard error. `type` is NULL where only a server knows it. */
void lc_print_summary(const LcJobType *type, const LcOutcome *outcome);
