/* The regression of the trait on each variant alone, beside the fixed effects and, in a mixed
 * model, the kinship. */
#pragma once

#include "analyses/explain/regression.h"
#include "model/variant_scores.h"

/* Two sums for a standardized variant, which the Lasso and the tests of pairs start from. */
typedef struct {
    double squares;       /* its residualized sum of squares; 0 if the fixed effects explain it */
    double with_response; /* its product with the response */
} LcMarginal;

typedef struct {
    const LcRegression *regression;
    double *loadings; /* for each variant, its product with each row of the design's basis */
    LcMarginal *marginals;
    LcTermTest *tests;

    /* Where the tests are those of a mixed model; else NULL. */
    const LcNullModel *mixed;
    LcScoreModel *score_model;
    const uint32_t *variants;
} LcAssociation;

/* `variants` are the genotypes' indexes of the calls. All arguments outlive the result. */
LcAssociation *lc_association_new(const LcRegression *regression, const LcNullModel *model,
                                  const uint32_t *variants, GError **error);
void lc_association_free(LcAssociation *association);

/* The phase that fills the arrays. */
LcPhase lc_association_phase(LcAssociation *association);

LcEstimate lc_association_estimate(const LcStudy *study, const LcSampleGroup *group,
                                   size_t n_variants);

static inline const double *lc_association_loadings(const LcAssociation *association,
                                                    uint32_t variant)
{
    return association->loadings + variant * association->regression->design->rank;
}
