/* Tests of the product of two variants, beside both of them and the fixed effects.
 *
 * Whitening every product would take n times as long. So in a mixed model the response is Py, and
 * a product's variance is taken from its sum of squares and one ratio for all (GRAMMAR-gamma). */
#pragma once

#include "analyses/explain/association.h"

typedef struct {
    uint32_t a, b; /* variants, of which a comes first */
    double r2;     /* between the residualized variants */
} LcVariantPair;

typedef struct {
    const LcAssociation *association;
    LcRegression regression;
    double *with_response; /* the product of each paired variant with that response */
    double variance_ratio; /* multiplies a product's sum of squares; 1 without a whitener */
    uint32_t *variants;    /* those that are paired, increasing */
    size_t n_variants;
    size_t n_unpaired; /* left out for `max_pairs` */
    size_t n_pairs;
    size_t min_carriers; /* for lc_pair_has_carriers(); at 1, it is not asked */
    LcVariantPair *pairs;
    LcTermTest *tests;
} LcEpistasis;

/* Pairs all variants that have a test of their own or, if that would exceed `max_pairs`,
 * those with the strongest tests of their own. `association` has run, and outlives the result. */
LcEpistasis *lc_epistasis_new(const LcAssociation *association, size_t max_pairs,
                              size_t min_carriers, GError **error);
void lc_epistasis_free(LcEpistasis *epistasis);

/* The phase that fills the pairs and their tests. */
LcPhase lc_epistasis_phase(LcEpistasis *epistasis);

LcEstimate lc_epistasis_estimate(size_t n_samples, size_t n_variants, size_t rank,
                                 size_t max_pairs);
