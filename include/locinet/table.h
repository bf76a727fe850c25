/* A table of results, as an analysis hands it to the command line or the daemon. */
#pragma once

#include "locinet/error.h"

#include <stdint.h>

#define LC_MISSING_INTEGER INT64_MIN

typedef enum {
    LC_CELL_TEXT,    /* missing: NULL */
    LC_CELL_INTEGER, /* missing: LC_MISSING_INTEGER */
    LC_CELL_NUMBER,  /* missing: NAN */
    LC_CELL_FLAG,    /* 0 or 1 in `integer`; missing: LC_MISSING_INTEGER */
} LcCellType;

typedef union {
    const char *text;
    int64_t integer;
    double number;
} LcCell;

typedef struct {
    const char *name;
    LcCellType type;
    bool is_key; /* rows are looked up by this column, so a stored table indexes it */
} LcColumn;

typedef struct {
    const char *name;
    const LcColumn *columns;
    size_t n_columns;
    size_t n_rows;
    size_t capacity;
    LcCell *cells; /* row by row */
    GStringChunk *strings;
} LcTable;

/* An empty table. `name` and `columns` are not copied. */
LcTable *lc_table_new(const char *name, const LcColumn *columns, size_t n_columns);
void lc_table_free(LcTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcTable, lc_table_free)

/* Adds a row of `n_columns` cells, and copies its text. */
bool lc_table_add(LcTable *table, const LcCell *row, GError **error) LC_MUST_CHECK;

const LcCell *lc_table_row(const LcTable *table, size_t row);

bool lc_cell_is_missing(LcCell cell, LcCellType type);

/* The name that users know a type by, such as "number"; and the reverse, with text for any other.
 */
const char *lc_cell_type_name(LcCellType type);
LcCellType lc_cell_type_named(const char *name);
