/* Tokens. The database holds only a token's hash, and an id by which it can be revoked. */
#pragma once

#include "server/store/users.h"

/* A new token for the user of that name, which is not stored yet: `{token, user, label,
 * expires_at}`. `expires_at` is NULL, or in the form of lc_sql_time(). */
json_t *lc_token_new(const char *user, const char *label, const char *expires_at);

/* Both store such a token, and return its record `[{id, label, created_at, expires_at}]`; `[]` if
 * there is no such user. The first is an LcTransaction. */
json_t *lc_tokens_insert(sqlite3 *sql, json_t *token, GError **error);
json_t *lc_tokens_add(const LcStore *store, json_t *token, GError **error);

/* `{total, tokens}`, newest first. */
json_t *lc_tokens_list(const LcStore *store, const char *user, GError **error);

/* With a NULL `id`, revokes all of the user's. Else fails with LC_NOT_FOUND unless it is theirs. */
bool lc_tokens_revoke(const LcStore *store, const char *user, const char *id,
                      GError **error) LC_MUST_CHECK;

/* Where the state folder has no admin.token, writes a new one, which replaces the one before. */
bool lc_users_ensure_admin(const LcStore *store, GError **error) LC_MUST_CHECK;

/* Fails with LC_UNAUTHORIZED. If that is because the token has expired or its user is disabled, it
 * still sets the `name` and `token_id` of `user`, but nothing else. */
bool lc_users_authenticate(const LcStore *store, const char *token, LcUser *user,
                           GError **error) LC_MUST_CHECK;
