#include "settest/reduce.h"

#include <math.h>
#include <string.h>

/* Squares of anything smaller are near the end of a float's range, and far below its noise. */
static const float NEGLIGIBLE_SQUARE = 1e-24F;

static void mirror_diagonal_blocks(LcSymmetric matrix)
{
    for (size_t i = 0; i < matrix.size; i++) {
        for (size_t j = i - i % LC_MATRIX_PADDING; j < i; j++)
            matrix.values[j * matrix.stride + i] = matrix.values[i * matrix.stride + j];
    }
}

/* Overwrites the first `count` values with the u for which I - uu' takes them to a multiple of the
 * last unit vector, and returns that multiple. The values after them are zero. */
static float make_reflector(const LcVectorCode *code, float *values, size_t count)
{
    size_t padded = lc_round_up(count, LC_MATRIX_PADDING);
    float square = code->dot(values, values, padded);
    if (square < NEGLIGIBLE_SQUARE) {
        memset(values, 0, count * sizeof *values);
        return 0;
    }
    float last = values[count - 1];
    float image = -copysignf(sqrtf(square), last);
    float scale = 1 / sqrtf(square - image * last);
    for (size_t j = 0; j < padded; j++)
        values[j] *= scale;
    values[count - 1] = (last - image) * scale;
    return image;
}

static void reflect(const LcVectorCode *code, const float *u, size_t count, float *vector)
{
    size_t padded = lc_round_up(count, LC_MATRIX_PADDING);
    code->add_scaled(-code->dot(u, vector, padded), u, padded, vector);
}

/* How many columns lie before the outermost entry of a row's band, and that entry itself. */
static size_t reflected_columns(size_t row)
{
    return row < LC_BANDWIDTH ? 0 : row - LC_BANDWIDTH + 1;
}

/* Moves a group of rows into the band, the last first, and leaves their reflectors in their place.
 */
static void reduce_group(const LcVectorCode *code, LcFloatRows matrix, size_t first, double *band)
{
    size_t padded = lc_round_up(first + LC_ROW_GROUP, LC_MATRIX_PADDING);
    for (size_t i = first + LC_ROW_GROUP; i-- > first;) {
        float *row = lc_row(matrix, i);
        double *entries = band + i * LC_BAND_ENTRIES;
        for (size_t d = 0; d < LC_BAND_ENTRIES; d++)
            entries[d] = d <= i ? row[i - d] : 0;
        size_t count = reflected_columns(i);
        if (count == 0)
            continue;
        memset(row + count, 0, (padded - count) * sizeof *row);
        entries[LC_BANDWIDTH] = make_reflector(code, row, count);
        for (size_t above = first; above < i; above++)
            reflect(code, row, count, lc_row(matrix, above));
    }
}

/* The groups of rows in the work. The matrix still lacks the last step's update, V'W + W'V. U holds
 * the next reflectors, and P their products with the matrix. */
enum {
    GROUP = LC_ROW_GROUP,
    V = 0,
    W = GROUP,
    U = 2 * GROUP,
    P = 3 * GROUP,
};

static void catch_up(const LcVectorCode *code, LcFloatRows matrix, size_t first, LcFloatRows work)
{
    float factors[2 * GROUP][GROUP];
    for (size_t t = 0; t < GROUP; t++) {
        for (size_t r = 0; r < GROUP; r++) {
            factors[V + t][r] = -lc_row(work, W + t)[first + r];
            factors[W + t][r] = -lc_row(work, V + t)[first + r];
        }
    }
    code->add_combination(work, factors, lc_round_up(first + GROUP, LC_MATRIX_PADDING),
                          lc_rows_from(matrix, first, 0));
}

/* The product of reflector `u` and the mix of the rows of U and P in column `w` of `mixes`. */
static float mixed_dot(float mixes[2 * GROUP][GROUP], size_t w, float dots[2 * GROUP][GROUP],
                       size_t u)
{
    float sum = 0;
    for (size_t t = 0; t < (size_t)2 * GROUP; t++)
        sum += mixes[t][w] * dots[t][u];
    return sum;
}

/* Each reflector u updates the matrix A by u w' + w u', with w = Au - (u'Au / 2) u. Its A is what
 * the reflectors before it left, so its w is a mix of the rows of U and P. */
static void prepare_update(const LcVectorCode *code, size_t padded, LcFloatRows work)
{
    _Alignas(16) float dots[2 * GROUP][GROUP] = {0};
    float mixes[2 * GROUP][GROUP] = {0};
    LcFloatRows terms = lc_rows_from(work, U, 0);
    code->add_dots(terms, terms, (size_t)2 * GROUP, padded, (LcFloatRows){dots[0], GROUP});
    for (size_t u = GROUP; u-- > 0;) {
        mixes[GROUP + u][u] = 1;
        for (size_t before = u + 1; before < GROUP; before++) {
            mixes[before][u] -= mixed_dot(mixes, before, dots, u);
            for (size_t t = 0; t < (size_t)2 * GROUP; t++)
                mixes[t][u] -= mixes[t][before] * dots[before][u];
        }
        mixes[u][u] -= mixed_dot(mixes, u, dots, u) / 2;
        memcpy(lc_row(work, V + u), lc_row(work, U + u), padded * sizeof(float));
        memset(lc_row(work, W + u), 0, padded * sizeof(float));
    }
    code->add_combination(terms, mixes, padded, lc_rows_from(work, W, 0));
}

void lc_reduce(const LcVectorCode *code, LcSymmetric matrix, float *work, const LcStop *stop,
               double *band)
{
    LcFloatRows rows = {matrix.values, matrix.stride};
    LcFloatRows vectors = {work, matrix.stride};
    memset(work, 0, LC_REDUCE_WORK * matrix.stride * sizeof *work);
    mirror_diagonal_blocks(matrix);
    for (size_t left = lc_round_up(matrix.size, GROUP) - GROUP; lc_may_continue(stop, NULL);
         left -= GROUP) {
        catch_up(code, rows, left, vectors);
        reduce_group(code, rows, left, band);
        if (left == 0)
            break;
        size_t padded = lc_round_up(left, LC_MATRIX_PADDING);
        for (size_t r = 0; r < GROUP; r++) {
            memcpy(lc_row(vectors, U + r), lc_row(rows, left + r), padded * sizeof *work);
            memset(lc_row(vectors, P + r), 0, padded * sizeof *work);
        }
        code->update_and_multiply((LcSymmetric){matrix.values, left, matrix.stride}, vectors);
        prepare_update(code, padded, vectors);
    }
}

void lc_reduce_vector(const LcVectorCode *code, LcSymmetric reflectors, float *vector)
{
    for (size_t i = reflectors.size - 1; i >= LC_BANDWIDTH; i--)
        reflect(code, reflectors.values + i * reflectors.stride, reflected_columns(i), vector);
}

void lc_restore_vector(const LcVectorCode *code, LcSymmetric reflectors, float *vector)
{
    for (size_t i = LC_BANDWIDTH; i < reflectors.size; i++)
        reflect(code, reflectors.values + i * reflectors.stride, reflected_columns(i), vector);
}
