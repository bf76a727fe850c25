/* A job in parts, which separate processes compute and one merges.
 *
 * Each part takes its share of the units of the divisible phases, and runs the phases that those
 * need in full. It is a unit log whose header is `{job, part, parts, order}`: the job's identity,
 * I, N, and how to make the job again. The first part also keeps the needed phases. */
#pragma once

#include "engine/unit_store.h"

enum {
    LC_MAX_PARTS = 1000 /* what Slurm's arrays and the limit on open files allow by default */
};

/* Part `number` of `count`, counted from 1. */
typedef struct {
    size_t number, count;
} LcPart;

/* Writes `part` to `path`, going on from what the same part has left there. `spec` is the job's.
 * Unless `expected` is NULL, it refuses a job with another identity. */
LcUnitStore *lc_part_writer_new(const char *path, LcPart part, const json_t *spec,
                                const json_t *expected);

/* Supplies the units of the parts at `paths`, which end with NULL, and gives the job's `spec`.
 * Fails with LC_ERROR_INPUT, naming them, for parts that are missing, repeated, cut short or of
 * another job. The keeper refuses a job that is not theirs. */
LcUnitStore *lc_parts_reader_new(char **paths, json_t **spec, const LcStop *stop, GError **error);
