/* The names of the genes and sets that a result's table gives only by id. Another of its tables has
 * each id beside its name. */
#pragma once

#include "server/store/result.h"

typedef struct {
    const char *table, *id_column, *name_column;
} LcNameSource;

/* Where the ids in a column of `table` are named. Its `table` is NULL if they are not, or if the
 * table names them itself. */
LcNameSource lc_name_source(const LcResult *result, const LcStoredTable *table, const char *column);

/* `{id: name}` for such ids in `rows`, an array of the table's rows. */
json_t *lc_names_for_rows(const LcResult *result, const LcStoredTable *table, const json_t *rows,
                          GError **error);
