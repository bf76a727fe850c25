/* Telling a row that stands apart from the others from a title. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether `fields` look like one more of `rows`, each a GStrv. They must have numbers where a row
 * has, and either start with a name like one in the rows (s1 and s27 are alike), or have digits in
 * two fields. With `has_free_names`, the first must be one of the two, since a line such as
 * "Dose,1,2" may describe the columns. */
bool lc_is_similar_to_rows(char **fields, const GPtrArray *rows, bool has_free_names);
