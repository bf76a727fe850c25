/* Which imports and jobs may start beside those that run. */
#pragma once

#include "base/json.h"

/* Whether the import or job `record` may start. `running` maps the id of each one that runs in the
 * same lane to `{owner, crashes}`, and `record` has those members too. An owner may run `n_slots`
 * at once, and jobs that are suspected of a crash are kept apart as recovery.h says. */
bool lc_has_free_slot(json_t *running, const json_t *record, int n_slots);
