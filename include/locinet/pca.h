/* The top principal components of the standardized genotypes, which are streamed and never held.
 *
 * A small cohort is solved exactly, in one pass over the variants. A large one takes passes of a
 * block Krylov method from a random start, until the components settle. */
#pragma once

#include "locinet/genotypes.h"
#include "locinet/phase.h"

typedef struct LcPca LcPca;

/* `samples` and `variants` are increasing indexes into `genotypes`, and all three outlive the
 * result. Every variant varies among the samples. */
LcPca *lc_pca_new(const LcGenotypes *genotypes, const uint32_t *samples, size_t n_samples,
                  const uint32_t *variants, size_t n_variants, size_t n_components, uint64_t seed,
                  GError **error);
void lc_pca_free(LcPca *pca);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcPca, lc_pca_free)

/* Fills in the next phase, once the one before it is merged, or leaves `phase` as it is when the
 * components are ready. The shares are parts of this work alone. */
bool lc_pca_next_phase(LcPca *pca, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* Fewer than were asked for where the genotypes have a lower rank. */
size_t lc_pca_count(const LcPca *pca);

/* Whether the passes reached their limit before the components settled. */
bool lc_pca_is_cut_short(const LcPca *pca);

/* A value for each sample, of length 1 and either sign. Component 0 has the most variance. */
const double *lc_pca_component(const LcPca *pca, size_t index);

LcEstimate lc_pca_estimate(size_t n_samples, size_t n_variants, size_t n_components);
