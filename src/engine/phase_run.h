/* The state of one running phase: which unit is next, which outputs wait to be merged, and which
 * scratches (see LcPhase) are idle. The caller does the locking. */
#pragma once

#include "engine/unit_store.h"

typedef struct {
    size_t next_unit, next_merge, end;
    unsigned n_running; /* units */
    bool is_merging;
    GBytes **outputs; /* a ring: that of unit u waits at u % look_ahead */
    size_t look_ahead;
    size_t waiting_bytes;
    GPtrArray *idle_scratches;
} LcPhaseRun;

LcPhaseRun *lc_phase_run_new(const LcPhase *phase, LcUnitRange units, unsigned n_workers);

/* Also frees the scratches, and the outputs that were not merged. */
void lc_phase_run_free(LcPhaseRun *run);

/* False also while too many outputs wait for a slow unit or a slow merge. */
bool lc_phase_run_has_unit(const LcPhaseRun *run);

/* Returns the unit's index, and gives an idle scratch or NULL. */
size_t lc_phase_run_begin_unit(LcPhaseRun *run, void **scratch);

/* Takes over `scratch` and `output`, either of which may be NULL. */
void lc_phase_run_end_unit(LcPhaseRun *run, size_t unit, void *scratch, GBytes *output);

bool lc_phase_run_has_merge(const LcPhaseRun *run);

/* Returns the unit's index, and hands over its output. */
size_t lc_phase_run_begin_merge(LcPhaseRun *run, GBytes **output);
void lc_phase_run_end_merge(LcPhaseRun *run);

bool lc_phase_run_is_done(const LcPhaseRun *run);
