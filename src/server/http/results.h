/* What the routes that read a job's result share. */
#pragma once

#include "server/http/call.h"
#include "server/store/result.h"

/* The job that the call names. Fails with LC_CONFLICT unless it has succeeded. */
json_t *lc_call_succeeded_job(const LcCall *call, GError **error);

/* The result of that job, once it has been found. */
LcResult *lc_call_open_result(const LcCall *call, GError **error);

/* Fails where the query's `trait` is not one of the job's, so that a mistyped one does not look
 * like one that has no hits. */
bool lc_call_check_trait(const LcCall *call, const json_t *job, GError **error) LC_MUST_CHECK;
