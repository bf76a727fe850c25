/* The tests of some of a group's traits, in all rounds.
 *
 * Traits share each kernel. A group is cut into batches only to bound the memory of their null
 * statistics, and a batch into passes only to bound that of their shuffled values. */
#pragma once

#include "analyses/scan/rounds.h"
#include "locinet/null_pool.h"

typedef struct LcBatch LcBatch;

/* Takes as many of the group's traits from `first_trait` on as fit. `calls` holds the variants of
 * the layout's slots, or is NULL if units are only merged. All three must outlive the batch. */
LcBatch *lc_batch_new(const LcRounds *rounds, const LcCalls *calls, const LcDesign *design,
                      size_t first_trait, GError **error);
void lc_batch_free(LcBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcBatch, lc_batch_free)

size_t lc_batch_traits(const LcBatch *batch);

/* Fills `phase` with the next pass, whose share is of all the group's tests, if there is one. */
bool lc_batch_next_phase(LcBatch *batch, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* After the last pass, for the batch's trait number `trait`: */
const LcFit *lc_batch_observed(const LcBatch *batch, size_t trait);
LcNullPool lc_batch_pool(const LcBatch *batch, size_t trait);

/* The share of the edges that rewiring replaced, on average. */
double lc_batch_rewired(const LcBatch *batch);

/* The cost of all the group's batches. Fails where a set is too large to test at all. */
bool lc_batches_estimate(const LcRounds *rounds, LcEstimate *estimate,
                         GError **error) LC_MUST_CHECK;
