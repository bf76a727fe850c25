#include "settest/sample_gram.h"

#include "locinet/processor.h"
#include "settest/feature_gram.h"
#include "settest/sample_kernel.h"

#include <math.h>
#include <string.h>

LcSampleGram lc_sample_gram_lay_out(LcTestShape shape, LcArena *arena)
{
    LcSampleGram gram = {.work = LC_TAKE(arena, float, lc_sample_kernel_work(shape))};
    size_t padded = lc_padded_samples(shape.n_samples);
    gram.images = (LcFloatRows){LC_TAKE(arena, float, (shape.n_responses * padded)), padded};
    if (shape.kernel != LC_KERNEL_LINEAR)
        return gram;
    gram.scales = LC_TAKE(arena, float, padded);
    gram.scores = LC_TAKE(arena, float, (size_t)4 * LC_BLOCK_COLUMNS);
    gram.rows = LC_TAKE(arena, float, (size_t)LC_ROW_GROUP *LC_BLOCK_COLUMNS);
    gram.variances = LC_TAKE(arena, double, padded);
    gram.shorts = lc_short_rows_lay_out(shape.n_samples, arena);
    gram.bytes = lc_sample_bytes_lay_out(shape, arena);
    return gram;
}

/* Writes one sample's row of V over the block. Its calls are the low bits of `words`, which are
 * shifted on to the next sample's. */
LC_FOR_EACH_PROCESSOR
static void expand_sample(const float *restrict scores, uint32_t *restrict words, float scale,
                          size_t count, float *restrict row)
{
    for (size_t j = 0; j < count; j++) {
        float of[4];
        for (size_t call = 0; call < 4; call++)
            of[call] = scores[call * LC_BLOCK_COLUMNS + j];
        float low = words[j] & 1 ? of[1] : of[0], high = words[j] & 1 ? of[3] : of[2];
        row[j] = scale * (words[j] & 2 ? high : low);
        words[j] >>= 2;
    }
}

/* Adds to VV' the terms of up to LC_BLOCK_COLUMNS variants, from `first` on. */
static void add_block(LcSampleGram *gram, const LcSet *set, size_t first, LcSymmetric matrix)
{
    const LcCallScores *scores = set->context->calls->scores;
    size_t count = MIN(LC_BLOCK_COLUMNS, set->shape.n_variants - first);
    size_t padded = gram->shorts.n_columns = lc_round_up(count, LC_SAMPLE_PADDING);
    for (size_t j = 0; j < padded; j++) {
        for (size_t call = 0; call < 4; call++)
            gram->scores[call * LC_BLOCK_COLUMNS + j] =
                j < count ? (float)scores[set->variants[first + j]].of[call] : 0;
    }
    gram->shorts.stop = set->stop;
    uint32_t words[LC_BLOCK_COLUMNS] = {0};
    for (size_t group = 0; group < matrix.size; group += LC_ROW_GROUP) {
        for (size_t j = 0; group % LC_WORD_CALLS == 0 && j < count; j++)
            memcpy(&words[j], lc_set_calls(set, first + j, group), sizeof *words);
        for (size_t r = 0; r < LC_ROW_GROUP; r++)
            expand_sample(gram->scores, words, gram->scales[group + r], padded,
                          gram->rows + r * padded);
        lc_short_rows_fill(&gram->shorts, set->context, group, gram->rows, gram->variances);
    }
    set->context->simd->add_short_products(&gram->shorts, matrix);
}

LcGramError lc_sample_gram_form(LcSampleGram *gram, const LcSet *set, LcGramPrecision precision,
                                LcSymmetric matrix)
{
    size_t n_variants = set->shape.n_variants;
    double variance = 0; /* of the quantization errors, summed over all entries of V */
    if (set->shape.kernel == LC_KERNEL_LINEAR && !set->shape.is_whitened &&
        set->context->simd->add_short_products) {
        lc_scale_samples(set, gram->scales);
        LcGramError rounding;
        if (precision == LC_GRAM_COARSE &&
            lc_sample_bytes_form(&gram->bytes, set, gram->scales, matrix, &rounding)) {
            lc_sample_project_float(set, matrix.values, matrix.stride, gram->work);
            gram->is_from_bytes = true;
            return rounding;
        }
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

static const float *response_of(const LcSet *set, size_t response)
{
    const LcDesign *design = set->context->design;
    return set->context->float_sample_vectors + (design->rank + response) * design->stride;
}

static void multiply_by_calls(LcSampleGram *gram, const LcSet *set)
{
    const LcTestContext *context = set->context;
    size_t stride = gram->images.stride;
    for (size_t r = 0; r < set->shape.n_responses && lc_may_continue(set->stop, NULL); r++) {
        float *image = lc_row(gram->images, r);
        lc_sample_bytes_multiply(&gram->bytes, gram->scales, response_of(set, r), image);
        for (size_t effect = 0; effect < set->shape.n_fixed_effects; effect++) {
            const float *basis = context->float_sample_vectors + effect * stride;
            context->simd->add_scaled(-context->simd->dot(basis, image, stride), basis, stride,
                                      image);
        }
    }
}

double lc_sample_gram_exact_form(const LcSampleGram *gram, const float *x)
{
    return lc_sample_bytes_multiply(&gram->bytes, gram->scales, x, NULL);
}

void lc_sample_gram_multiply(LcSampleGram *gram, const LcSet *set, LcSymmetric matrix)
{
    if (gram->is_from_bytes) {
        multiply_by_calls(gram, set);
        return;
    }
    const LcSimd *simd = set->context->simd;
    memset(gram->images.values, 0, set->shape.n_responses * gram->images.stride * sizeof(float));
    for (size_t i = 0; i < matrix.size && lc_may_continue(set->stop, NULL); i++) {
        float *row = matrix.values + i * matrix.stride;
        size_t padded = lc_round_up(i + 1, LC_MATRIX_PADDING);
        memset(row + i + 1, 0, (padded - i - 1) * sizeof *row);
        for (size_t r = 0; r < set->shape.n_responses; r++) {
            const float *b = response_of(set, r);
            simd->add_scaled(b[i], row, padded, lc_row(gram->images, r));
            lc_row(gram->images, r)[i] = simd->dot(row, b, padded);
        }
    }
}

double lc_sample_gram_response(const LcSampleGram *gram, const LcSet *set, size_t response,
                               bool is_multiplied, float *vector)
{
    const float *b = response_of(set, response), *image = lc_row(gram->images, response);
    size_t padded = lc_round_up(set->shape.n_samples, LC_MATRIX_PADDING);
    double mean = 0;
    for (size_t i = 0; is_multiplied && i < padded; i++)
        mean += (double)b[i] * image[i];
    for (size_t i = 0; i < padded; i++)
        vector[i] = mean > 0 ? (float)(image[i] - mean * b[i]) : b[i];
    return fmax(mean, 0);
}
