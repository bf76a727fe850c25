/* Data roots: folders of the server from which users may take files without an upload.
 *
 * The daemon's account can read more than any one user may, so a file is given out only if its real
 * path, with all links resolved, is under a root that is open to that user. */
#pragma once

#include "request/dataset.h"
#include "server/store/users.h"

/* In a list of groups, it stands for all users. */
#define LC_EVERY_GROUP "*"

typedef struct LcDataRoots LcDataRoots;

/* `settings` maps each folder to the list of the groups that may use it, beside administrators.
 * Fails with LC_ERROR_USAGE for a folder that cannot be a root. */
LcDataRoots *lc_data_roots_new(json_t *settings, GError **error);
void lc_data_roots_free(LcDataRoots *roots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcDataRoots, lc_data_roots_free)

/* In what follows, `user` is a record from lc_users_find(). */

/* The paths of the roots that are open to `user`. */
json_t *lc_data_roots_list(const LcDataRoots *roots, const json_t *user);

typedef struct {
    char *path; /* as the user would spell it */
    int descriptor;
} LcRootFile;

/* Opens the regular files that `user` means by the list of texts `paths`, and returns an array of
 * LcRootFile that closes them. An error tells nothing of what is outside the user's roots. */
GArray *lc_data_roots_open(const LcDataRoots *roots, const json_t *user, LcKind kind,
                           const json_t *paths, GError **error);
