#include "settest/ld_matrix.h"

#include "locinet/processor.h"
#include "settest/rank_update.h"
#include "settest/short_gram.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    BLOCK_VARIANTS = 512 /* that are expanded to floats at a time, for ZZ' */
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
    size_t stride = lc_padded_samples(size); /* so that its rows can be multiplied like samples */
    size_t padded = lc_padded_samples(n_samples);
    LcLdMatrix ld = {.matrix = {LC_TAKE(arena, float, (stride * stride)), size, stride}};
    ld.square = (LcSymmetric){LC_TAKE(arena, float, (stride * stride)), size, stride};
    ld.shorts = lc_short_rows_lay_out(size, arena);
    ld.zeros = LC_TAKE(arena, float, LC_BLOCK_COLUMNS);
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

/* Z'Z from exact products of bytes, where every sample has 0, 1 or 2 copies. */
static void form_from_bytes(LcLdMatrix *ld, const LcSimd *simd, const LcCalls *calls,
                            const LcStop *stop)
{
    LcSymmetric matrix = ld->matrix;
    memset(matrix.values, 0, matrix.stride * matrix.stride * sizeof(float));
    LcByteRows *rows = &ld->bytes;
    rows->stop = stop;
    rows->left_factors = rows->right_factors = ld->factors;
    for (size_t first = 0; first < calls->n_samples && lc_may_continue(stop, NULL);
         first += LC_BYTE_BLOCK_SAMPLES) {
        size_t count = MIN(LC_BYTE_BLOCK_SAMPLES, calls->n_samples - first);
        rows->n_samples = lc_round_up(count, LC_BYTE_PADDING);
        memset(ld->factors, 1, rows->n_samples);
        for (size_t padding = count; padding < rows->n_samples; padding++)
            ld->factors[lc_byte_place(simd->vector_bytes, padding)] = 0;
        for (uint32_t row = 0; row < rows->n_rows; row++)
            simd->fill_bytes(lc_calls_row(calls, row < calls->n_variants ? row : 0) + first / 4,
                             NULL, row, rows);
        simd->add_byte_products(rows, matrix);
    }
    for (uint32_t v = 0; v < calls->n_variants; v++) {
        const double *score = calls->scores[v].of;
        double step = lc_allele_step(calls, v);
        ld->means[v] = -score[LC_CALL_ONE] / step;
        ld->scales[v] *= step;
    }
    center_and_scale(ld, (double)calls->n_samples);
    /* The rows that fill up the last group have left their products in the matrix's padding. */
    for (size_t i = rows->n_rows - LC_ROW_GROUP; i < rows->n_rows; i++) {
        size_t n_kept = i < matrix.size ? i + 1 : 0;
        memset(matrix.values + i * matrix.stride + n_kept, 0,
               (matrix.stride - n_kept) * sizeof(float));
    }
}

/* Adds to `gram` the products of all pairs of `rows`, over at most LC_BLOCK_COLUMNS columns. The
 * errors of 16 bits are far below this test's tolerance. */
static void add_row_products(LcLdMatrix *ld, const LcSimd *simd, LcFloatRows rows, size_t n_columns,
                             const LcStop *stop, LcSymmetric gram)
{
    if (!simd->add_short_products) {
        lc_rank_update_float((LcRankUpdate){gram.size, n_columns, rows.stride, true, stop}, 1,
                             rows.values, NULL, gram.values, gram.stride);
        return;
    }
    memset(ld->zeros, 0, n_columns * sizeof(float));
    ld->shorts.n_columns = n_columns;
    ld->shorts.stop = stop;
    for (size_t row = 0; row < ld->shorts.n_rows; row++)
        simd->fill_shorts(row < gram.size ? lc_row(rows, row) : ld->zeros,
                          lc_row_dither(ld->dither, row), row, &ld->shorts);
    simd->add_short_products(&ld->shorts, gram);
}

void lc_ld_matrix_form_from_rows(LcLdMatrix *ld, const LcSimd *simd, const LcVariantRows *source,
                                 const LcStop *stop)
{
    LcSymmetric matrix = ld->matrix;
    memset(matrix.values, 0, matrix.stride * matrix.stride * sizeof(float));
    bool is_by_variant = matrix.size == source->n_variants;
    size_t padded = lc_padded_samples(source->n_samples);
    /* The sum runs over blocks of samples for Z'Z, and over blocks of variants for ZZ'. */
    size_t n_terms = is_by_variant ? padded : lc_padded_samples(source->n_variants);
    size_t block = is_by_variant ? LC_BLOCK_COLUMNS : BLOCK_VARIANTS;
    for (size_t first = 0; first < n_terms && lc_may_continue(stop, NULL); first += block) {
        LcSpan terms = {first, MIN(block, n_terms - first)};
        if (is_by_variant)
            source->fill(source->context, (LcSpan){0, source->n_variants}, terms, ld->floats);
        else
            lc_fill_by_sample(source, terms, (LcSpan){0, padded}, ld->floats);
        add_row_products(ld, simd, (LcFloatRows){ld->floats, terms.count}, terms.count, stop,
                         matrix);
    }
    /* Restoring the exact trace takes out the part of the rounding that all entries share. */
    double trace = 0;
    for (size_t i = 0; i < matrix.size; i++)
        trace += matrix.values[i * matrix.stride + i];
    for (size_t i = 0; i < matrix.size; i++)
        cblas_sscal((int)i + 1, (float)((double)source->n_variants / trace),
                    matrix.values + i * matrix.stride, 1);
}

typedef struct {
    const LcCalls *calls;
    const double *scales;
} ScaledCalls;

static void fill_scaled(const void *context, LcSpan variants, LcSpan samples, float *rows)
{
    const ScaledCalls *scaled = context;
    for (size_t v = variants.first; v < variants.first + variants.count; v++, rows += samples.count)
        lc_fill_standardized(scaled->calls, v, scaled->scales[v], samples, rows);
}

void lc_ld_matrix_form(LcLdMatrix *ld, const LcSimd *simd, const LcCalls *calls, const LcStop *stop)
{
    /* The squares of a variant's standardized calls add up to the number of called samples. */
    bool suits_bytes = ld->matrix.size == calls->n_variants && simd->add_byte_products;
    for (uint32_t v = 0; v < calls->n_variants; v++) {
        uint32_t n_missing =
            lc_count_calls(lc_calls_row(calls, v), calls->n_samples).of[LC_CALL_MISSING];
        ld->scales[v] = 1 / sqrt((double)(calls->n_samples - n_missing));
        suits_bytes &= n_missing == 0 && !lc_has_fractions(calls, v);
    }
    LcVariantRows source = {calls->n_samples, calls->n_variants, fill_scaled,
                            &(ScaledCalls){calls, ld->scales}};
    if (suits_bytes)
        form_from_bytes(ld, simd, calls, stop);
    else
        lc_ld_matrix_form_from_rows(ld, simd, &source, stop);
}

void lc_ld_matrix_square(LcLdMatrix *ld, const LcSimd *simd, const LcStop *stop)
{
    LcFloatRows rows = {ld->matrix.values, ld->matrix.stride};
    lc_mirror_lower_triangle(rows, ld->matrix.size);
    memset(ld->square.values, 0, rows.stride * rows.stride * sizeof(float));
    for (size_t first = 0; first < rows.stride && lc_may_continue(stop, NULL);
         first += LC_BLOCK_COLUMNS)
        add_row_products(ld, simd, lc_rows_from(rows, 0, first),
                         MIN(LC_BLOCK_COLUMNS, rows.stride - first), stop, ld->square);
}

double lc_trace_of_product(LcSymmetric a, LcSymmetric b)
{
    double sum = 0;
    for (size_t i = 0; i < a.size; i++) {
        const float *x = a.values + i * a.stride, *y = b.values + i * b.stride;
        sum += 2.0 * cblas_sdot((int)i, x, 1, y, 1) + (double)x[i] * y[i];
    }
    return sum;
}
