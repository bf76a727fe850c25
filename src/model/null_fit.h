/* Fits a trait's null model: by REML if it is linear, and by penalized quasi-likelihood, as in
 * GMMAT, if it is logistic. It has a kinship term if the group's fit has one. */
#pragma once

#include "model/null_model.h"

typedef struct LcNullFit LcNullFit;

/* `group_fit` is complete. It and `trait` outlive the fit. */
LcNullFit *lc_null_fit_new(const LcGroupFit *group_fit, const LcTrait *trait, bool is_logistic,
                           GError **error);
void lc_null_fit_free(LcNullFit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNullFit, lc_null_fit_free)

/* For one trait, beyond the group's fit. */
LcEstimate lc_null_fit_estimate(const LcStudy *study, const LcSampleGroup *group, bool is_logistic);

/* Fills `phase`, whose share is of the fit's own work, or leaves it without a name once the fit is
 * complete. The trait's report then has the section `kinship`, if the model has that term. */
bool lc_null_fit_next_phase(LcNullFit *fit, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* Once the fit is complete. It stays the fit's. */
const LcNullModel *lc_null_fit_model(const LcNullFit *fit);
