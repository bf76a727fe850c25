/* A unit store sits between a job and its units. It may save their outputs, supply outputs that
 * were computed earlier or elsewhere, and leave units out. Checkpoints (checkpoint.h) and parts
 * (parts.h) are unit stores. */
#pragma once

#include "engine/unit_log.h"

typedef struct {
    LcUnitRange wanted; /* the units that the job goes through */
    LcUnitRange known;  /* those of them that the store supplies */
    /* The job ends before this phase, with no tables. If it joins parts, it ends in a handover. */
    bool halts;
} LcUnitChoice;

/* An implementation has this as the first member of its own struct. Its functions are called one at
 * a time, on any thread. */
typedef struct LcUnitStore LcUnitStore;
struct LcUnitStore {
    /* Called before the first phase. `identity` is lc_job_identity()'s. */
    bool (*begin)(LcUnitStore *unit_store, const json_t *identity, const LcStop *stop,
                  GError **error);

    /* Called for each phase, and finally for a phase without a name, which marks the end. The
     * numbers rise from 0, and jump after a concluding phase, so that the later ones do not depend
     * on how many waves came before it. `choice` starts with all units wanted and none known. */
    bool (*choose)(LcUnitStore *unit_store, size_t number, const LcPhase *phase,
                   LcUnitChoice *choice, GError **error);

    /* Called in place of the phase's own merge. `output` is NULL for a known unit. */
    bool (*merge)(LcUnitStore *unit_store, const LcPhase *phase, size_t unit, GBytes *output,
                  GError **error);

    void (*free)(LcUnitStore *unit_store);

    bool makes_a_part; /* so the job gives no tables */
    bool joins_parts;  /* so the job runs no unit of a divisible phase */
};

void lc_unit_store_free(LcUnitStore *unit_store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcUnitStore, lc_unit_store_free)

/* For unit stores that use a log. For a phase with `sums`, a unit's record holds the running sums
 * after that unit, and not its output. */

/* The units of `phase` to go through, given those that `log` holds. `log` may be NULL. */
LcUnitChoice lc_choose_from_log(const LcUnitLog *log, LcPhaseKey key, const LcPhase *phase);

/* Merges a unit that lc_choose_from_log() gave as known. */
bool lc_merge_from_log(LcUnitLog *log, LcPhaseKey key, const LcPhase *phase, size_t unit,
                       GError **error) LC_MUST_CHECK;

/* Adds a unit that has just been merged. */
bool lc_add_to_log(LcUnitLog *log, LcPhaseKey key, const LcPhase *phase, size_t unit,
                   GBytes *output, GError **error) LC_MUST_CHECK;
