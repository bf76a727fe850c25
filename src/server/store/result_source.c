#include "server/store/result_source.h"

static const LcColumn *list_columns(void *result, const char *name, size_t *n_columns,
                                    GError **error)
{
    const LcStoredTable *table = lc_result_table(result, name, error);
    if (!table)
        return NULL;
    *n_columns = table->n_columns;
    return table->columns;
}

static sqlite3_stmt *select_rows(sqlite3 *sql, const LcTable *rows, const LcMatch *where,
                                 GError **error)
{
    g_autoptr(GString) text = g_string_new("SELECT");
    for (size_t c = 0; c < rows->n_columns; c++)
        lc_sql_append(text, "%s \"%w\"", c > 0 ? "," : "", rows->columns[c].name);
    lc_sql_append(text, " FROM \"%w\" WHERE 1", rows->name);
    for (const LcMatch *match = where; match->column; match++)
        if (match->value)
            lc_sql_append(text, " AND \"%w\" = ?", match->column);
    return lc_sql_prepare(sql, g_string_append(text, " ORDER BY rowid")->str, NULL, error);
}

static bool fill(void *result, LcTable *rows, const LcMatch *where, GError **error)
{
    sqlite3 *sql = ((LcResult *)result)->sql;
    g_autoptr(sqlite3_stmt) select = select_rows(sql, rows, where, error);
    if (!select)
        return false;
    int n_bound = 0;
    for (const LcMatch *match = where; match->column; match++)
        if (match->value &&
            sqlite3_bind_text(select, ++n_bound, match->value, -1, SQLITE_STATIC) != SQLITE_OK)
            return lc_sql_fail(sql, error);
    g_autofree LcCell *cells = g_new(LcCell, rows->n_columns);
    int status = sqlite3_step(select);
    for (; status == SQLITE_ROW; status = sqlite3_step(select)) {
        lc_stored_cells(select, rows->columns, rows->n_columns, cells);
        if (!lc_table_add(rows, cells, error))
            return false;
    }
    return status == SQLITE_DONE || lc_sql_fail(sql, error);
}

LcTableSource lc_result_source(LcResult *result)
{
    return (LcTableSource){result, list_columns, fill};
}
