/* Waiting for a job on a server, and delivering it as if it had run here. */
#pragma once

#include "cli/commands/delivery.h"
#include "client/client.h"

/* Ctrl-C ends the program and leaves the job running. On a terminal, a second one soon after
 * cancels the job if `may_cancel` is set. The caller has called lc_catch_interruption(). */
bool lc_follow(LcClient *client, const char *id, const LcDelivery *delivery, bool may_cancel,
               GError **error) LC_MUST_CHECK;

/* `record` is a job that has ended, or the answer to a dry run. */
bool lc_deliver_record(LcClient *client, json_t *record, const LcDelivery *delivery,
                       GError **error) LC_MUST_CHECK;

/* The job as it is afterwards. */
json_t *lc_cancel_remote_job(LcClient *client, const char *id, GError **error);
