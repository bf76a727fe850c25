#include "settest/sample_gram.h"

#include "settest/sample_kernel.h"
#include "settest/variant_gram.h"

#include <math.h>
#include <string.h>

/* One byte of calls serves a group of rows. */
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

/* Adds the variants from `first` on, a block at most. */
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
    set->context->code->add_short_products(&gram->shorts, matrix);
}

/* Returns the sum of the variances that rounding gives V's entries. */
static double add_blocks(LcSampleGram *gram, const LcSet *set, LcSymmetric matrix)
{
    lc_scale_samples(set, gram->scales);
    memset(gram->variances, 0, gram->shorts.n_rows * sizeof *gram->variances);
    for (size_t first = 0; first < set->shape.n_variants && lc_may_continue(set->stop, NULL);
         first += LC_BLOCK_COLUMNS)
        add_block(gram, set, first, matrix);
    double variance = 0;
    for (size_t i = 0; i < matrix.size; i++)
        variance += gram->variances[i];
    return variance;
}

LcNoise lc_sample_gram_form(LcSampleGram *gram, const LcSet *set, LcSymmetric matrix)
{
    size_t n_variants = set->shape.n_variants;
    double variance = 0;
    if (set->shape.kernel == LC_KERNEL_LINEAR && set->context->code->add_short_products)
        variance = add_blocks(gram, set, matrix);
    else
        lc_sample_products_float(set, matrix.values, matrix.stride, gram->work);
    double norm = lc_sample_kernel_float(set, matrix.values, matrix.stride, gram->work);
    LcNoise noise = lc_float_noise(norm, matrix.size);
    noise.factor = sqrt(variance / (double)(n_variants * matrix.size));
    /* The rounding of V meets itself on the diagonal. */
    noise.direction += variance / (double)matrix.size;
    noise.trace += variance;
    return noise;
}
