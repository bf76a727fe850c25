/* Users and their tokens. The database holds only a token's hash. */
#pragma once

#include "store/store.h"

typedef struct {
    json_int_t id;
    bool is_admin;
} LcUser;

/* Selects the name of a dataset's or job's owner. */
#define LC_SQL_OWNER "(SELECT name FROM users WHERE users.id = owner) AS owner"

/* Where the state folder has no admin.token, writes a new one, which replaces the one before. */
bool lc_users_ensure_admin(const LcStore *store, GError **error) LC_MUST_CHECK;

/* Fails with LC_UNAUTHORIZED for a token that nobody has. */
bool lc_users_authenticate(const LcStore *store, const char *token, LcUser *user,
                           GError **error) LC_MUST_CHECK;

/* Arguments for a statement: a copy of the object `others`, and :user. */
json_t *lc_users_arguments(const LcUser *user, const json_t *others);
