/* Telling a table's decimal mark from its first rows. */
#pragma once

#include <glib.h>

/* The point if some number of `preview`, a GStrv for each row, shows it, and else the comma. If
 * neither shows, it is the point; or 0 for a table that looks like one from a country where points
 * group thousands. */
char lc_detect_decimal_mark(const GPtrArray *preview, char separator);
