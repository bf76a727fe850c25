/* Copying files from a data root into the store. A dataset so keeps the very bytes that were hashed
 * and checked, whatever becomes of the originals. */
#pragma once

#include "server/store/data_roots.h"
#include "server/store/staging.h"

typedef struct LcIntake LcIntake;

/* Takes over `files`, which is from lc_data_roots_open(). */
LcIntake *lc_intake_new(const LcStore *store, GArray *files, GError **error);

/* Removes the copies unless they were published. */
void lc_intake_free(LcIntake *intake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcIntake, lc_intake_free)

/* The bytes of all files; no more are copied. */
uint64_t lc_intake_size(const LcIntake *intake);

/* The list of the files' paths. */
json_t *lc_intake_paths(const LcIntake *intake);

/* Copies for a fraction of a second. Fails with LC_CONFLICT if a file has changed since the intake
 * began. */
bool lc_intake_step(LcIntake *intake, GError **error) LC_MUST_CHECK;

/* The copies, which stay the intake's; NULL until they are whole. */
LcStaging *lc_intake_files(const LcIntake *intake);
