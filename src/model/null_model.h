/* The null model of a trait: its fit to the fixed effects alone, against which variants are tested.
 * It is the linear model y = Xb + e, where X holds the intercept, the covariates, the variants to
 * condition on and the principal components. */
#pragma once

#include "locinet/design.h"
#include "locinet/random.h"
#include "study/study.h"

/* The part of the fit that all traits of a sample group share. Principal components take passes
 * over the genotypes, so it runs as phases. */
typedef struct LcGroupFit LcGroupFit;

/* Both arguments outlive the fit. */
LcGroupFit *lc_group_fit_new(const LcStudy *study, const LcSampleGroup *group);
void lc_group_fit_free(LcGroupFit *fit);

LcEstimate lc_group_fit_estimate(const LcStudy *study, const LcSampleGroup *group);

/* Fills `phase`, whose share is of the fit's own work, or leaves it without a name once the fit is
 * complete. */
bool lc_group_fit_next_phase(LcGroupFit *fit, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* X, once the fit is complete. It stays the fit's. */
const LcDesign *lc_group_fit_design(const LcGroupFit *fit);

typedef struct {
    const LcDesign *design;
    double *residual;     /* y - Xb, scaled to length 1; padded like the design's rows */
    double residual_norm; /* the length of y - Xb, in the trait's units */
} LcNullModel;

/* Fits one of the group's traits. `fit` is complete, and outlives the model. Fails where the fixed
 * effects explain the trait wholly. */
LcNullModel *lc_null_model_new(const LcGroupFit *fit, const LcTrait *trait, GError **error);
void lc_null_model_free(LcNullModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNullModel, lc_null_model_free)

/* Writes a residual as it might be under the null, by Freedman and Lane's method: the observed one,
 * permuted among the samples and projected off X again. It has length 1, or else is all zeros. */
bool lc_null_model_permute(const LcNullModel *model, LcRandom random, double *permuted,
                           GError **error) LC_MUST_CHECK;
