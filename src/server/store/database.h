/* The daemon's database. Any thread may read it, and is never held up by a write. One thread and
 * one connection make every write and checkpoint, which also keeps clear of a bug in SQLite before
 * 3.51.3 that needs two. Arguments and rows are those of store/sql.h. */
#pragma once

#include "server/store/sql.h"

typedef struct LcDatabase LcDatabase;

/* Creates or migrates the file, and refuses one that a newer version wrote. */
LcDatabase *lc_database_open(const char *path, GError **error);
void lc_database_close(LcDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcDatabase, lc_database_close)

/* Gives the number of migrations that a database has had, and refuses a newer version's. */
bool lc_database_format(sqlite3 *sql, int *format, GError **error) LC_MUST_CHECK;

json_t *lc_database_read(LcDatabase *database, const char *text, json_t *arguments, GError **error);

/* `{total, KEY: rows}` for `SELECT columns FROM table WHERE condition`, newest first, cut to the
 * arguments `limit` and `offset`. */
json_t *lc_database_page(LcDatabase *database, const char *key, const char *columns,
                         const char *table, const char *condition, json_t *arguments,
                         GError **error);

/* Runs on the writing thread, and returns rows, or NULL to undo all that it did. `arguments` stays
 * the caller's. */
typedef json_t *(*LcTransaction)(sqlite3 *sql, json_t *arguments, GError **error);

/* Both return the rows once the change is on disk, so an HTTP thread must not call them. */
json_t *lc_database_transact(LcDatabase *database, LcTransaction transaction, json_t *arguments,
                             GError **error);
json_t *lc_database_write(LcDatabase *database, const char *text, json_t *arguments,
                          GError **error);

/* Whether a change that has failed might yet take effect after a crash. That is so only while the
 * disk goes on failing. */
bool lc_database_is_in_doubt(const LcDatabase *database);
