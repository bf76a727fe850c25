/* The fixed effects that the user names: covariates, and variants to condition on. */
#pragma once

#include "locinet/design.h"
#include "study/study.h"

/* A step of lc_study_new(): sets the study's `covariates`, `covariate_rows` and `conditions`. */
bool lc_choose_fixed_effects(LcStudy *study, GError **error) LC_MUST_CHECK;

/* A step of lc_study_new(): sets the group's `n_fixed_effects` and names them in `report`. Fails
 * where they leave too few degrees of freedom, or explain a trait wholly. */
bool lc_check_fixed_effects(const LcStudy *study, LcSampleGroup *group, LcReport *report,
                            GError **error) LC_MUST_CHECK;

/* The group's intercept, covariates and conditioning variants, with room for the components. */
LcDesign *lc_design_without_pcs(const LcStudy *study, const LcSampleGroup *group, GError **error);

/* Writes lc_design_residualize() of the trait's values. Fails where nothing is left of them. */
bool lc_trait_residual(const LcStudy *study, const LcSampleGroup *group, const LcTrait *trait,
                       const LcDesign *design, double *residual, GError **error) LC_MUST_CHECK;
