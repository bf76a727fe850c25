/* The passes over the matrix for loops_reduction.h, and the loops that factor and solve the band,
 * whose contracts are in simd.h. */
#pragma once

#include "settest/loops_rows.h"

/* Where four groups of rows begin in the work. (This V and this P are not those of set_test.c.) V
 * has the previous group's Householder vectors, whose update, matrix -= V'W + W'V, is still to be
 * applied. U has the current group's, and P = U times the matrix. */
enum {
    GROUP = LC_ROW_GROUP,
    V = 0,
    W = GROUP,
    U = 2 * GROUP,
    P = 3 * GROUP,
};

enum {
    TERMS = 2 * LC_ROW_GROUP,
    /* With 32 registers, a patch can be multiplied by U on both sides while it is in them. */
    HAS_ROOM_FOR_DOTS = LANES == 16,
    PATCH_VECTORS = HAS_ROOM_FOR_DOTS ? 2 : 3,
};

/* A piece of the matrix that is held in registers: a group of rows, up to PATCH_VECTORS vectors
 * wide. */
typedef Floats Patch[LC_ROW_GROUP][PATCH_VECTORS];

INLINE void add_multiple(float factor, const Floats *terms, size_t width, Floats *sums)
{
    Floats factors = factor - (Floats){0};
    KEEP(factors);
    UNROLLED
    for (size_t v = 0; v < width; v++)
        sums[v] += factors * terms[v];
}

/* add_combination() over `width` vectors. It also leaves the new values in `patch`. */
INLINE void combine_patch(LcFloatRows terms, float factors[TERMS][LC_ROW_GROUP], size_t width,
                          LcFloatRows group, Patch patch)
{
    UNROLLED
    for (size_t i = 0; i < LC_ROW_GROUP * width; i++)
        patch[i / width][i % width] = ((Floats *)lc_row(group, i / width))[i % width];
    UNROLLED
    for (size_t t = 0; t < TERMS; t++) {
        Floats term[PATCH_VECTORS];
        UNROLLED
        for (size_t v = 0; v < width; v++)
            term[v] = ((const Floats *)terms.values)[v];
        UNROLLED
        for (size_t r = 0; r < LC_ROW_GROUP; r++)
            add_multiple(factors[t][r], term, width, patch[r]);
        terms.values += terms.stride;
        KEEP_POINTER(terms.values);
    }
    UNROLLED
    for (size_t i = 0; i < LC_ROW_GROUP * width; i++)
        ((Floats *)lc_row(group, i / width))[i % width] = patch[i / width][i % width];
}

/* Adds to each row r of `group` the sum of factors[t][r] times row t of `terms`. */
static void add_combination(LcFloatRows terms, float factors[TERMS][LC_ROW_GROUP], size_t count,
                            LcFloatRows group)
{
    enum {
        WIDTH = MIN(2, LC_MATRIX_PADDING / LANES)
    };
    Patch patch;
    for (size_t j = 0; j < count; j += (size_t)WIDTH * LANES)
        combine_patch(lc_rows_from(terms, 0, j), factors, WIDTH, lc_rows_from(group, 0, j), patch);
}

/* Subtracts V'W + W'V from a patch, and adds U times the new patch to the same columns of P.
 * `factors` has the entries of -W, -V and U that belong to the patch's rows. The patch's first
 * `n_dotted` vectors times U are added to `dots`. */
INLINE void update_patch(LcFloatRows vectors, float factors[][LC_ROW_GROUP], size_t width,
                         LcFloatRows group, size_t n_dotted, Floats dots[][LC_ROW_GROUP])
{
    Patch patch;
    KEEP_POINTER(factors);
    combine_patch(vectors, factors, width, group, patch);
    float *reflector = lc_row(vectors, TERMS);
    UNROLLED
    for (size_t u = 0; u < LC_ROW_GROUP; u++, reflector += vectors.stride) {
        KEEP_POINTER(reflector);
        Floats *product = (Floats *)(reflector + LC_ROW_GROUP * vectors.stride);
        Floats sums[PATCH_VECTORS];
        UNROLLED
        for (size_t v = 0; v < width; v++)
            sums[v] = product[v];
        UNROLLED
        for (size_t r = 0; r < LC_ROW_GROUP; r++)
            add_multiple(factors[TERMS + u][r], patch[r], width, sums);
        UNROLLED
        for (size_t v = 0; v < width; v++)
            product[v] = sums[v];
        UNROLLED
        for (size_t v = 0; HAS_ROOM_FOR_DOTS && v < n_dotted; v++) {
            Floats entries = ((Floats *)reflector)[v];
            KEEP(entries);
            UNROLLED
            for (size_t r = 0; r < LC_ROW_GROUP; r++)
                dots[u][r] += entries * patch[r][v];
        }
    }
}

/* update_and_multiply() for the group of rows at `row`, over the columns in [from, to) up to the
 * end of the diagonal block.
 *
 * Only the lower triangle is stored, so the entries left of the diagonal block also stand for their
 * mirror images, whose dot products with U add to P at the group's own rows. The diagonal block is
 * stored whole, and needs no such step. */
INLINE void update_group(LcFloatRows matrix, LcFloatRows vectors, size_t row, size_t from,
                         size_t to)
{
    _Alignas(Four) float factors[TERMS + LC_ROW_GROUP][LC_ROW_GROUP];
    UNROLLED
    for (size_t t = 0; t < TERMS + LC_ROW_GROUP; t++) {
        Four entries = *(Four *)(lc_row(vectors, t < TERMS ? (t + LC_ROW_GROUP) % TERMS : t) + row);
        *(Four *)factors[t] = t < TERMS ? -entries : entries;
    }
    Floats dots[LC_ROW_GROUP][LC_ROW_GROUP] = {0};
    size_t diagonal = row - row % LANES;
    size_t j = from;
    for (; j + (size_t)PATCH_VECTORS * LANES <= MIN(to, diagonal);
         j += (size_t)PATCH_VECTORS * LANES)
        update_patch(lc_rows_from(vectors, 0, j), factors, PATCH_VECTORS,
                     lc_rows_from(matrix, row, j), PATCH_VECTORS, dots);
    UNROLLED
    for (size_t width = 1; width <= PATCH_VECTORS; width++) {
        if (j < to && j + width * LANES == diagonal + LANES)
            update_patch(lc_rows_from(vectors, 0, j), factors, width, lc_rows_from(matrix, row, j),
                         width - 1, dots);
    }
    LcFloatRows products = lc_rows_from(vectors, TERMS + LC_ROW_GROUP, row);
    UNROLLED
    for (size_t u = 0; HAS_ROOM_FOR_DOTS && u < LC_ROW_GROUP; u++)
        *(Four *)lc_row(products, u) += sum_each(dots[u]);
    if (!HAS_ROOM_FOR_DOTS)
        add_dots_inline(lc_rows_from(matrix, row, from), lc_rows_from(vectors, TERMS, from),
                        LC_ROW_GROUP, MIN(to, diagonal) - from, products);
}

/* Subtracts V'W + W'V from the rows from `first` up to `size`, and then adds U times the new
 * matrix to P. U must be 0 from column `size` on, and the diagonal blocks of LC_MATRIX_PADDING rows
 * must hold both of their triangles. */
__attribute__((noinline)) static void update_and_multiply(LcSymmetric matrix, size_t first,
                                                          LcFloatRows vectors)
{
    /* At a time, so that V, W, U and P stay in the cache. Patches fill them exactly. */
    enum {
        COLUMNS = HAS_ROOM_FOR_DOTS ? 512 : 1056
    };
    for (size_t from = 0; from < matrix.size; from += COLUMNS) {
        for (size_t row = MAX(from, first); row < matrix.size; row += LC_ROW_GROUP)
            update_group((LcFloatRows){matrix.values, matrix.stride}, vectors, row, from,
                         from + COLUMNS);
    }
}

enum {
    POINTS_PER_VECTOR = LANES / 2
};

INLINE Doubles *factor_at(LcBandFactors factors, ptrdiff_t row, size_t entry, size_t point)
{
    return (Doubles *)(lc_band_factor(factors, row, entry) + point);
}

INLINE void factor_row(const double *band, size_t row, LcBandFactors factors, double *products,
                       int64_t *signs)
{
    double entries[LC_BAND_ENTRIES];
    memcpy(entries, band + row * LC_BAND_ENTRIES, sizeof entries);
    for (size_t p = 0; p < factors.n_points; p += POINTS_PER_VECTOR) {
        Doubles inverse_g = *(const Doubles *)(factors.inverse_g + p);
        Doubles pivot = entries[0] + inverse_g;
        Doubles scaled[LC_BAND_ENTRIES]; /* the row of L D */
        UNROLLED
        for (size_t d = LC_BANDWIDTH; d > 0; d--) {
            ptrdiff_t above = (ptrdiff_t)row - (ptrdiff_t)d;
            scaled[d] = entries[d] - (Doubles){0};
            UNROLLED
            for (size_t e = d + 1; e <= LC_BANDWIDTH; e++)
                scaled[d] -= scaled[e] * *factor_at(factors, above, e - d, p);
            Doubles factor = scaled[d] * *factor_at(factors, above, 0, p);
            *factor_at(factors, (ptrdiff_t)row, d, p) = factor;
            pivot -= factor * scaled[d];
        }
        Doubles inverse = 1 / pivot;
        *factor_at(factors, (ptrdiff_t)row, 0, p) = inverse;
        *(Doubles *)(products + p) *= inverse * inverse_g;
        *(Longs *)(signs + p) |= (Longs)inverse;
    }
}

static void factor_rows(const double *band, size_t from, size_t to, LcBandFactors factors,
                        double *products, int64_t *signs)
{
    for (size_t row = from; row < to; row++)
        factor_row(band, row, factors, products, signs);
}

static void solve_band(LcBandFactors factors, const double *b, size_t size, double *forms)
{
    enum {
        CHAINS = MIN(2, LC_POINT_GROUP / POINTS_PER_VECTOR)
    };
    for (size_t first = 0; first < factors.n_points; first += (size_t)CHAINS * POINTS_PER_VECTOR) {
        Doubles solved[CHAINS][LC_BAND_ENTRIES] = {0}; /* entry d is (L^-1 b)[i - d] */
        Doubles sums[CHAINS] = {0};
        for (ptrdiff_t i = 0; i < (ptrdiff_t)size; i++) {
            UNROLLED
            for (size_t c = 0; c < CHAINS; c++) {
                size_t p = first + c * POINTS_PER_VECTOR;
                Doubles value = b[i] - (Doubles){0};
                UNROLLED
                for (size_t d = LC_BANDWIDTH; d > 0; d--) {
                    value -= *factor_at(factors, i, d, p) * solved[c][d];
                    solved[c][d] = d > 1 ? solved[c][d - 1] : value;
                }
                sums[c] += value * value * *factor_at(factors, i, 0, p);
            }
        }
        memcpy(forms + first, sums, sizeof sums);
    }
}
