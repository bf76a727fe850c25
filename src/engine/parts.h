/* A job split into parts, which separate processes compute and one process merges.
 *
 * Each part computes its share of the units of every divisible phase, and runs the needed phases
 * (see LcPhaseRole) in full. A part is stored as a unit log. Its header has the job's identity
 * under `job`, the numbers `part` and `parts`, and the job spec under `order`. The first part also
 * stores the outputs of the needed phases.
 *
 * A job with waves takes turns between its parts and their merge, in *stages*. No part sees enough
 * to decide, so at first the parts compute only what depends on no decision. A merge that comes to
 * a wave which they lack writes the outputs of the deciding phases so far to a file of *decisions*,
 * and ends in a handover (job.h). The parts, run again, follow the decisions and add that wave. */
#pragma once

#include "engine/unit_store.h"

enum {
    LC_MAX_PARTS = 1000 /* what Slurm's arrays and the limit on open files allow by default */
};

/* Part `number` of `count`, counted from 1. */
typedef struct {
    size_t number, count;
} LcPart;

typedef struct {
    const char *decisions;  /* the file's path; it is absent in the first stage */
    const char *first_part; /* where later stages find the outputs of the needed phases */
} LcStageFiles;

/* A unit store that writes `part` to `path`, resuming from what the same part has left there.
 * `spec` is from lc_job_spec(). Unless `expected` is NULL, the store refuses a job whose identity
 * differs from it. `stages` may be NULL for a job without waves. */
LcUnitStore *lc_part_writer_new(const char *path, LcPart part, const json_t *spec,
                                const json_t *expected, const LcStageFiles *stages);

/* Whether the part at `path` has all that the present stage asks of it. */
bool lc_part_is_whole(const char *path, const char *decisions, const LcStop *stop);

/* A unit store that supplies the units of the parts at `paths`, which end with NULL. `decisions`
 * may be NULL for a job without waves. Sets `*spec` to their job spec, unless `spec` is NULL. Fails
 * with LC_ERROR_INPUT, naming them, for parts that are missing, repeated, cut short or of another
 * job. The store refuses any job but the parts' own. */
LcUnitStore *lc_parts_reader_new(char **paths, const char *decisions, json_t **spec,
                                 const LcStop *stop, GError **error);
