/* Sorting a stored table's rows by any columns. SQLite's sorter takes several times as long as
 * reading the rows does, and an index on each column would slow the storing of every result. */
#pragma once

#include "server/store/result.h"

typedef struct {
    const LcColumn *column;
    bool is_descending;
} LcSortKey;

/* A stretch of the sorted rows. */
typedef struct {
    size_t n_matching; /* before `offset` and `limit` */
    size_t count;
    int64_t *rowids; /* free it with g_free() */
} LcRowOrder;

/* Runs `select`, which gives a rowid and then each key's column, in rowid order. Missing values
 * come last, and ties keep their order. It takes 8 bytes for each value selected, until it returns.
 */
bool lc_order_rows(sqlite3_stmt *select, const LcSortKey *keys, size_t n_keys, size_t offset,
                   size_t limit, LcRowOrder *order, GError **error) LC_MUST_CHECK;
