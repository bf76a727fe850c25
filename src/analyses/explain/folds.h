/* The cross-validation folds of the Lasso, each with its Gram matrix of the residualized variants
 * and the response. With those, the Lasso's cost does not depend on the number of samples. */
#pragma once

#include "analyses/explain/association.h"

typedef struct {
    const LcAssociation *association;
    size_t count;
    uint32_t response; /* the index that stands for the response: the one after the variants */
    uint32_t *samples; /* fold by fold */
    double *sums;      /* the lower triangle, in which an entry has a sum for each fold */
} LcFolds;

/* `association` has run, and outlives the folds. */
LcFolds *lc_folds_new(const LcAssociation *association, size_t count, uint64_t seed,
                      GError **error);
void lc_folds_free(LcFolds *folds);

/* The phase that fills the sums. */
LcPhase lc_folds_phase(LcFolds *folds);

size_t lc_fold_size(const LcFolds *folds, size_t fold);

/* The sum of products of two variants, or of one and the response, in each fold. */
static inline double *lc_fold_sums(const LcFolds *folds, size_t a, size_t b)
{
    return folds->sums + (MAX(a, b) * (MAX(a, b) + 1) / 2 + MIN(a, b)) * folds->count;
}

LcEstimate lc_folds_estimate(size_t n_samples, size_t n_variants, size_t count);
