/* Users, their groups and their quotas. A record is the JSON object that the API shows. */
#pragma once

#include "server/service/limits.h"
#include "server/store/store.h"

/* The user whose token is in the state folder, and who stays an administrator. */
#define LC_FIRST_USER "admin"

typedef struct {
    json_int_t id; /* 0 for nobody */
    bool is_admin;
    char name[LC_MAX_NAME_LENGTH + 1];
    char token_id[LC_MAX_NAME_LENGTH + 1]; /* of the token that they have shown */
} LcUser;

/* Selects the name of a dataset's or job's owner. */
#define LC_SQL_OWNER "(SELECT name FROM users WHERE users.id = owner) AS owner"

/* Whether its owner has the name :owner, if that is given. */
#define LC_SQL_OWNER_FILTER                                                                        \
    "(:owner IS NULL OR owner = (SELECT users.id FROM users WHERE users.name = :owner))"

#define LC_SQL_NAME_FILTER "(:name IS NULL OR name = label(:name))"

/* Whether :search, if it is given, is part of its name or its owner's, or starts its id. */
#define LC_SQL_SEARCH_FILTER                                                                       \
    "(:search IS NULL OR instr(folded(name), folded(:search))"                                     \
    " OR instr(id, lower(:search)) = 1"                                                            \
    " OR owner IN (SELECT users.id FROM users WHERE instr(lower(users.name), lower(:search))))"

/* Adds a user together with `token`, which is from lc_token_new(). `fields` is `{name, admin,
 * groups, disk_mb, queued_jobs}`. Fails with LC_CONFLICT if the name is taken in any letter case.
 */
bool lc_users_add(const LcStore *store, const json_t *fields, json_t *token,
                  GError **error) LC_MUST_CHECK;

/* Fails with LC_NOT_FOUND. */
json_t *lc_users_find(const LcStore *store, const char *name, GError **error);

/* `{total, users}`, by name. */
json_t *lc_users_list(const LcStore *store, GError **error);

/* `{total, groups: [{name, members}]}`, by name. */
json_t *lc_groups_list(const LcStore *store, GError **error);

/* Fails with LC_FORBIDDEN unless `user` is in `group`. */
bool lc_users_check_member(const LcStore *store, const LcUser *user, const char *group,
                           GError **error) LC_MUST_CHECK;

/* Sets those of `{admin, disabled, groups, disk_mb, queued_jobs}` that `changes` has. Returns
 * `[{id}]` of the jobs that this has failed, as lc_sharing_enforce() does. */
json_t *lc_users_change(const LcStore *store, const char *name, const json_t *changes,
                        GError **error);

/* Fails with LC_CONFLICT while the user owns a dataset or a job. */
bool lc_users_delete(const LcStore *store, const char *name, GError **error) LC_MUST_CHECK;
