/* Who may see and change a dataset or a job.
 *
 * Its owner may do all. Those it is shared with may see and use it. An administrator may list it
 * without what was read from its files, and may share, cancel or delete it, but cannot see its
 * content unless it is shared. To anyone else it does not exist. */
#pragma once

#include "server/store/users.h"

/* Whether a row of `table` is the user's own or shared with them. */
#define LC_SQL_IS_OPEN(table, user)                                                                \
    "(" table ".owner = " user " OR " table ".sharing = 'everyone' OR (" table                     \
    ".sharing = 'groups' AND EXISTS (SELECT 1 FROM json_each(" table ".shared_with)"               \
    " JOIN memberships ON group_name = value WHERE member = " user ")))"

/* Others see a dataset only once it is ready, since the error of an import quotes the file. */
#define LC_SQL_MAY_USE_DATASET(user)                                                               \
    "(" LC_SQL_IS_OPEN("datasets", user) " AND (datasets.owner = " user                            \
                                         " OR datasets.status = 'ready'))"

/* Selects `sharing`, and those of the `groups` that :user may know of. */
#define LC_SQL_SHARING                                                                             \
    "sharing, (SELECT json_group_array(value) FROM json_each(shared_with)"                         \
    " WHERE owner = :user OR :is_admin"                                                            \
    " OR value IN (SELECT group_name FROM memberships WHERE member = :user)) AS \"groups:json\""

/* The arguments for a statement that acts for `user`: a copy of the object `others` (which may be
 * NULL), with :user and :is_admin added. */
json_t *lc_sharing_arguments(const LcUser *user, const json_t *others);

/* The same, with :id too. */
json_t *lc_change_arguments(const LcUser *user, const char *id, const json_t *changes);

typedef enum {
    LC_SHARED_DATASET,
    LC_SHARED_JOB,
} LcSharedType;

/* Takes over `record`, which may be NULL, and returns it if `user` owns it or is an administrator.
 * Else fails with LC_FORBIDDEN. */
json_t *lc_sharing_if_may_change(const LcUser *user, json_t *record, GError **error);

/* Fails with LC_FORBIDDEN unless `user` is an administrator. */
bool lc_sharing_check_may_list_all(const LcUser *user, GError **error) LC_MUST_CHECK;

/* For a transaction that may take access away. */

/* `choice` is from lc_change_arguments(), with the checked `{sharing,
 * groups}`. Without `sharing`, nothing changes. */
bool lc_sharing_set(sqlite3 *sql, LcSharedType type, json_t *choice, GError **error) LC_MUST_CHECK;

/* Fails the unfinished jobs that need a dataset which their owner may no longer use, and returns
 * `[{id}]` of them, for the queue to drop. */
json_t *lc_sharing_enforce(sqlite3 *sql, GError **error);

/* Ends all sharing with groups that have no member, so that a later one of the same name inherits
 * nothing. */
bool lc_sharing_forget_empty_groups(sqlite3 *sql, GError **error) LC_MUST_CHECK;
