/* A job with phases of every role, which a test takes through its steps without a pool. */
#pragma once

#include "engine/job.h"

enum {
    STAGED_UNITS = 40, /* in all its phases, without waves */
    STAGED_WAVES = 3,
};

typedef struct {
    size_t padding; /* added to each output of the summed and the divisible phases */
    int seed;       /* its one parameter */
    /* Each deciding phase then comes, with the phase before, STAGED_WAVES times. A wave is
     * estimated at one second. */
    bool has_waves;

    size_t n_computed;
    size_t awaited_phase; /* or 0 */
    uint64_t result;      /* depends on every unit; 0 unless the job came to its finish */
} Staged;

/* Runs the job with `unit_store`, which it takes over and which may be NULL. Breaks off after
 * `max_merges` merges, as a crash would. */
bool staged_run(Staged *staged, LcUnitStore *unit_store, size_t max_merges, GError **error);
