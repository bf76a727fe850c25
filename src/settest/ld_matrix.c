#include "settest/ld_matrix.h"

#include "locinet/processor.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    BLOCK_VARIANTS = 256 /* that are expanded to floats at a time, for ZZ' */
};

/* Products of bytes keep Z'Z the cheaper one until it is a quarter larger than ZZ'. */
size_t lc_ld_matrix_limit(size_t n_samples)
{
    return n_samples + n_samples / 4;
}

size_t lc_ld_matrix_size(size_t n_samples, size_t n_variants)
{
    return n_variants <= lc_ld_matrix_limit(n_samples) ? n_variants : n_samples;
}

LcLdMatrix lc_ld_matrix_lay_out(size_t n_samples, size_t n_variants, LcArena *arena)
{
    size_t size = lc_ld_matrix_size(n_samples, n_variants);
    size_t stride = lc_round_up(size, LC_MATRIX_PADDING);
    size_t padded = lc_padded_samples(n_samples);
    LcLdMatrix ld = {.matrix = {LC_TAKE(arena, float, (stride * stride)), size, stride}};
    ld.weights = LC_TAKE(arena, float, padded);
    ld.scales = LC_TAKE(arena, double, n_variants);
    if (size < n_variants) {
        ld.floats = LC_TAKE(arena, float, (BLOCK_VARIANTS * padded));
        return ld;
    }
    size_t n_rows = ld.bytes.n_rows = lc_round_up(size, LC_ROW_GROUP);
    size_t block = MIN(LC_BYTE_BLOCK_SAMPLES, lc_round_up(n_samples, LC_BYTE_PADDING));
    ld.floats = LC_TAKE(arena, float, (size * MIN(LC_BLOCK_COLUMNS, padded)));
    ld.means = LC_TAKE(arena, double, size);
    ld.factors = LC_TAKE(arena, int8_t, block);
    ld.bytes.left = LC_TAKE(arena, uint8_t, (n_rows * block));
    ld.bytes.right = LC_TAKE(arena, int8_t, (n_rows * block));
    ld.bytes.starts = LC_TAKE(arena, int32_t, (n_rows * LC_BYTE_STARTS));
    return ld;
}

/* Turns the integer sums of products of (allele count - 1) into correlations, in place. The
 * subtraction cancels most digits for a rare variant, and so is done in double precision. */
LC_FOR_EACH_PROCESSOR
static void center_and_scale(const LcLdMatrix *ld, double n_samples)
{
    const double *restrict means = ld->means, *restrict scales = ld->scales;
    for (size_t i = 0; i < ld->matrix.size; i++) {
        float *restrict row = ld->matrix.values + i * ld->matrix.stride;
        double total = n_samples * means[i], scale = scales[i];
        for (size_t j = 0; j <= i; j++) {
            int32_t sum = 0;
            memcpy(&sum, &row[j], sizeof sum);
            row[j] = (float)((sum - total * means[j]) * scale * scales[j]);
        }
    }
}

/* Z'Z from exact products of bytes, where no call is missing. */
static void form_from_bytes(LcLdMatrix *ld, const LcSimd *simd, const LcCalls *calls,
                            const LcStop *stop)
{
    LcByteRows *rows = &ld->bytes;
    rows->left_factors = rows->right_factors = ld->factors;
    for (size_t first = 0; first < calls->n_samples && lc_may_continue(stop, NULL);
         first += LC_BYTE_BLOCK_SAMPLES) {
        size_t count = MIN(LC_BYTE_BLOCK_SAMPLES, calls->n_samples - first);
        rows->n_samples = lc_round_up(count, LC_BYTE_PADDING);
        memset(ld->factors, 1, rows->n_samples);
        for (size_t padding = count; padding < rows->n_samples; padding++)
            ld->factors[lc_byte_place(simd->vector_bytes, padding)] = 0;
        for (uint32_t row = 0; row < rows->n_rows; row++) {
            simd->fill_bytes(lc_calls_row(calls, row < calls->n_variants ? row : 0) + first / 4,
                             row, rows);
            simd->finish_bytes(row, rows);
        }
        simd->add_byte_products(rows, ld->matrix);
    }
    for (uint32_t v = 0; v < calls->n_variants; v++) {
        const double *score = calls->scores[v].of;
        double step = score[LC_CALL_ONE] - score[LC_CALL_ZERO];
        ld->means[v] = -score[LC_CALL_ONE] / step;
        ld->scales[v] *= step;
    }
    center_and_scale(ld, (double)calls->n_samples);
    /* The rows that fill up the last group have left their products in the matrix's padding. */
    LcSymmetric matrix = ld->matrix;
    for (size_t i = rows->n_rows - LC_ROW_GROUP; i < rows->n_rows; i++) {
        size_t n_kept = i < matrix.size ? i + 1 : 0;
        memset(matrix.values + i * matrix.stride + n_kept, 0,
               (matrix.stride - n_kept) * sizeof(float));
    }
}

/* Writes rows of Z' for `count` variants from `first` on, over some of the samples. */
static void expand(const LcLdMatrix *ld, const LcSimd *simd, const LcCalls *calls, uint32_t first,
                   size_t count, size_t first_sample, size_t n_samples)
{
    for (uint32_t v = first; v < first + count; v++) {
        LcCallScores scores = calls->scores[v];
        for (int call = 0; call < 4; call++)
            scores.of[call] *= ld->scales[v];
        simd->expand(lc_calls_row(calls, v) + first_sample / 4, &scores, ld->weights, n_samples,
                     ld->floats + (v - first) * n_samples);
    }
}

void lc_ld_matrix_form(LcLdMatrix *ld, const LcSimd *simd, const LcCalls *calls, const LcStop *stop)
{
    LcSymmetric matrix = ld->matrix;
    memset(matrix.values, 0, matrix.stride * matrix.stride * sizeof(float));
    /* The squares of a variant's standardized calls add up to the number of called samples. */
    bool is_complete = true;
    for (uint32_t v = 0; v < calls->n_variants; v++) {
        uint32_t n_missing =
            lc_count_calls(lc_calls_row(calls, v), calls->n_samples).of[LC_CALL_MISSING];
        ld->scales[v] = 1 / sqrt((double)(calls->n_samples - n_missing));
        is_complete &= n_missing == 0;
    }
    bool is_by_variant = matrix.size == calls->n_variants;
    if (is_by_variant && is_complete && simd->add_byte_products) {
        form_from_bytes(ld, simd, calls, stop);
        return;
    }
    size_t padded = lc_padded_samples(calls->n_samples);
    for (size_t i = 0; i < padded; i++)
        ld->weights[i] = 1;
    /* The sum runs over blocks of samples for Z'Z, and over blocks of variants for ZZ'. */
    size_t n_terms = is_by_variant ? padded : calls->n_variants;
    size_t block = is_by_variant ? LC_BLOCK_COLUMNS : BLOCK_VARIANTS;
    for (size_t first = 0; first < n_terms && lc_may_continue(stop, NULL); first += block) {
        size_t count = MIN(block, n_terms - first);
        if (is_by_variant)
            expand(ld, simd, calls, 0, calls->n_variants, first, count);
        else
            expand(ld, simd, calls, (uint32_t)first, count, 0, padded);
        cblas_ssyrk(CblasRowMajor, CblasLower, is_by_variant ? CblasNoTrans : CblasTrans,
                    (int)matrix.size, (int)count, 1, ld->floats,
                    (int)(is_by_variant ? count : padded), 1, matrix.values, (int)matrix.stride);
    }
}
