#include "server/service/problem.h"
#include "server/store/result.h"
#include "server/store/result_format.h"

#include <math.h>

static bool check_format(sqlite3 *sql, GError **error)
{
    int64_t application = 0;
    int64_t version = 0;
    if (!lc_sql_integer(sql, "PRAGMA application_id", NULL, &application, error) ||
        !lc_sql_integer(sql, "PRAGMA user_version", NULL, &version, error))
        return false;
    if (application != LC_RESULT_APPLICATION_ID || version != LC_RESULT_VERSION)
        return lc_fail(error, LC_ERROR_SYSTEM, "it is damaged, or a newer locinet wrote it");
    return true;
}

static LcColumn read_column(const json_t *entry)
{
    LcCellType type = lc_cell_type_named(lc_text_at(entry, "type"));
    return (LcColumn){lc_text_at(entry, "name"), type, lc_integer_at(entry, "is_key") != 0};
}

/* Fills `table`, whose names stay those of the catalog's `entry`. */
static bool read_table(sqlite3 *sql, json_t *entry, LcStoredTable *table, GError **error)
{
    json_t *columns = lc_sql_rows(
        sql, "SELECT name, type, is_key FROM _columns WHERE table_name = :name ORDER BY rowid",
        json_incref(entry), error);
    if (!columns)
        return false;
    json_object_set_new(entry, "columns", columns);
    table->name = lc_text_at(entry, "name");
    table->n_rows = lc_integer_at(entry, "n_rows");
    table->n_columns = json_array_size(columns);
    table->columns = g_new(LcColumn, table->n_columns);
    for (size_t c = 0; c < table->n_columns; c++) {
        table->columns[c] = read_column(json_array_get(columns, c));
        json_object_set_new(json_array_get(columns, c), "is_key",
                            json_boolean(table->columns[c].is_key));
    }
    return true;
}

static bool read_catalog(LcResult *result, GError **error)
{
    result->catalog =
        lc_sql_rows(result->sql, "SELECT name, n_rows FROM _tables ORDER BY rowid", NULL, error);
    if (!result->catalog)
        return false;
    result->n_tables = json_array_size(result->catalog);
    result->tables = g_new0(LcStoredTable, result->n_tables);
    for (size_t t = 0; t < result->n_tables; t++)
        if (!read_table(result->sql, json_array_get(result->catalog, t), &result->tables[t], error))
            return false;
    return true;
}

LcResult *lc_result_open(const LcStore *store, const char *id, GError **error)
{
    g_autofree char *path = lc_store_path(store, LC_AREA_RESULTS, id);
    g_autofree char *escaped = g_uri_escape_string(path, "/", false);
    g_autofree char *uri = g_strconcat("file://", escaped, "?immutable=1", NULL);
    g_autoptr(LcResult) result = g_new0(LcResult, 1);
    result->sql = lc_sql_open(uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, error);
    if (result->sql && check_format(result->sql, error) && read_catalog(result, error))
        return g_steal_pointer(&result);
    g_prefix_error(error, "cannot read the result of job %s: ", id);
    return NULL;
}

void lc_result_close(LcResult *result)
{
    if (!result)
        return;
    for (size_t t = 0; t < result->n_tables; t++)
        g_free(result->tables[t].columns);
    g_free(result->tables);
    json_decref(result->catalog);
    sqlite3_close(result->sql);
    g_free(result);
}

const LcStoredTable *lc_result_table(const LcResult *result, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t t = 0; t < result->n_tables; t++) {
        if (g_str_equal(result->tables[t].name, name))
            return &result->tables[t];
        g_string_append_printf(names, "%s%s", t > 0 ? ", " : "", result->tables[t].name);
    }
    lc_refuse(error, LC_NOT_FOUND, "the job has no table \"%.200s\"; it has %s", name, names->str);
    return NULL;
}

const LcColumn *lc_stored_column(const LcStoredTable *table, const char *name)
{
    for (size_t c = 0; c < table->n_columns; c++)
        if (g_str_equal(table->columns[c].name, name))
            return &table->columns[c];
    return NULL;
}

static LcCell read_cell(sqlite3_stmt *rows, int column, LcCellType type)
{
    if (type == LC_CELL_TEXT)
        return (LcCell){.text = (const char *)sqlite3_column_text(rows, column)};
    bool is_missing = sqlite3_column_type(rows, column) == SQLITE_NULL;
    if (type == LC_CELL_NUMBER)
        return (LcCell){.number = is_missing ? NAN : sqlite3_column_double(rows, column)};
    return (LcCell){.integer =
                        is_missing ? LC_MISSING_INTEGER : sqlite3_column_int64(rows, column)};
}

void lc_stored_cells(sqlite3_stmt *rows, const LcColumn *columns, size_t n_columns, LcCell *cells)
{
    for (size_t c = 0; c < n_columns; c++)
        cells[c] = read_cell(rows, (int)c, columns[c].type);
}
