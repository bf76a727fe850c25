/* The daemon's log: one line an event, on standard error. Never pass it a token, or text from a
 * user's file. */
#pragma once

#include <glib.h>

void lc_log(const char *format, ...) G_GNUC_PRINTF(1, 2);
