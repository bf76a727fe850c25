/* Copying files from a data root into the store. That way a dataset keeps the very bytes that were
 * hashed and checked, whatever becomes of the originals. */
#pragma once

#include "server/store/data_roots.h"
#include "server/store/staging.h"

typedef struct LcRootCopy LcRootCopy;

/* Takes over `files`, which is from lc_data_roots_open(). */
LcRootCopy *lc_root_copy_new(const LcStore *store, GArray *files, GError **error);

/* Removes the copies unless they were published. */
void lc_root_copy_free(LcRootCopy *root_copy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRootCopy, lc_root_copy_free)

/* The bytes of all files; no more are copied. */
uint64_t lc_root_copy_size(const LcRootCopy *root_copy);

/* The list of the files' paths. */
json_t *lc_root_copy_paths(const LcRootCopy *root_copy);

/* Copies for a fraction of a second. Fails with LC_CONFLICT if a file has changed since
 * lc_root_copy_new(). */
bool lc_root_copy_step(LcRootCopy *root_copy, GError **error) LC_MUST_CHECK;

/* The copies, which `root_copy` still owns; NULL until they are whole. */
LcStaging *lc_root_copy_files(const LcRootCopy *root_copy);
