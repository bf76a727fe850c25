/* `locinetd --backup`. */
#pragma once

#include "locinet/error.h"

/* Says on standard output what it copied. Fails, but keeps the backup, if the state folder lacks
 * files that it should have. */
bool lc_backup_command(const char *state_dir, const char *destination,
                       GError **error) LC_MUST_CHECK;
