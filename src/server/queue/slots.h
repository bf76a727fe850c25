/* Which imports and jobs may start beside those that run. */
#pragma once

#include "base/json.h"

/* `running` maps the id of each of its kind that runs to `{owner, crashes}`, and `record` has those
 * members too. An owner has `n_slots`; suspects of a crash are kept apart as recovery.h says. */
bool lc_has_free_slot(json_t *running, const json_t *record, int n_slots);
