/* What the null models of all traits of a sample group share: the fixed effects X, which are the
 * intercept, the covariates, the variants to condition on, the principal components and any axes of
 * ancestry.h; and the kinship. Both take passes over the genotypes, so the fit runs as phases. */
#pragma once

#include "model/ancestry.h"

typedef struct {
    const LcStudy *study;
    const LcSampleGroup *group;

    /* Once the fit is complete. */
    LcDesign *design;
    LcKinship *kinship; /* NULL where the study has none */
    size_t n_ancestry_axes;

    uint32_t *variants; /* that the principal components are computed from */
    struct LcPca *pca;
    LcAncestry *ancestry;
} LcGroupFit;

/* Both arguments outlive the fit. */
LcGroupFit *lc_group_fit_new(const LcStudy *study, const LcSampleGroup *group);
void lc_group_fit_free(LcGroupFit *fit);

LcEstimate lc_group_fit_estimate(const LcStudy *study, const LcSampleGroup *group);

/* Fills `phase`, whose share is of the fit's own work, or leaves it without a name once the fit is
 * complete. */
bool lc_group_fit_next_phase(LcGroupFit *fit, LcPhase *phase, GError **error) LC_MUST_CHECK;
