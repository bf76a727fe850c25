/* The SHA-256 of a job's files, for its provenance. */
#pragma once

#include "request/dataset.h"

#include <nettle/sha2.h>

/* Ends a checksum, and gives it in hex. Free it with g_free(). */
char *lc_checksum_finish(struct sha256_ctx *state);

/* That of the file at `path`, likewise. */
char *lc_checksum_of_path(const char *path, GError **error);

/* The files of `datasets` that have no checksum, as an array of LcFile. A pipe can be read only
 * once, so it is left out. */
GPtrArray *lc_files_to_checksum(const GPtrArray *datasets);

/* The phase that fills in their checksums. */
LcPhase lc_checksum_phase(GPtrArray *files);
