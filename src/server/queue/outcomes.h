/* Recording how an import or job ended, and then logging it and waking the calls that wait for
 * it. */
#pragma once

#include "engine/job.h"
#include "server/service/alarms.h"
#include "server/store/store.h"

/* After a failure, each may be called again. */
bool lc_record_import_outcome(const LcStore *store, LcAlarms *alarms, const char *id,
                              const LcOutcome *outcome, GError **error) LC_MUST_CHECK;

/* A job whose result cannot be stored is recorded as failed. `is_dropped`, which may be NULL, ends
 * the storing once the job has been cancelled or deleted. */
bool lc_record_job_outcome(const LcStore *store, LcAlarms *alarms, const char *id,
                           const LcOutcome *outcome, const LcStop *is_dropped,
                           GError **error) LC_MUST_CHECK;
