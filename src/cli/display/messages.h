/* Errors and warnings, on standard error. */
#pragma once

#include "base/json.h"

/* Appends a user's text so that it cannot steer a terminal or start a line. NULL is empty. */
void lc_append_plain(GString *out, const char *text);

/* The same, but tabs and the ends of lines stay. */
void lc_append_plain_lines(GString *out, const char *text);

/* One line: "locinet: LABEL: MESSAGE". */
void lc_print_message(const char *label, const char *message);

void lc_print_warnings(const json_t *warnings);

/* Whether standard error is a terminal that understands escape sequences. */
bool lc_has_terminal(void);
