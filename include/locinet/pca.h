/* The top principal components of the standardized genotypes, which are read in passes and never
 * all held in memory.
 *
 * For a small cohort, one pass forms the samples' Gram matrix, and LAPACK finds its eigenvectors. A
 * large one takes passes of a block Krylov method from a random start, until the components
 * converge. */
#pragma once

#include "locinet/genotypes.h"
#include "locinet/phase.h"

typedef struct LcPca LcPca;

/* `samples` and `variants` are increasing indexes into `genotypes`, and all three must outlive the
 * result. No variant may be constant among the samples. */
LcPca *lc_pca_new(const LcGenotypes *genotypes, const uint32_t *samples, size_t n_samples,
                  const uint32_t *variants, size_t n_variants, size_t n_components, uint64_t seed,
                  const LcStop *stop, GError **error);
void lc_pca_free(LcPca *pca);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcPca, lc_pca_free)

/* Fills in `phase` with the next pass, or leaves it as it is when the components are ready. The
 * pass before must have been merged. The phase's `share` is a fraction of the PCA, not of the whole
 * job. */
bool lc_pca_next_phase(LcPca *pca, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* The number of components, which is less than was asked for if the genotypes have a lower rank. */
size_t lc_pca_count(const LcPca *pca);

/* Whether the passes reached their limit before the components converged. */
bool lc_pca_is_cut_short(const LcPca *pca);

/* A vector over the samples, of length 1 and arbitrary sign. Component 0 has the most variance. */
const double *lc_pca_component(const LcPca *pca, size_t index);

LcEstimate lc_pca_estimate(size_t n_samples, size_t n_variants, size_t n_components);
