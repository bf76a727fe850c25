/* Checks that files are the parts (parts.h) of one job. */
#pragma once

#include "engine/unit_log.h"

/* The LcUnitLogs of the parts at `paths`, by number. Fails as lc_parts_reader_new() does. */
GPtrArray *lc_open_parts(char **paths, const LcStop *stop, GError **error);
