/* The daemon's log: one line an event, on standard error. A line starts with the time or, where
 * systemd's journal reads it, with its priority. Never pass it a token, or text from a user's
 * file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void lc_log(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* For what an administrator should look into. */
void lc_log_warning(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* For a fault of the server's. */
void lc_log_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

bool lc_log_goes_to_journal(void);
