#include "server/store/tokens.h"

#include "server/service/log.h"
#include "server/service/problem.h"

#include <sys/stat.h>

#define COLUMNS "id, label, created_at, expires_at"
#define OF_USER "user = (SELECT id FROM users WHERE name = :user)"

enum {
    TOKEN_BYTES = 32
};

static char *hash_of(const char *token)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
}

json_t *lc_token_new(const char *user, const char *label, const char *expires_at)
{
    g_autofree char *token = lc_random_hex(TOKEN_BYTES);
    return json_pack("{s:s, s:s, s:s, s:s?}", "token", token, "user", user, "label", label,
                     "expires_at", expires_at);
}

json_t *lc_tokens_insert(sqlite3 *sql, json_t *token, GError **error)
{
    g_autofree char *id = lc_new_id();
    g_autofree char *hash = hash_of(lc_text_at(token, "token"));
    json_t *arguments = json_pack("{s:s, s:s}", "id", id, "sha256", hash);
    json_object_update(arguments, token);
    return lc_sql_rows(sql,
                       "INSERT INTO tokens (id, sha256, user, label, expires_at)"
                       " SELECT :id, :sha256, id, :label, :expires_at FROM users WHERE name = :user"
                       " RETURNING " COLUMNS,
                       arguments, error);
}

json_t *lc_tokens_add(const LcStore *store, json_t *token, GError **error)
{
    return lc_database_transact(store->database, lc_tokens_insert, json_incref(token), error);
}

json_t *lc_tokens_list(const LcStore *store, const char *user, GError **error)
{
    return lc_sql_whole_list("tokens",
                             lc_database_read(store->database,
                                              "SELECT " COLUMNS " FROM tokens WHERE " OF_USER
                                              " ORDER BY rowid DESC",
                                              json_pack("{s:s}", "user", user), error));
}

static json_t *delete_tokens(sqlite3 *sql, json_t *which, GError **error)
{
    return lc_sql_rows(
        sql, "DELETE FROM tokens WHERE " OF_USER " AND (:id IS NULL OR id = :id) RETURNING id",
        json_incref(which), error);
}

bool lc_tokens_revoke(const LcStore *store, const char *user, const char *id, GError **error)
{
    g_autoptr(json_t) rows = lc_store_transact_with_reserve(
        store, delete_tokens, json_pack("{s:s, s:s?}", "user", user, "id", id), error);
    if (rows && id && json_array_size(rows) == 0)
        return lc_refuse(error, LC_NOT_FOUND, "%s has no token with that id", user);
    return rows != NULL;
}

static json_t *replace_admin_token(sqlite3 *sql, json_t *token, GError **error)
{
    bool has_place =
        lc_sql_run(sql, "INSERT OR IGNORE INTO users (name, is_admin) VALUES (:user, true)",
                   json_incref(token), error) &&
        lc_sql_run(sql, "DELETE FROM tokens WHERE label = :label AND " OF_USER, json_incref(token),
                   error);
    return has_place ? lc_tokens_insert(sql, token, error) : NULL;
}

bool lc_users_ensure_admin(const LcStore *store, GError **error)
{
    g_autofree char *path = g_build_filename(store->path, LC_TOKEN_NAME, NULL);
    g_autoptr(json_t) users =
        lc_database_read(store->database, "SELECT 1 FROM users LIMIT 1", NULL, error);
    if (!users)
        return false;
    if (json_array_size(users) > 0 && g_file_test(path, G_FILE_TEST_EXISTS))
        return true;

    /* The file comes last: after a crash in between, the next start begins again. */
    json_t *token = lc_token_new(LC_FIRST_USER, LC_TOKEN_NAME, NULL);
    g_autofree char *line = g_strconcat(lc_text_at(token, "token"), "\n", NULL);
    g_autoptr(json_t) rows =
        lc_database_transact(store->database, replace_admin_token, token, error);
    if (!rows || !g_file_set_contents_full(
                     path, line, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                     S_IRUSR | S_IWUSR, error))
        return false;
    lc_log("wrote the administrator's token to %s", path);
    return true;
}

bool lc_users_authenticate(const LcStore *store, const char *token, LcUser *user, GError **error)
{
    g_autofree char *hash = hash_of(token);
    g_autoptr(json_t) rows =
        lc_database_read(store->database,
                         "SELECT user, name, is_admin, is_disabled, tokens.id, expires_at,"
                         " expires_at <= " LC_SQL_NOW " AS has_expired"
                         " FROM tokens JOIN users ON users.id = user WHERE sha256 = :sha256",
                         json_pack("{s:s}", "sha256", hash), error);
    if (!rows)
        return false;
    const json_t *row = json_array_get(rows, 0);
    if (!row)
        return lc_refuse(error, LC_UNAUTHORIZED, "the token is not valid on this server");
    g_strlcpy(user->name, lc_text_at(row, "name"), sizeof user->name);
    g_strlcpy(user->token_id, lc_text_at(row, "id"), sizeof user->token_id);
    if (lc_integer_at(row, "has_expired"))
        return lc_refuse(error, LC_UNAUTHORIZED,
                         "the token expired at %s; ask an administrator for a new one",
                         lc_text_at(row, "expires_at"));
    if (lc_integer_at(row, "is_disabled"))
        return lc_refuse(error, LC_UNAUTHORIZED, "an administrator has disabled the token's user");
    user->id = lc_integer_at(row, "user");
    user->is_admin = lc_integer_at(row, "is_admin") != 0;
    return true;
}
