/* Corrects a variant's score for a binary trait. Where few cases are expected among the carriers,
 * the score is far from normal, and z^2 overstates the evidence. */
#pragma once

#include "locinet/error.h"

/* It is only read, so threads can share it. */
typedef struct LcBinaryScorer LcBinaryScorer;

/* `risks` are the null model's fitted probabilities of being a case. */
LcBinaryScorer *lc_binary_scorer_new(const double *risks, size_t n_samples,
                                     GError **error) LC_MUST_CHECK;
void lc_binary_scorer_free(LcBinaryScorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcBinaryScorer, lc_binary_scorer_free)

typedef struct {
    /* The z^2 that has the variant's two-sided mid-p-value, by the saddlepoint approximation. It is
     * no more than z^2 itself, and a z^2 up to 3 is left as it is. */
    double chi_square;
    /* What the variant adds to a gene's statistic. A sum of `chi_square` would be too small under
     * the null, so this is up to 2 more, and has a mean of about 1. */
    double term;
} LcCorrectedScore;

/* `row` is the genotype times sqrt(risk (1 - risk)), projected off the fixed effects with the same
 * weights, at any scale from 1e-6 to 1e6. It is padded with zeros to lc_padded_samples(). `z` is
 * the variant's score over its standard deviation, with the sign that it has for `row`. A mixed
 * model's z is taken as that many standard deviations of a sum over independent samples, as in
 * SAIGE. */
LcCorrectedScore lc_correct_binary_score(const LcBinaryScorer *scorer, const float *row, double z);
