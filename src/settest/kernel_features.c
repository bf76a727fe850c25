#include "settest/kernel_features.h"

#include <math.h>

size_t lc_count_features(LcTestShape shape)
{
    size_t k = shape.n_variants;
    return shape.kernel == LC_KERNEL_POLY ? (k + 1) * (k + 2) / 2 : k;
}

bool lc_uses_sample_gram(LcTestShape shape)
{
    return lc_count_features(shape) >= shape.n_samples;
}

size_t lc_test_kernel_size(LcTestShape shape)
{
    return MIN(lc_count_features(shape), shape.n_samples);
}

double lc_kernel_offset(const LcSet *set)
{
    LcKernel kernel = set->context->kernel;
    if (kernel.kind != LC_KERNEL_POLY)
        return 0;
    return isnan(kernel.poly_scale) ? (double)set->shape.n_variants : 1 / kernel.poly_scale;
}

/* The index after the set's last variant stands for the constant. */
static void add_term(const LcSet *set, size_t index, double factor, LcFeature *feature)
{
    const LcCalls *calls = set->context->calls;
    bool is_constant = index == set->shape.n_variants;
    uint32_t variant = set->variants[is_constant ? 0 : index];
    feature->calls[feature->n_terms] = lc_calls_row(calls, variant);
    for (size_t call = 0; call < 4; call++)
        feature->scores[feature->n_terms].of[call] =
            factor * (is_constant ? sqrt(lc_kernel_offset(set)) : calls->scores[variant].of[call]);
    feature->n_terms++;
}

LcFeature lc_feature(const LcSet *set, size_t index)
{
    LcFeature feature = {0};
    if (set->shape.kernel != LC_KERNEL_POLY) {
        add_term(set, index, 1, &feature);
        return feature;
    }
    /* The pairs are numbered along the rows of a lower triangle: (0, 0), (1, 0), (1, 1), ... */
    size_t first = (size_t)((sqrt(8 * (double)index + 1) - 1) / 2);
    size_t second = index - first * (first + 1) / 2;
    add_term(set, first, 1, &feature);
    add_term(set, second, first == second ? 1 : G_SQRT2, &feature);
    return feature;
}
