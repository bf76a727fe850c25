/* Recording how an import or job ended, and then logging it and waking the calls that wait for
 * it. */
#pragma once

#include "engine/job.h"
#include "server/service/alarms.h"
#include "server/store/store.h"

/* After a failure it may be called again. */
typedef bool (*LcRecordOutcome)(const LcStore *store, LcAlarms *alarms, const char *id,
                                const LcOutcome *outcome, GError **error);

bool lc_record_import_outcome(const LcStore *store, LcAlarms *alarms, const char *id,
                              const LcOutcome *outcome, GError **error) LC_MUST_CHECK;

/* A job whose result cannot be stored is recorded as failed. */
bool lc_record_job_outcome(const LcStore *store, LcAlarms *alarms, const char *id,
                           const LcOutcome *outcome, GError **error) LC_MUST_CHECK;
