/* The null model of a trait, against which variants are tested: y = Xb + u + e, where the
 * covariance of u is the kinship times `tau` times the variance of e. docs/kinship.md has more.
 *
 * Whatever the model, it is held as an ordinary regression of transformed vectors. With P the
 * model's projection and Tg a variant after the whitener, or else the weights, and projected off
 * the `design`,
 *
 *   g'Pg = |Tg|^2 times the variant's variance ratio, and
 *   g'Py = (Tg)'residual times the residual's norm, which is sqrt(y'Py). */
#pragma once

#include "locinet/random.h"
#include "locinet/whitener.h"
#include "model/group_fit.h"

enum {
    LC_CARRIER_CLASSES = 4
};

typedef struct {
    const LcDesign *design;

    /* A large group with kinship has a padded residual for each of the kinship's folds, from the
     * model without that fold. Otherwise there is one, of length 1, and `fold_of` is NULL. */
    size_t n_folds;
    double *residuals;
    double residual_norms[LC_MAX_FOLDS];        /* in the trait's units */
    const uint8_t *fold_of;                     /* each genotyped variant */
    double variance_ratios[LC_CARRIER_CLASSES]; /* likewise 1, but in a large group */

    double tau;
    LcWhitener *whitener; /* NULL unless tau is positive and the kinship is a matrix */
    LcDesign *whitened_design;

    /* NULL but in a logistic model, where y is the working response. */
    double *risks;
    double *weights; /* sqrt(risk (1 - risk)); the whitener includes them */
    LcDesign *weighted_design;

    /* In a linear model with a positive tau: Py, scaled to length 1. Else NULL. */
    double *decorrelated;
} LcNullModel;

/* The linear model of one of the group's traits with no kinship term; null_fit.h makes the others.
 * `fit` is complete, and outlives the model. Fails where the fixed effects explain the trait
 * wholly. */
LcNullModel *lc_null_model_new(const LcGroupFit *fit, const LcTrait *trait, GError **error);
void lc_null_model_free(LcNullModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNullModel, lc_null_model_free)

/* The residual that a genotyped variant is tested against. */
static inline size_t lc_null_model_fold(const LcNullModel *model, uint32_t variant)
{
    return model->fold_of ? model->fold_of[variant] : 0;
}

/* Which variance ratio one of `calls` has. A rare allele's carriers are related more closely than a
 * common one's. */
size_t lc_carrier_class(const LcCalls *calls, uint32_t variant);

/* Writes a residual as it might be under the null, by Freedman and Lane's method: the observed one,
 * permuted among the samples and projected off the design again. It has length 1, or else is all
 * zeros. */
bool lc_null_model_permute(const LcNullModel *model, LcRandom random, double *permuted,
                           GError **error) LC_MUST_CHECK;
