/* Writing in the man macros. */
#pragma once

#include <glib.h>

/* A line of plain text. */
void lc_roff_text(GString *page, const char *text);

/* A line with a macro and one argument of plain text. */
void lc_roff_macro(GString *page, const char *macro, const char *text);

/* A line with `name` in bold, and then `value`, which may be NULL, in italics. */
void lc_roff_term(GString *page, const char *name, const char *value);
