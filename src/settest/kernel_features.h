/* Either kernel is VV', where V has a row of length 1 for each sample and a column for each
 * feature.
 *
 * The linear kernel's features are the standardized variants. The polynomial kernel's are the
 * products of all pairs among those and a constant, the root of lc_kernel_offset(). */
#pragma once

#include "settest/test_context.h"

size_t lc_count_features(LcTestShape shape);

/* Whether the set's matrix is VV', rather than the smaller V'V. */
bool lc_is_over_samples(LcTestShape shape);

/* What the kernel adds to the product of two samples' standardized calls: 1 / s, or 0. */
double lc_kernel_offset(const LcSet *set);

/* A column of V before the rows are scaled: the product of what some calls stand for. */
typedef struct {
    size_t n_terms;
    const uint8_t *calls[2];
    LcCallScores scores[2];
} LcFeature;

LcFeature lc_feature(const LcSet *set, size_t index);
