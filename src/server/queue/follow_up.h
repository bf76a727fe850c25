/* A request that names a finished job, and inherits from it. See LcFollowUp. */
#pragma once

#include "server/store/jobs.h"

/* `request`, of a checked shape, as if the user had written out all that it inherits; a request
 * that names no job stays as it is. Access to the datasets is not checked here. A table that it
 * takes from the earlier job is written to `staging`. That table, or else the earlier job's id, is
 * entered in `stored_inputs` as a job's record has it. */
json_t *lc_expand_follow_up(const LcStore *store, const LcUser *user, json_t *request,
                            LcStaging *staging, json_t *stored_inputs, GError **error);
