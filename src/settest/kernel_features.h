/* The feature maps of the kernels. Either kernel is VV', where V has a column for each feature, and
 * a row for each sample that is scaled to length 1.
 *
 * The linear kernel's features are the k standardized variants. The polynomial kernel's are the (k
 * + 1)(k + 2) / 2 products of two terms, each of which is a variant or the constant
 * sqrt(lc_kernel_offset()). A product of two different terms is multiplied by sqrt(2). */
#pragma once

#include "settest/test_context.h"

size_t lc_count_features(LcTestShape shape);

/* Whether G is the sample Gram matrix, which it is unless there are fewer features than samples. */
bool lc_uses_sample_gram(LcTestShape shape);

/* Before scaling, the polynomial kernel of two samples' standardized calls y and z is (offset +
 * y'z)^2, with an offset of 1 / poly_scale. The linear kernel's offset is 0. */
double lc_kernel_offset(const LcSet *set);

/* A column of V before the rows are scaled. A sample's value is the product, over the terms t, of
 * the entry of scores[t] for its call in calls[t]. */
typedef struct {
    size_t n_terms;
    const uint8_t *calls[2];
    LcCallScores scores[2];
} LcFeature;

LcFeature lc_feature(const LcSet *set, size_t index);
