/* A job split into parts, which separate processes compute and one process merges.
 *
 * Each part computes its share of the units of every divisible phase, and runs the needed phases
 * (see LcPhaseRole) in full. A part is stored as a unit log. Its header has the job's identity
 * under `job`, the numbers `part` and `parts`, and the job spec under `order`. The first part also
 * stores the outputs of the needed phases.
 *
 * A job with waves takes turns between its parts and their merge, in *stages*. No part sees enough
 * to decide, so the first stage computes only what depends on no decision. The merge keeps the
 * outputs of the deciding and concluding phases in a file of *decisions*, and ends in a handover
 * (job.h) at a wave that the parts lack. The next stage follows the decisions and adds that wave,
 * with any number of parts. A part that is alone in its stage can also decide, and go on. */
#pragma once

#include "engine/unit_store.h"

enum {
    LC_MAX_PARTS = 1000 /* what Slurm's arrays and the limit on open files allow by default */
};

/* Part `number` of `count`, counted from 1. */
typedef struct {
    size_t number, count;
} LcPart;

/* A unit store that writes `part` to `path`, resuming from what the same part has left there.
 * `spec` is from lc_job_spec(). It is not for a job with waves. */
LcUnitStore *lc_part_writer_new(const char *path, LcPart part, const json_t *spec);

/* A unit store that supplies the units of the parts at `paths`, which end with NULL. Sets `*spec`
 * to their job spec, unless `spec` is NULL. Fails with LC_ERROR_INPUT, naming them, for parts that
 * are missing, repeated, cut short or of another job. The store refuses any job but the parts' own.
 */
LcUnitStore *lc_parts_reader_new(char **paths, json_t **spec, const LcStop *stop, GError **error);

typedef struct {
    const char *folder; /* of `decisions` and `part-I`, to which part I of each stage adds */
    size_t first_phase; /* that of the awaited wave (job.h), or 0 in the first stage */
} LcStage;

/* The same two for a stage. The writer refuses a job whose identity differs from `expected`, unless
 * that is NULL. A lone part of a later stage takes on further waves, up to `seconds` in all. */
LcUnitStore *lc_stage_writer_new(LcStage stage, LcPart part, const json_t *spec,
                                 const json_t *expected, double seconds);
LcUnitStore *lc_stage_reader_new(LcStage stage);

/* Whether part `number` has all that `stage` asks of it. */
bool lc_part_is_whole(LcStage stage, size_t number, const LcStop *stop);
