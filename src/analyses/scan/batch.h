/* The tests of a batch of traits (pass_plan.h), and their statistics. */
#pragma once

#include "analyses/scan/pass_plan.h"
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

/* Fills `phase` with the tests of `pass`, but for its share. `traits` has the batch's numbers of
 * the pass's traits. Passes come in the order of their rounds. */
bool lc_batch_test(LcBatch *batch, LcPass pass, const uint32_t *traits, LcPhase *phase,
                   GError **error) LC_MUST_CHECK;

/* Releases the last pass's memory. */
void lc_batch_end_pass(LcBatch *batch);

/* For the batch's trait number `trait`, whose last wave ended with permutation `end`. The pool's
 * later permutations are that wave's, and last until the next pass. */
const LcFit *lc_batch_observed(const LcBatch *batch, size_t trait);
LcNullPool lc_batch_pool(const LcBatch *batch, size_t trait, size_t end);

/* Writes the trait's padded residual, or Py in a mixed model. */
bool lc_batch_response(const LcBatch *batch, size_t trait, double *response,
                       GError **error) LC_MUST_CHECK;

/* The shares of the edges that rewiring replaced, summed over the permutations so far. */
double lc_batch_rewired_sum(const LcBatch *batch);
