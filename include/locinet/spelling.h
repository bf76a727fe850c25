/* The answer to a misspelt name. */
#pragma once

#include "locinet/error.h"

/* Fails with LC_ERROR_USAGE, saying that `name` is an unknown `what` ("parameter"). The message
 * suggests the nearest of the `known` names, or lists them if none is near. */
bool lc_fail_unknown(GError **error, const char *what, const char *name, const GPtrArray *known);
