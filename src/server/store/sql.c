#include "server/store/sql.h"

#include "server/service/labels.h"
#include "server/service/limits.h"

#include <errno.h>
#include <string.h>

#define JSON_SUFFIX ":json"

enum {
    BUSY_MILLISECONDS = 5000
};

char *lc_sql_time(GDateTime *time)
{
    g_autoptr(GDateTime) utc = g_date_time_to_utc(time);
    g_autofree char *seconds = g_date_time_format(utc, "%FT%T");
    return g_strdup_printf("%s.%03dZ", seconds,
                           g_date_time_get_microsecond(utc) / (int)G_TIME_SPAN_MILLISECOND);
}

json_t *lc_sql_whole_list(const char *key, json_t *rows)
{
    return rows ? json_pack("{s:I, s:o}", "total", (json_int_t)json_array_size(rows), key, rows)
                : NULL;
}

bool lc_sql_fail(sqlite3 *sql, GError **error)
{
    int cause = errno; /* sqlite3_system_errno() is not set where a commit fails */
    int code = sqlite3_errcode(sql);
    if (code != SQLITE_IOERR)
        cause = code == SQLITE_CANTOPEN ? sqlite3_system_errno(sql) : 0;
    bool is_full = code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT;
    if (is_full)
        return lc_fail(error, LC_ERROR_NO_SPACE, "the server's disk is full");
    return lc_fail(error, LC_ERROR_SYSTEM, "database error: %s", sqlite3_errmsg(sql));
}

static char *fold(const char *text)
{
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
}

typedef struct {
    const char *name;
    char *(*convert)(const char *text);
} TextFunction;

static void call_text_function(sqlite3_context *context, int n_values G_GNUC_UNUSED,
                               sqlite3_value **values)
{
    const TextFunction *function = sqlite3_user_data(context);
    const char *text = (const char *)sqlite3_value_text(values[0]);
    if (text && strlen(text) <= LC_MAX_LABEL_BYTES && g_utf8_validate(text, -1, NULL))
        sqlite3_result_text(context, function->convert(text), -1, g_free);
}

static bool add_functions(sqlite3 *sql)
{
    static const TextFunction functions[] = {{"label", lc_label_normalize}, {"folded", fold}};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (sqlite3_create_function(sql, functions[i].name, 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                    (void *)&functions[i], call_text_function, NULL,
                                    NULL) != SQLITE_OK)
            return false;
    return true;
}

sqlite3 *lc_sql_open(const char *path, int flags, GError **error)
{
    g_autoptr(sqlite3) sql = NULL;
    if (sqlite3_open_v2(path, &sql, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK ||
        !add_functions(sql)) {
        lc_sql_fail(sql, error);
        return NULL;
    }
    sqlite3_busy_timeout(sql, BUSY_MILLISECONDS);
    return g_steal_pointer(&sql);
}

void lc_sql_append(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *piece = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!piece)
        g_error("out of memory");
    g_string_append(text, piece);
    sqlite3_free(piece);
}

bool lc_sql_script(sqlite3 *sql, const char *script, GError **error)
{
    return sqlite3_exec(sql, script, NULL, NULL, NULL) == SQLITE_OK || lc_sql_fail(sql, error);
}

static int bind(sqlite3_stmt *statement, int index, const json_t *value)
{
    if (!value || json_is_null(value))
        return sqlite3_bind_null(statement, index);
    if (json_is_boolean(value))
        return sqlite3_bind_int(statement, index, json_is_true(value));
    if (json_is_integer(value))
        return sqlite3_bind_int64(statement, index, json_integer_value(value));
    if (json_is_real(value))
        return sqlite3_bind_double(statement, index, json_real_value(value));
    char *text =
        json_is_string(value) ? strdup(json_string_value(value)) : json_dumps(value, JSON_COMPACT);
    return text ? sqlite3_bind_text(statement, index, text, -1, free) : SQLITE_NOMEM;
}

sqlite3_stmt *lc_sql_prepare(sqlite3 *sql, const char *text, json_t *arguments, GError **error)
{
    g_autoptr(json_t) values = arguments;
    g_autoptr(sqlite3_stmt) statement = NULL;
    int status = sqlite3_prepare_v2(sql, text, -1, &statement, NULL);
    for (int i = 1; status == SQLITE_OK && i <= sqlite3_bind_parameter_count(statement); i++) {
        const char *name = sqlite3_bind_parameter_name(statement, i);
        if (name)
            status = bind(statement, i, json_object_get(values, name + 1));
    }
    if (status != SQLITE_OK) {
        lc_sql_fail(sql, error);
        return NULL;
    }
    return g_steal_pointer(&statement);
}

static json_t *column_value(sqlite3_stmt *statement, int column, bool is_json)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return json_real(sqlite3_column_double(statement, column));
    case SQLITE_TEXT: {
        const char *text = (const char *)sqlite3_column_text(statement, column);
        return is_json ? json_loads(text, JSON_DECODE_ANY, NULL) : json_string(text);
    }
    default:
        return json_null();
    }
}

static bool append_row(json_t *rows, sqlite3_stmt *statement, GError **error)
{
    json_t *row = json_object();
    json_array_append_new(rows, row);
    for (int c = 0; c < sqlite3_column_count(statement); c++) {
        const char *name = sqlite3_column_name(statement, c);
        bool is_json = g_str_has_suffix(name, JSON_SUFFIX);
        size_t length = strlen(name) - (is_json ? strlen(JSON_SUFFIX) : 0);
        if (json_object_setn_new(row, name, length, column_value(statement, c, is_json)) != 0)
            return lc_fail(error, LC_ERROR_SYSTEM, "database error: a damaged value in %s", name);
    }
    return true;
}

json_t *lc_sql_rows(sqlite3 *sql, const char *text, json_t *arguments, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = lc_sql_prepare(sql, text, arguments, error);
    if (!statement)
        return NULL;
    g_autoptr(json_t) rows = json_array();
    int status = sqlite3_step(statement);
    for (; status == SQLITE_ROW; status = sqlite3_step(statement))
        if (!append_row(rows, statement, error))
            return NULL;
    if (status != SQLITE_DONE) {
        lc_sql_fail(sql, error);
        return NULL;
    }
    return g_steal_pointer(&rows);
}

bool lc_sql_run(sqlite3 *sql, const char *text, json_t *arguments, GError **error)
{
    g_autoptr(json_t) rows = lc_sql_rows(sql, text, arguments, error);
    return rows != NULL;
}

bool lc_sql_integer(sqlite3 *sql, const char *text, json_t *arguments, int64_t *value,
                    GError **error)
{
    g_autoptr(sqlite3_stmt) statement = lc_sql_prepare(sql, text, arguments, error);
    if (!statement)
        return false;
    if (sqlite3_step(statement) != SQLITE_ROW)
        return lc_sql_fail(sql, error);
    *value = sqlite3_column_int64(statement, 0);
    return true;
}
