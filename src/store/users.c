#include "store/users.h"

#include "service/log.h"
#include "service/problem.h"

#include <sys/stat.h>

enum {
    TOKEN_BYTES = 32
};

static json_t *hash_argument(const char *token)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
    return json_pack("{s:s}", "sha256", hash);
}

static json_t *replace_admin_token(sqlite3 *sql, json_t *arguments, GError **error)
{
    if (!lc_sql_script(sql,
                       "INSERT OR IGNORE INTO users (name, is_admin) VALUES ('admin', true);"
                       "DELETE FROM tokens WHERE label = 'admin.token'"
                       " AND user = (SELECT id FROM users WHERE name = 'admin')",
                       error))
        return NULL;
    return lc_sql_rows(sql,
                       "INSERT INTO tokens (sha256, user, label)"
                       " SELECT :sha256, id, 'admin.token' FROM users WHERE name = 'admin'",
                       json_incref(arguments), error);
}

bool lc_users_ensure_admin(const LcStore *store, GError **error)
{
    g_autofree char *path = g_build_filename(store->path, "admin.token", NULL);
    g_autoptr(json_t) users =
        lc_database_read(store->database, "SELECT 1 FROM users LIMIT 1", NULL, error);
    if (!users)
        return false;
    if (json_array_size(users) > 0 && g_file_test(path, G_FILE_TEST_EXISTS))
        return true;

    /* The file comes last: after a crash in between, the next start begins again. */
    g_autofree char *token = lc_random_hex(TOKEN_BYTES);
    g_autofree char *line = g_strconcat(token, "\n", NULL);
    g_autoptr(json_t) rows =
        lc_database_transact(store->database, replace_admin_token, hash_argument(token), error);
    if (!rows || !g_file_set_contents_full(
                     path, line, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                     S_IRUSR | S_IWUSR, error))
        return false;
    lc_log("wrote the administrator's token to %s", path);
    return true;
}

bool lc_users_authenticate(const LcStore *store, const char *token, LcUser *user, GError **error)
{
    g_autoptr(json_t) rows = lc_database_read(
        store->database,
        "SELECT id, is_admin FROM tokens JOIN users ON users.id = user WHERE sha256 = :sha256",
        hash_argument(token), error);
    if (!rows)
        return false;
    const json_t *row = json_array_get(rows, 0);
    if (!row)
        return lc_refuse(error, LC_UNAUTHORIZED, "the token is not valid on this server");
    *user = (LcUser){lc_integer_at(row, "id"), lc_integer_at(row, "is_admin") != 0};
    return true;
}

json_t *lc_users_arguments(const LcUser *user, const json_t *others)
{
    json_t *arguments = json_deep_copy(others);
    json_object_set_new(arguments, "user", json_integer(user->id));
    return arguments;
}
