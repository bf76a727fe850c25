/* A copy of a state folder, made from another process, whether or not a daemon is using it. */
#pragma once

#include "base/json.h"
#include "locinet/error.h"

/* Makes `destination`, which must be new or empty, a private state folder that holds what `source`
 * held at one moment. It neither changes `source` nor holds up its daemon. After a failure it
 * leaves `destination` empty; after a crash, without a database, so that no daemon takes it.
 *
 * Returns `{datasets, results, inline, bytes, missing}`: counts, and a list of the paths in
 * `source` that its database mentions but that are not there. */
json_t *lc_backup(const char *source, const char *destination, GError **error);
