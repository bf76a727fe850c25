/* The tests of some of a group's traits, in all rounds.
 *
 * The traits of a batch share the work on each set's kernel. A group is cut into several batches
 * to bound the memory of the null statistics, and with kinship, where each trait has its own
 * whitener and so its own batch. A batch runs as one or more passes, each a
 * phase, to bound the memory of the shuffled traits. */
#pragma once

#include "analyses/scan/rounds.h"
#include "locinet/null_pool.h"
#include "model/null_model.h"

typedef struct LcBatch LcBatch;

/* Takes as many of the group's traits from `first_trait` on as fit. `calls` holds the tested
 * variants, or is NULL if units are only merged. `mixed` is that trait's null model, if the study
 * has kinship. All must outlive the batch. */
LcBatch *lc_batch_new(const LcRounds *rounds, const LcCalls *calls, const LcGroupFit *fit,
                      const LcNullModel *mixed, size_t first_trait, GError **error);
void lc_batch_free(LcBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcBatch, lc_batch_free)

size_t lc_batch_n_traits(const LcBatch *batch);

/* Fills `phase` with the next pass, if there is one. Its share is a part of all the group's tests.
 */
bool lc_batch_next_phase(LcBatch *batch, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* After the last pass, for the batch's trait number `trait`: */
const LcFit *lc_batch_observed(const LcBatch *batch, size_t trait);
LcNullPool lc_batch_pool(const LcBatch *batch, size_t trait);

/* Writes the trait's padded residual, or Py in a mixed model. */
bool lc_batch_response(const LcBatch *batch, size_t trait, double *response,
                       GError **error) LC_MUST_CHECK;

/* The share of the edges that rewiring replaced, on average. */
double lc_batch_rewired(const LcBatch *batch);

/* The cost of all the group's batches. Fails where a set is too large to test at all. */
bool lc_batches_estimate(const LcRounds *rounds, LcEstimate *estimate,
                         GError **error) LC_MUST_CHECK;
