/* A result's tables as a plot reads them, whether they are in memory or stored. */
#pragma once

#include "locinet/table.h"

typedef struct {
    void *state;
    bool (*has_table)(void *state, const char *name);

    /* Adds to `rows` those rows of the table of its name that have `value` in the text column
     * `key`, or all for a NULL `key`. They come in the table's order, cut down to the columns that
     * `rows` has. */
    bool (*fill)(void *state, LcTable *rows, const char *key, const char *value, GError **error);
} LcTableSource;

/* A new table, filled as above. `columns` is an array. */
#define LC_READ_ROWS(source, name, columns, key, value, error)                                     \
    lc_read_rows((source), lc_table_new((name), (columns), G_N_ELEMENTS(columns)), (key), (value), \
                 (error))
LcTable *lc_read_rows(const LcTableSource *source, LcTable *empty, const char *key,
                      const char *value, GError **error);

/* A source over LcTables, which must outlive it. Clear it with lc_memory_source_clear(). */
LcTableSource lc_memory_source(const GPtrArray *tables);
void lc_memory_source_clear(LcTableSource *source);
