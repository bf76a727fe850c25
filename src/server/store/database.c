#include "server/store/database.h"

#include "base/threads.h"
#include "server/service/executor.h"
#include "server/store/migrations.h"

#include <stdatomic.h>

struct LcDatabase {
    char *path;
    sqlite3 *writer;
    LcExecutor *writing_thread;
    atomic_bool is_in_doubt;
    pthread_mutex_t mutex;
    GQueue idle_readers; /* of sqlite3; there are as many as threads have read at once */
};

bool lc_database_format(sqlite3 *sql, int *format, GError **error)
{
    int64_t version = 0;
    if (!lc_sql_integer(sql, "PRAGMA user_version", NULL, &version, error))
        return false;
    if (version < 0 || version > lc_n_migrations)
        return lc_fail(error, LC_ERROR_USAGE,
                       "a newer locinet wrote the database: it has format %" G_GINT64_FORMAT
                       ", and this version reads formats up to %d",
                       version, lc_n_migrations);
    *format = (int)version;
    return true;
}

static bool migrate(sqlite3 *sql, GError **error)
{
    int format = 0;
    if (!lc_database_format(sql, &format, error))
        return false;
    for (int done = format; done < lc_n_migrations; done++) {
        g_autofree char *script =
            g_strdup_printf("BEGIN IMMEDIATE;\n%s\nPRAGMA user_version = %d; COMMIT",
                            lc_migrations[done], done + 1);
        if (!lc_sql_script(sql, script, error))
            return false;
    }
    return true;
}

LcDatabase *lc_database_open(const char *path, GError **error)
{
    g_autoptr(LcDatabase) database = g_new0(LcDatabase, 1);
    pthread_mutex_init(&database->mutex, NULL);
    database->path = g_strdup(path);
    database->writer = lc_sql_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (!database->writer || !migrate(database->writer, error) ||
        !lc_sql_script(database->writer,
                       "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                       "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                       "PRAGMA journal_size_limit = 16000000", /* it grows during a backup */
                       error))
        return NULL;
    database->writing_thread = lc_executor_new("database", 1, error);
    return database->writing_thread ? g_steal_pointer(&database) : NULL;
}

void lc_database_close(LcDatabase *database)
{
    if (!database)
        return;
    lc_executor_free(database->writing_thread);
    while (!g_queue_is_empty(&database->idle_readers))
        sqlite3_close(g_queue_pop_head(&database->idle_readers));
    sqlite3_close(database->writer);
    pthread_mutex_destroy(&database->mutex);
    g_free(database->path);
    g_free(database);
}

static sqlite3 *borrow_reader(LcDatabase *database, GError **error)
{
    LC_LOCKED(&database->mutex);
    sqlite3 *reader = g_queue_pop_head(&database->idle_readers);
    return reader ? reader : lc_sql_open(database->path, SQLITE_OPEN_READONLY, error);
}

json_t *lc_database_read(LcDatabase *database, const char *text, json_t *arguments, GError **error)
{
    sqlite3 *reader = borrow_reader(database, error);
    if (!reader) {
        json_decref(arguments);
        return NULL;
    }
    json_t *rows = lc_sql_rows(reader, text, arguments, error);
    LC_LOCKED(&database->mutex);
    g_queue_push_head(&database->idle_readers, reader);
    return rows;
}

json_t *lc_database_page(LcDatabase *database, const char *key, const char *columns,
                         const char *table, const char *condition, json_t *arguments,
                         GError **error)
{
    g_autoptr(json_t) shared = arguments;
    g_autofree char *count =
        g_strdup_printf("SELECT count(*) AS total FROM %s WHERE %s", table, condition);
    /* The inner SELECT picks the page first. Otherwise SQLite would compute the columns of all rows
     * in order to sort them. */
    g_autofree char *select =
        g_strdup_printf("SELECT %s FROM %s WHERE serial IN (SELECT serial FROM %s WHERE %s"
                        " ORDER BY serial DESC LIMIT :limit OFFSET :offset) ORDER BY serial DESC",
                        columns, table, table, condition);
    g_autoptr(json_t) totals = lc_database_read(database, count, json_incref(shared), error);
    json_t *rows = totals ? lc_database_read(database, select, json_incref(shared), error) : NULL;
    if (!rows)
        return NULL;
    json_t *page = json_incref(json_array_get(totals, 0));
    json_object_set_new(page, key, rows);
    return page;
}

typedef struct {
    LcDatabase *database;
    LcTransaction transaction; /* NULL to run `text` */
    const char *text;
    json_t *arguments;
    json_t *rows;
    GError **error;
} Change;

/* A commit that fails after its last write, as when the sync fails, is still complete in the
 * write-ahead log, and recovery after a crash would replay it. A write that changes nothing
 * overwrites it there. */
static void overwrite_failed_commit(LcDatabase *database)
{
    if (!database->is_in_doubt)
        return;
    g_autofree char *script = g_strdup_printf("PRAGMA user_version = %d", lc_n_migrations);
    database->is_in_doubt = !lc_sql_script(database->writer, script, NULL);
}

static bool commit(LcDatabase *database, GError **error)
{
    if (lc_sql_script(database->writer, "COMMIT", error))
        return true;
    if (sqlite3_errcode(database->writer) == SQLITE_IOERR &&
        sqlite3_extended_errcode(database->writer) != SQLITE_IOERR_WRITE)
        database->is_in_doubt = true;
    return false;
}

static void make_change(void *data)
{
    Change *change = data;
    sqlite3 *sql = change->database->writer;
    if (!lc_sql_script(sql, "BEGIN IMMEDIATE", change->error))
        return;
    g_autoptr(json_t) rows =
        change->transaction
            ? change->transaction(sql, change->arguments, change->error)
            : lc_sql_rows(sql, change->text, json_incref(change->arguments), change->error);
    if (rows && commit(change->database, change->error))
        change->rows = g_steal_pointer(&rows);
    else /* This fails where SQLite has rolled back by itself. */
        sqlite3_exec(sql, "ROLLBACK", NULL, NULL, NULL);
    overwrite_failed_commit(change->database);
}

bool lc_database_is_in_doubt(const LcDatabase *database)
{
    return database->is_in_doubt;
}

static json_t *await_change(LcDatabase *database, Change change)
{
    change.database = database;
    lc_executor_run(database->writing_thread, make_change, &change);
    json_decref(change.arguments);
    return change.rows;
}

json_t *lc_database_transact(LcDatabase *database, LcTransaction transaction, json_t *arguments,
                             GError **error)
{
    return await_change(
        database, (Change){.transaction = transaction, .arguments = arguments, .error = error});
}

json_t *lc_database_write(LcDatabase *database, const char *text, json_t *arguments, GError **error)
{
    return await_change(database, (Change){.text = text, .arguments = arguments, .error = error});
}
