/* What is safe to send to a terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Appends a user's text so that it cannot steer a terminal or start a line. NULL is empty. */
void lc_append_plain(GString *out, const char *text);

/* The same, but tabs and the ends of lines stay. */
void lc_append_plain_lines(GString *out, const char *text);

/* Whether standard error is a terminal that understands escape sequences. */
bool lc_has_terminal(void);
