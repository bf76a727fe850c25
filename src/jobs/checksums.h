/* The SHA-256 of a job's files, for its provenance. */
#pragma once

#include "jobs/dataset.h"

/* The files of `datasets` that have no checksum, as an array of LcFile. A pipe can be read only
 * once, so it is left out. */
GPtrArray *lc_files_to_checksum(const GPtrArray *datasets);

/* The phase that fills in their checksums. */
LcPhase lc_checksum_phase(GPtrArray *files);
