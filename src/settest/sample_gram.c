#include "settest/sample_gram.h"

#include "settest/feature_gram.h"
#include "settest/sample_kernel.h"

#include <math.h>
#include <string.h>

/* One byte of packed calls holds a group of samples. */
G_STATIC_ASSERT(LC_ROW_GROUP == 4);

LcSampleGram lc_sample_gram_lay_out(LcTestShape shape, LcArena *arena)
{
    LcSampleGram gram = {.work = LC_TAKE(arena, float, lc_sample_kernel_work(shape))};
    if (shape.kernel != LC_KERNEL_LINEAR)
        return gram;
    gram.scales = LC_TAKE(arena, float, lc_padded_samples(shape.n_samples));
    gram.scores = LC_TAKE(arena, float, (size_t)4 * LC_BLOCK_COLUMNS);
    gram.rows = LC_TAKE(arena, float, (size_t)LC_ROW_GROUP *LC_BLOCK_COLUMNS);
    gram.variances = LC_TAKE(arena, double, lc_padded_samples(shape.n_samples));
    gram.shorts = lc_short_rows_lay_out(shape.n_samples, arena);
    return gram;
}

/* Adds to VV' the terms of up to LC_BLOCK_COLUMNS variants, from `first` on. */
static void add_block(LcSampleGram *gram, const LcSet *set, size_t first, LcSymmetric matrix)
{
    const LcCalls *calls = set->context->calls;
    const uint8_t *variant_calls[LC_BLOCK_COLUMNS];
    size_t count = MIN(LC_BLOCK_COLUMNS, set->shape.n_variants - first);
    size_t padded = gram->shorts.n_columns = lc_round_up(count, LC_SAMPLE_PADDING);
    for (size_t j = 0; j < padded; j++) {
        uint32_t variant = set->variants[first + MIN(j, count - 1)];
        variant_calls[j] = lc_calls_row(calls, variant);
        for (size_t call = 0; call < 4; call++)
            gram->scores[4 * j + call] = j < count ? (float)calls->scores[variant].of[call] : 0;
    }
    for (size_t group = 0; group < matrix.size; group += LC_ROW_GROUP) {
        for (size_t j = 0; j < padded; j++) {
            size_t byte = variant_calls[j][group / 4];
            for (size_t r = 0; r < LC_ROW_GROUP; r++)
                gram->rows[r * padded + j] =
                    gram->scores[4 * j + (byte >> 2 * r & 3)] * gram->scales[group + r];
        }
        lc_short_rows_fill(&gram->shorts, set->context, group, gram->rows, gram->variances);
    }
    set->context->simd->add_short_products(&gram->shorts, matrix);
}

LcGramError lc_sample_gram_form(LcSampleGram *gram, const LcSet *set, LcSymmetric matrix)
{
    size_t n_variants = set->shape.n_variants;
    double variance = 0; /* of the quantization errors, summed over all entries of V */
    if (set->shape.kernel == LC_KERNEL_LINEAR && !set->shape.is_whitened &&
        set->context->simd->add_short_products) {
        lc_scale_samples(set, gram->scales);
        memset(gram->variances, 0, gram->shorts.n_rows * sizeof *gram->variances);
        for (size_t first = 0; first < n_variants && lc_may_continue(set->stop, NULL);
             first += LC_BLOCK_COLUMNS)
            add_block(gram, set, first, matrix);
        for (size_t i = 0; i < matrix.size; i++)
            variance += gram->variances[i];
    } else {
        lc_sample_products_float(set, matrix.values, matrix.stride, gram->work);
    }
    double norm = lc_sample_kernel_float(set, matrix.values, matrix.stride, gram->work);
    LcGramError rounding = lc_float_error(norm, matrix.size);
    rounding.entry_sd = sqrt(variance / (double)(n_variants * matrix.size));
    /* With D the quantization errors of V, the matrix also holds DD'. Its mean is not 0: it has
     * each row's summed variance on the diagonal. */
    rounding.quadratic_sd += variance / (double)matrix.size;
    rounding.trace_sd += variance;
    return rounding;
}
