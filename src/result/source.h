/* The one way to read a finished job's tables, whether they are in memory or stored. Details, plots
 * and follow-up jobs use it. */
#pragma once

#include "base/json.h"
#include "locinet/table.h"

#define LC_MAIN_TABLE "results"

/* A condition on rows: the text in `column` is `value`. A NULL `value` sets no condition. */
typedef struct {
    const char *column, *value;
} LcMatch;

/* A list of conditions that must all hold, such as LC_WHERE({"trait", trait}, {"gene", gene}). */
#define LC_WHERE(...) ((const LcMatch[]){__VA_ARGS__, {0}})
#define LC_ALL_ROWS ((const LcMatch[]){{0}})

/* The functions are for the implementations; readers call those below. */
typedef struct {
    void *state;

    /* A table's columns, which last as long as the source. Fails if there is no such table. */
    const LcColumn *(*columns)(void *state, const char *table, size_t *n_columns, GError **error);

    /* Adds to `rows` the matching rows of the table of its name, cut down to the columns that
     * `rows` has. The table exists, and has the columns of `where`. */
    bool (*fill)(void *state, LcTable *rows, const LcMatch *where, GError **error);
} LcTableSource;

bool lc_source_has_table(const LcTableSource *source, const char *table);

/* A new table of the matching rows, in their order, with only the `columns` (an array) that are
 * asked for. Fails with LC_ERROR_USAGE where the table lacks a text column of `where`. */
#define LC_READ_ROWS(source, table, columns, where, error)                                         \
    lc_read_rows((source), (table), (columns), G_N_ELEMENTS(columns), (where), (error))
LcTable *lc_read_rows(const LcTableSource *source, const char *table, const LcColumn *columns,
                      size_t n_columns, const LcMatch *where, GError **error);

/* The same rows with all their columns, as an array of objects in the form that users get. */
json_t *lc_read_json_rows(const LcTableSource *source, const char *table, const LcMatch *where,
                          GError **error);

/* The index of the text column of a main table that says what a row is about, such as `gene`. */
size_t lc_id_column(const LcColumn *columns, size_t n_columns);

/* The rows of the main table with this `id` and optional `trait`, as JSON. A gene's symbol, or
 * a set's name, stands for its id where no row has that id. */
json_t *lc_read_rows_with_id(const LcTableSource *source, const char *id, const char *trait,
                             GError **error);
