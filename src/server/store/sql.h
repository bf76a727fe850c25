/* SQLite with GError, and with JSON for arguments and rows.
 *
 * `arguments` is an object, which each function takes over. It fills the statement's `:name`
 * parameters: with NULL where it has no such member, and with JSON text for an array or object. */
#pragma once

#include "base/json.h"
#include "locinet/error.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

#define LC_SQL_NOW "strftime('%Y-%m-%dT%H:%M:%fZ')"

/* Selects a column of JSON text so that lc_sql_rows() gives it parsed. */
#define LC_SQL_JSON(column) column " AS \"" column ":json\""

/* Selects a column of 0 or 1 as false or true. */
#define LC_SQL_FLAG(column, name) "iif(" column ", 'true', 'false') AS \"" name ":json\""

/* `time` in the form of LC_SQL_NOW, in which the order of texts is that of times. */
char *lc_sql_time(GDateTime *time);

/* `{total, KEY: rows}`. Takes over `rows`, and gives NULL for NULL. */
json_t *lc_sql_whole_list(const char *key, json_t *rows);

/* A connection for one thread at a time. `flags` are those of sqlite3_open_v2(). It has two
 * functions for names: label() is lc_label_normalize(), and folded() ignores case in any script. */
sqlite3 *lc_sql_open(const char *path, int flags, GError **error);

/* Fills `error` from the connection's last failure, and returns false. */
bool lc_sql_fail(sqlite3 *sql, GError **error);

/* Appends in the manner of sqlite3_mprintf(), whose "%w" escapes an identifier. */
void lc_sql_append(GString *text, const char *format, ...);

/* Runs any number of statements that have no parameters. */
bool lc_sql_script(sqlite3 *sql, const char *script, GError **error) LC_MUST_CHECK;

sqlite3_stmt *lc_sql_prepare(sqlite3 *sql, const char *text, json_t *arguments, GError **error);

/* Runs a statement, and returns its rows as an array of objects. */
json_t *lc_sql_rows(sqlite3 *sql, const char *text, json_t *arguments, GError **error);

/* Runs a statement for its effect. */
bool lc_sql_run(sqlite3 *sql, const char *text, json_t *arguments, GError **error) LC_MUST_CHECK;

/* Runs a statement that gives one integer. */
bool lc_sql_integer(sqlite3 *sql, const char *text, json_t *arguments, int64_t *value,
                    GError **error) LC_MUST_CHECK;
