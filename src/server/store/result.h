/* A job's result: one immutable file that holds all its tables. */
#pragma once

#include "locinet/table.h"
#include "server/store/store.h"

/* Writes the LcTables in `tables` as the durable result of job `id`. Stops with LC_OVER_QUOTA
 * soon after it has outgrown its owner's quota. */
bool lc_result_write(const LcStore *store, const char *id, const GPtrArray *tables,
                     const LcStop *stop, GError **error) LC_MUST_CHECK;

typedef struct {
    const char *name;
    LcColumn *columns;
    size_t n_columns;
    int64_t n_rows;
} LcStoredTable;

/* For one thread at a time. It stays readable if the job is deleted. */
typedef struct {
    sqlite3 *sql;
    LcStoredTable *tables;
    size_t n_tables;
    json_t *catalog; /* `[{name, n_rows, columns: [{name, type}]}]` */
} LcResult;

LcResult *lc_result_open(const LcStore *store, const char *id, GError **error);
void lc_result_close(LcResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcResult, lc_result_close)

/* Fails with LC_NOT_FOUND, listing the tables. */
const LcStoredTable *lc_result_table(const LcResult *result, const char *name, GError **error);

/* The column of that name, or NULL. */
const LcColumn *lc_stored_column(const LcStoredTable *table, const char *name);

/* Reads the row that a statement stands on, which selects `columns`. Text lasts until its next
 * step. */
void lc_stored_cells(sqlite3_stmt *rows, const LcColumn *columns, size_t n_columns, LcCell *cells);
