/* The null distribution of each pathway's probability, from random sets of variants. */
#pragma once

#include "analyses/rank/ranking_internal.h"

/* Adds the time and memory that the random sets will need. */
void lc_random_sets_estimate(const LcRanking *ranking, LcEstimate *estimate);

/* The phase of the next wave, if there is one; else `phase` stays zeroed. The waves fill the
 * ranking's `tallies` and `stored`, and need `observed`. */
bool lc_random_sets_phase(LcRanking *ranking, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* How many sets are in `stored`. */
size_t lc_random_sets_n_stored(const LcRanking *ranking);

/* The standard deviation of the random sets' probabilities; NAN where they do not vary. */
double lc_null_tally_sd(const LcNullTally *tally);

/* Tests the query as a whole: reports its number of pathways with p <= 0.05, and compares that with
 * the same number for each stored set. `p` has the query's p-value for each pathway. */
void lc_random_sets_report(const LcRanking *ranking, const double *p, LcReport *report);
