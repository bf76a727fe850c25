#include "server/store/quotas.h"
#include "server/store/result.h"
#include "server/store/result_format.h"

enum {
    ROWS_BETWEEN_CHECKS = 4096,
    STEPS_BETWEEN_CHECKS = 10000, /* of SQLite's virtual machine */
};

typedef struct {
    const LcStore *store;
    const char *id;
    const LcStop *stop;
} Job;

static int is_stopped(void *stop)
{
    return !lc_may_continue(stop, NULL);
}

static bool check_quota(sqlite3 *sql, Job job, GError **error)
{
    int64_t size = 0;
    return lc_sql_integer(sql,
                          "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
                          NULL, &size, error) &&
           lc_quotas_room_for_result(job.store, job.id, (uint64_t)size, error) > 0;
}

static bool describe_table(sqlite3 *sql, const LcTable *table, GError **error)
{
    bool is_done = lc_sql_run(
        sql, "INSERT INTO _tables VALUES (:name, :n_rows)",
        json_pack("{s:s, s:I}", "name", table->name, "n_rows", (json_int_t)table->n_rows), error);
    for (size_t c = 0; is_done && c < table->n_columns; c++) {
        const LcColumn *column = &table->columns[c];
        is_done =
            lc_sql_run(sql, "INSERT INTO _columns VALUES (:table, :name, :type, :is_key)",
                       json_pack("{s:s, s:s, s:s, s:b}", "table", table->name, "name", column->name,
                                 "type", lc_cell_type_name(column->type), "is_key", column->is_key),
                       error);
    }
    return is_done;
}

static bool create_table(sqlite3 *sql, const LcTable *table, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    lc_sql_append(text, "CREATE TABLE \"%w\" (", table->name);
    for (size_t c = 0; c < table->n_columns; c++)
        lc_sql_append(text, "%s\"%w\"", c > 0 ? ", " : "", table->columns[c].name);
    return lc_sql_script(sql, g_string_append_c(text, ')')->str, error);
}

static int bind_cell(sqlite3_stmt *insert, int index, LcCell cell, LcCellType type)
{
    if (lc_cell_is_missing(cell, type))
        return sqlite3_bind_null(insert, index);
    if (type == LC_CELL_TEXT)
        return sqlite3_bind_text(insert, index, cell.text, -1, SQLITE_STATIC);
    if (type == LC_CELL_NUMBER)
        return sqlite3_bind_double(insert, index, cell.number);
    return sqlite3_bind_int64(insert, index, cell.integer);
}

static bool insert_rows(sqlite3 *sql, Job job, const LcTable *table, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    lc_sql_append(text, "INSERT INTO \"%w\" VALUES (?", table->name);
    for (size_t c = 1; c < table->n_columns; c++)
        g_string_append(text, ", ?");
    g_autoptr(sqlite3_stmt) insert =
        lc_sql_prepare(sql, g_string_append_c(text, ')')->str, NULL, error);
    if (!insert)
        return false;
    for (size_t r = 0; r < table->n_rows; r++) {
        const LcCell *row = lc_table_row(table, r);
        for (size_t c = 0; c < table->n_columns; c++)
            if (bind_cell(insert, (int)c + 1, row[c], table->columns[c].type) != SQLITE_OK)
                return lc_sql_fail(sql, error);
        if (sqlite3_step(insert) != SQLITE_DONE)
            return lc_sql_fail(sql, error);
        sqlite3_reset(insert);
        if (r % ROWS_BETWEEN_CHECKS == 0 && !check_quota(sql, job, error))
            return false;
    }
    return true;
}

static bool index_keys(sqlite3 *sql, const LcTable *table, GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (size_t c = 0; c < table->n_columns; c++) {
        const char *column = table->columns[c].name;
        if (table->columns[c].is_key)
            lc_sql_append(script, "CREATE INDEX \"%w by %w\" ON \"%w\" (\"%w\");", table->name,
                          column, table->name, column);
    }
    return lc_sql_script(sql, script->str, error);
}

/* Nothing reads the file before it is whole and synced, so it needs no journal. */
static bool write_file(const char *path, Job job, const GPtrArray *tables, GError **error)
{
    g_autofree char *opening = g_strdup_printf(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
        "PRAGMA application_id = %d; PRAGMA user_version = %d;"
        "CREATE TABLE _tables (name TEXT, n_rows INTEGER);"
        "CREATE TABLE _columns (table_name TEXT, name TEXT, type TEXT, is_key INTEGER)",
        LC_RESULT_APPLICATION_ID, LC_RESULT_VERSION);
    g_autoptr(sqlite3) sql = lc_sql_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (!sql || !lc_sql_script(sql, opening, error))
        return false;
    sqlite3_progress_handler(sql, STEPS_BETWEEN_CHECKS, is_stopped, (void *)job.stop);
    for (size_t t = 0; t < tables->len; t++) {
        const LcTable *table = tables->pdata[t];
        if (!describe_table(sql, table, error) || !create_table(sql, table, error) ||
            !insert_rows(sql, job, table, error) || !index_keys(sql, table, error))
            return false;
    }
    /* The statistics let a look-up by trait and gene choose the gene's index. */
    return lc_sql_script(sql, "ANALYZE; COMMIT", error);
}

bool lc_result_write(const LcStore *store, const char *id, const GPtrArray *tables,
                     const LcStop *stop, GError **error)
{
    /* Not the job's id, which its submission may still be using for inline inputs. */
    g_autofree char *temporary = lc_new_id();
    g_autofree char *path = lc_store_path(store, LC_AREA_TEMPORARY, temporary);
    if (write_file(path, (Job){store, id, stop}, tables, error) &&
        lc_store_publish(store, temporary, LC_AREA_RESULTS, id, error))
        return true;
    lc_store_remove(store, LC_AREA_TEMPORARY, temporary);
    g_prefix_error(error, "cannot store the result: ");
    return false;
}
