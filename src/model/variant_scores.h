/* The score tests of single variants against a null model, and the correlations of their scores. */
#pragma once

#include "locinet/binary_score.h"
#include "locinet/variant_rows.h"
#include "model/null_model.h"

/* A model in the single precision that the tests run in. Threads may share it. */
typedef struct LcScoreModel LcScoreModel;

/* `model` outlives the result. */
LcScoreModel *lc_score_model_new(const LcNullModel *model, GError **error);
void lc_score_model_free(LcScoreModel *model);

/* One thread's working memory. */
typedef struct LcScorer LcScorer;

LcScorer *lc_scorer_new(const LcScoreModel *model, size_t max_variants, GError **error);
void lc_scorer_free(LcScorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcScorer, lc_scorer_free)

/* Of a standardized variant g, with the symbols of null_model.h. All is 0 where the fixed effects
 * explain it. */
typedef struct {
    double squares;       /* g'Pg */
    double with_residual; /* g'Py / sqrt(y'Py) */
    LcCorrectedScore z2;  /* both are plain z^2 in a linear model */
} LcVariantScore;

/* The score of each of `calls`, which are the genotyped `variants`. Dosages are used where the
 * block has them. The result lasts until the next call, and so must `calls`. */
const LcVariantScore *lc_score_variants(LcScorer *scorer, const LcCalls *calls,
                                        const uint32_t *variants, const LcStop *stop,
                                        GError **error);

/* Rows of length 1 whose products are the correlations of some of those scores. `members` indexes
 * the calls, and has no explained variant. The rows last until the next call of either function. */
LcVariantRows lc_score_rows(LcScorer *scorer, const uint32_t *members, size_t count);

/* The cost of scoring `n_variants`, at most `max_variants` at a time. */
LcEstimate lc_scoring_estimate(const LcStudy *study, const LcSampleGroup *group, size_t n_variants,
                               size_t max_variants);
