/* Takes a batch through its waves of permutations.
 *
 * After each wave, a deciding phase counts the null values above each observed set, for each trait
 * that was in the wave. Where `permutations` is a number, all traits then go on. Otherwise those do
 * that stopping.h leaves open, and none whose counts a unit store has left out. */
#pragma once

#include "analyses/scan/batch.h"
#include "analyses/scan/stopping.h"

/* What a trait's permutations have shown so far. It holds no pointer, being a unit's output. */
typedef struct {
    size_t n_permutations;
    double rewired; /* the mean share of the edges that a permutation replaced */
    LcNullPeak peaks[LC_USUAL_PERMUTATIONS]; /* of the reference; by size unless p is pooled */
    LcExceedances counts[]; /* each set's by size, and under a competitive null each set's pooled */
} LcTally;

typedef struct LcWaves LcWaves;

/* All must outlive the waves. `first_trait` is the batch's. */
LcWaves *lc_waves_new(const LcRounds *rounds, LcBatch *batch, size_t first_trait,
                      LcStopping *stopping);
void lc_waves_free(LcWaves *waves);

/* Fills `phase` with the next, if there is one. Its share is in seconds. */
bool lc_waves_next_phase(LcWaves *waves, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* The seconds that are likely to follow the present phase. Before the first, those of all. */
double lc_waves_seconds_left(const LcWaves *waves);

/* Of the batch's trait number `trait`; NULL without permutations. */
const LcTally *lc_waves_tally(const LcWaves *waves, size_t trait);
