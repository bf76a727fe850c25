/* Filling lines for people to read. */
#pragma once

#include <glib.h>

/* Appends a space and `item` or, if the line is too full for that, `item` on a new line that is
 * indented by `indent`. */
void lc_append_wrapped(GString *text, const char *item, int indent);
