/* Telling whether a line above a table's rows is a data row or a title. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether `fields` look like one more of `rows`, each a GStrv. They must have numbers in the same
 * columns as some row. They must also either start with a name that differs from one in the rows
 * only in its digits, as s1 and s27 do, or have digits in two fields. With `has_free_names`, the
 * first field must be one of those two, since a line such as "Dose,1,2" may be a header. */
bool lc_is_similar_to_rows(char **fields, const GPtrArray *rows, bool has_free_names);
