/* The regression of the trait on each variant alone, beside the fixed effects. */
#pragma once

#include "analyses/explain/regression.h"
#include "locinet/phase.h"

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
} LcAssociation;

LcAssociation *lc_association_new(const LcRegression *regression, GError **error);
void lc_association_free(LcAssociation *association);

/* The phase that fills the arrays. */
LcPhase lc_association_phase(LcAssociation *association);

LcEstimate lc_association_estimate(size_t n_samples, size_t n_variants, size_t rank);

static inline const double *lc_association_loadings(const LcAssociation *association,
                                                    uint32_t variant)
{
    return association->loadings + variant * association->regression->design->rank;
}
