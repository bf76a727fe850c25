/* How a group's tests are cut up, and what they cost.
 *
 * The traits of a *batch* share the work on each set's kernel. A group is cut into several batches
 * to bound the memory of the null statistics, and with kinship, where each trait has its own
 * whitener and so its own batch. A batch's permutations come in *waves* (rounds.h), and a wave runs
 * as one or more *passes*, each a phase, to bound the memory of the shuffled traits. */
#pragma once

#include "analyses/scan/rounds.h"

/* Under a competitive null, a pass tests the sets of `n_networks` rounds, and `n_shuffles` is 1.
 * Otherwise it tests the observed sets on `n_shuffles` rounds of each trait, and `n_networks` is 1.
 */
typedef struct {
    size_t n_traits;
    size_t first_round, n_networks, n_shuffles;
} LcPass;

LcTestShape lc_pass_shape(const LcRounds *rounds, size_t n_variants, size_t n_responses);

/* How many rounds' statistics a batch holds: the observed, the reference and one later wave. */
size_t lc_rounds_held(const LcRounds *rounds);

/* The number of traits in the batch that starts with the group's trait `first_trait`. */
size_t lc_batch_size(const LcRounds *rounds, size_t first_trait);

/* The next pass over `n_traits` traits, from `first_round` on and up to `last_round` at most. */
LcPass lc_plan_pass(const LcRounds *rounds, size_t n_traits, size_t first_round, size_t last_round);

/* The seconds for all sets of one round: for their kernels, and for each response. */
typedef struct {
    const LcRounds *rounds;
    double observed, permuted, response;
} LcRoundCost;

LcRoundCost lc_round_cost(const LcRounds *rounds);

/* The seconds for testing `n_traits` traits, a number that may be a mean, in these rounds. */
double lc_rounds_seconds(LcRoundCost cost, double n_traits, size_t first_round, size_t last_round);

/* The seconds that are likely to follow the wave that ends with permutation `end`, if `n_traits`
 * traits are in it. */
double lc_seconds_after_wave(LcRoundCost cost, size_t n_traits, size_t end);

/* The cost of all the group's batches. Fails where a set is too large to test at all. */
bool lc_batches_estimate(const LcRounds *rounds, LcEstimate *estimate,
                         GError **error) LC_MUST_CHECK;
