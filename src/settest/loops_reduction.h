/* Householder reduction of a symmetric matrix to a band matrix, in single precision. simd.h has the
 * contracts.
 *
 * Reduction to tridiagonal form takes a pass over the matrix for each row, so memory traffic limits
 * its speed. Reduction to a band takes one pass for each LC_ROW_GROUP rows, and the likelihood is
 * almost as cheap to evaluate on a band.
 *
 * The rows are reduced from the last to the first, a group at a time. A group's update of the rest
 * of the matrix is delayed, so that one pass can both apply it and multiply the matrix by the next
 * group's Householder vectors. */
#pragma once

#include "settest/loops_fixed_point.h"

#include <math.h>
#include <string.h>

/* A row whose squared length is less than this counts as 0. It is far below the matrix's rounding
 * error, and the squares of its entries are close to underflow. */
static const float NEGLIGIBLE_SQUARE = 1e-24F;

static void mirror_diagonal_blocks(LcSymmetric matrix)
{
    for (size_t i = 0; i < matrix.size; i++) {
        for (size_t j = i - i % LC_MATRIX_PADDING; j < i; j++)
            matrix.values[j * matrix.stride + i] = matrix.values[i * matrix.stride + j];
    }
}

/* Overwrites the first `count` values with the Householder vector u for which I - uu' makes all of
 * them 0 but the last, and returns what the last becomes. The others up to `padded` become 0. */
INLINE float make_reflector(float *values, int count, size_t padded)
{
    Floats *vectors = (Floats *)values;
    Words places = {EACH_FOUR(LANE_NUMBERS)};
    float last = values[count - 1];
    for (int v = count / LANES; v < (int)padded / LANES; v++)
        vectors[v] = (Floats)((Words)vectors[v] & (places + v * LANES < count));
    float square = dot(values, values, padded);
    float image = square < NEGLIGIBLE_SQUARE ? 0 : -copysignf(sqrtf(square), last);
    float scale = square < NEGLIGIBLE_SQUARE ? 0 : 1 / sqrtf(square - image * last);
    Words images = (Words)(image - (Floats){0});
    for (int v = 0; v < (int)padded / LANES; v++, places += LANES)
        vectors[v] = (vectors[v] - (Floats)(images & (places == count - 1))) * scale;
    return image;
}

INLINE void reflect(const float *u, size_t count, float *vector)
{
    size_t padded = lc_round_up(count, LC_MATRIX_PADDING);
    add_scaled(-dot(u, vector, padded), u, padded, vector);
}

/* The number of leading columns that a row's reflector acts on: all that lie outside the band, and
 * the outermost one inside it. */
static size_t reflected_columns(size_t row)
{
    return row < LC_BANDWIDTH ? 0 : row - LC_BANDWIDTH + 1;
}

/* Reduces the group of rows from `first` on, the last row first. Writes their entries to `band`,
 * and leaves each row's Householder vector in its place. */
static void reduce_group(LcFloatRows matrix, size_t first, double *band)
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
        entries[LC_BANDWIDTH] = make_reflector(row, (int)count, padded);
        for (size_t above = first; above < i; above++)
            reflect(row, count, lc_row(matrix, above));
    }
}

/* Copies a Householder vector, and zeroes the row for its product. */
INLINE void hand_over(const float *reflector, size_t padded, float *copy, float *product)
{
    for (size_t v = 0; v < padded / LANES; v++) {
        ((Floats *)copy)[v] = ((const Floats *)reflector)[v];
        ((Floats *)product)[v] = (Floats){0};
    }
}

/* Applies the delayed update to the group of rows from `first` on, which is reduced next. */
static void apply_delayed_update(LcFloatRows matrix, size_t first, LcFloatRows work)
{
    float factors[2 * GROUP][GROUP];
    for (size_t t = 0; t < GROUP; t++) {
        for (size_t r = 0; r < GROUP; r++) {
            factors[V + t][r] = -lc_row(work, W + t)[first + r];
            factors[W + t][r] = -lc_row(work, V + t)[first + r];
        }
    }
    add_combination(work, factors, lc_round_up(first + GROUP, LC_MATRIX_PADDING),
                    lc_rows_from(matrix, first, 0));
}

/* The dot product of row `u` of U with row `w` of the new W. See prepare_update(). */
static float dot_with_w(float coefficients[2 * GROUP][GROUP], size_t w,
                        float dots[2 * GROUP][GROUP], size_t u)
{
    float sum = 0;
    for (size_t t = 0; t < (size_t)2 * GROUP; t++)
        sum += coefficients[t][w] * dots[t][u];
    return sum;
}

/* Makes the next V and W from U and P. Reflecting a matrix M by I - uu' on both sides gives
 *
 *   M - uw' - wu', with w = Mu - (u'Mu / 2) u.
 *
 * Here M includes the updates of the group's earlier reflectors, which P does not, so each w is a
 * linear combination of the rows of U and P. With `terms` for those eight rows, row u of W is the
 * sum of coefficients[t][u] terms[t], and dots[t][u] is the dot product of terms[t] with row u of
 * U. */
static void prepare_update(size_t padded, LcFloatRows work)
{
    _Alignas(16) float dots[2 * GROUP][GROUP] = {0};
    float coefficients[2 * GROUP][GROUP] = {0};
    LcFloatRows terms = lc_rows_from(work, U, 0);
    add_dots_inline(terms, terms, (size_t)2 * GROUP, padded, (LcFloatRows){dots[0], GROUP});
    for (size_t u = GROUP; u-- > 0;) {
        coefficients[GROUP + u][u] = 1;
        for (size_t before = u + 1; before < GROUP; before++) {
            coefficients[before][u] -= dot_with_w(coefficients, before, dots, u);
            for (size_t t = 0; t < (size_t)2 * GROUP; t++)
                coefficients[t][u] -= coefficients[t][before] * dots[before][u];
        }
        coefficients[u][u] -= dot_with_w(coefficients, u, dots, u) / 2;
        hand_over(lc_row(work, U + u), padded, lc_row(work, V + u), lc_row(work, W + u));
    }
    add_combination(terms, coefficients, padded, lc_rows_from(work, W, 0));
}

static float reduce_to_band(LcSymmetric matrix, float least, float *work, const LcStop *stop,
                            double *band)
{
    LcFloatRows rows = {matrix.values, matrix.stride};
    LcFloatRows vectors = {work, lc_reduction_stride(matrix.stride)};
    memset(work, 0,
           (least < INFINITY ? lc_reduction_work(matrix.stride) : U * vectors.stride) *
               sizeof *work);
    mirror_diagonal_blocks(matrix);
    FixedPoint fixed = {.least = least, .mean = INFINITY};
    for (size_t left = lc_round_up(matrix.size, GROUP) - GROUP; lc_may_continue(stop, NULL);
         left -= GROUP) {
        apply_delayed_update(rows, left, vectors);
        reduce_group(rows, left, band);
        if (left == 0)
            break;
        size_t padded = lc_round_up(left, LC_MATRIX_PADDING);
        for (size_t r = 0; r < GROUP; r++)
            hand_over(lc_row(rows, left + r), padded, lc_row(vectors, U + r),
                      lc_row(vectors, P + r));
        /* The first group's rows are short even where a few eigenvalues dominate. */
        if (left + 2 * (size_t)GROUP <= matrix.size)
            update_in_fixed_point(rows, left, band, vectors, &fixed);
        update_and_multiply((LcSymmetric){matrix.values, left, matrix.stride}, fixed.n_rows,
                            vectors);
        prepare_update(padded, vectors);
    }
    return sqrtf(fixed.pass_variance + fixed.dither_variance);
}

static void to_band_basis(LcSymmetric reflectors, float *vector)
{
    for (size_t i = reflectors.size - 1; i >= LC_BANDWIDTH; i--)
        reflect(reflectors.values + i * reflectors.stride, reflected_columns(i), vector);
}

static void from_band_basis(LcSymmetric reflectors, float *vector)
{
    for (size_t i = LC_BANDWIDTH; i < reflectors.size; i++)
        reflect(reflectors.values + i * reflectors.stride, reflected_columns(i), vector);
}
