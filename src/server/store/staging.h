/* Files on their way into the store: hashed as they are written, and removed unless published. */
#pragma once

#include "server/store/store.h"

typedef struct LcStaging LcStaging;

/* Touches no disk yet. */
LcStaging *lc_staging_new(const LcStore *store);
void lc_staging_free(LcStaging *staging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcStaging, lc_staging_free)

/* A new id: of the temporary folder, and then of the dataset or job that the files belong to. */
const char *lc_staging_id(const LcStaging *staging);

/* Ends the file before, and begins one that is called `stored_name` on disk. `name` is the user's,
 * in UTF-8, and is never part of a path. */
bool lc_staging_begin_file(LcStaging *staging, const char *stored_name, const char *name,
                           GError **error) LC_MUST_CHECK;
bool lc_staging_write(LcStaging *staging, const char *bytes, size_t size,
                      GError **error) LC_MUST_CHECK;

/* `[{name, size, sha256}]`, whole once the files are published. It stays the staging's. */
json_t *lc_staging_files(const LcStaging *staging);

/* Makes the files durable in `area`. Does nothing if there are none. */
bool lc_staging_publish(LcStaging *staging, LcArea area, GError **error) LC_MUST_CHECK;
