/* Telling a table's decimal mark from its first rows. */
#pragma once

#include <glib.h>

/* The decimal mark that a number shows, as 1,5 and 1.234.567 show the comma; or 0. */
char lc_shown_decimal_mark(const char *text);

/* `preview` has a GStrv for each row. Returns '.' if some number in it can only have a decimal
 * point, and else ',' if one can only have a decimal comma. If no number decides, it returns '.',
 * or 0 (unknown) for a table in which points may group thousands: one separated by semicolons, or
 * with both 987 and 1.234 in a column. */
char lc_detect_decimal_mark(const GPtrArray *preview, char separator);
