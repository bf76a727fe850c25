/* Checks that files are the parts (parts.h) of one job. */
#pragma once

#include "engine/unit_log.h"

/* The LcUnitLogs of the parts at `paths`, by number. All must be sealed for `stage`. Fails as
 * lc_parts_reader_new() does. */
GPtrArray *lc_open_parts(char **paths, uint64_t stage, const LcStop *stop, GError **error);
