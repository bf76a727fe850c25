/* The references that administrators have published to all users. A record is as
 * request/reference.h says, and each of its inputs has the id of a `dataset`. */
#pragma once

#include "server/store/users.h"

/* Makes a record of `reference`, and stores it in place of any of its name. Fails with
 * LC_ERROR_USAGE unless each dataset is ready, shared with everyone, and of the right kind and
 * genome build. */
bool lc_references_put(const LcStore *store, const LcUser *user, json_t *reference,
                       GError **error) LC_MUST_CHECK;

/* `{total, references}`, by name. */
json_t *lc_references_list(const LcStore *store, GError **error);

/* In any letter case. Fails with LC_ERROR_USAGE, listing those that there are. */
json_t *lc_references_find(const LcStore *store, const char *name, GError **error);

/* Its datasets stay. Fails with LC_NOT_FOUND. */
bool lc_references_delete(const LcStore *store, const char *name, GError **error) LC_MUST_CHECK;
