/* An explanation that names a finished scan in place of its inputs. */
#pragma once

#include "server/store/jobs.h"

/* `request`, of a checked shape, as if the user had written out what it takes over from the job in
 * `inputs.scan`; any other request as it is. Access to the datasets is not checked here. */
json_t *lc_expand_follow_up(const LcStore *store, const LcUser *user, json_t *request,
                            GError **error);
