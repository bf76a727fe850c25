/* Gram matrices of rows of integers, and the loops for 16 bits. simd.h has the contracts. A matrix
 * is computed in tiles of TILE_ROWS x LC_ROW_GROUP entries, whose sums stay in registers. */
#pragma once

#include "settest/loops_rows.h"

#include <math.h>

typedef float UnalignedFloats __attribute__((vector_size(4 * LANES), aligned(4)));

typedef Words Tile[TILE_ROWS][LC_ROW_GROUP];
typedef Words (*Multiply)(Words sums, Words left, Words right);
typedef void (*AddTile)(const void *rows, size_t row, size_t column, LcSymmetric gram);

/* The rows of a group are interleaved, a vector at a time, so that a tile reads only two sequential
 * streams of memory. */
INLINE Words *first_vector(const void *rows, size_t row, size_t n_vectors)
{
    return (Words *)rows + (row - row % LC_ROW_GROUP) * n_vectors + row % LC_ROW_GROUP;
}

INLINE void multiply_tile(Multiply multiply, const Words *left, const Words *right,
                          size_t n_vectors, Tile sums)
{
    for (size_t at = 0; at < n_vectors * LC_ROW_GROUP; at += LC_ROW_GROUP) {
        UNROLLED
        for (size_t c = 0; c < LC_ROW_GROUP; c++) {
            Words column = right[at + c];
            KEEP(column);
            UNROLLED
            for (size_t r = 0; r < TILE_ROWS; r++)
                sums[r][c] = multiply(sums[r][c], left[at + r], column);
        }
    }
}

/* A panel of rows stays in the L2 cache, while one group of columns after another passes through
 * the L1 cache. */
enum {
    PANEL = 96
};

/* Visits the tiles of the lower triangle. */
INLINE void add_tiles(AddTile add_tile, const void *rows, size_t n_rows, const LcStop *stop,
                      LcSymmetric gram)
{
    for (size_t panel = 0; panel < n_rows && lc_may_continue(stop, NULL); panel += PANEL) {
        size_t end = MIN(panel + PANEL, n_rows);
        for (size_t column = 0; column < end; column += LC_ROW_GROUP) {
            for (size_t row = MAX(panel, column); row < end; row += TILE_ROWS)
                add_tile(rows, row, column, gram);
        }
    }
}

/* 16-bit integers. */

/* The largest Euclidean length of the quantized values that go to one lane. It keeps each value
 * within 16 bits and, by Cauchy-Schwarz, a lane's sum of products of any two rows within 31 bits,
 * with room for rounding. */
static const float MAX_LANE_LENGTH = 32700;

/* Adding this to a small float leaves the nearest integer in the low bits. */
static const float ROUNDER = 0x1.8p23F;

static float longest_lane(const float *row, size_t n_columns)
{
    enum {
        CHAINS = LC_SAMPLE_PADDING / LANES
    };
    Floats squares[CHAINS] = {0};
    for (const Floats *at = (const Floats *)row; at < (const Floats *)(row + n_columns);
         at += CHAINS) {
        UNROLLED
        for (int chain = 0; chain < CHAINS; chain++)
            squares[chain] += at[chain] * at[chain];
    }
    for (int chain = 1; chain < CHAINS; chain++)
        squares[0] += squares[chain];
    float longest = 0;
    for (int lane = 0; lane < LANES; lane++)
        longest = MAX(longest, squares[0][lane]);
    return sqrtf(longest);
}

static void fill_shorts(const float *values, const float *dither, size_t row, LcShortRows *rows)
{
    size_t n_columns = rows->n_columns;
    float step = rows->steps[row] = longest_lane(values, n_columns) / MAX_LANE_LENGTH;
    float scale = step > 0 ? 1 / step : 0;
    Words *words = first_vector(rows->words, row, n_columns / 2 / LANES);
    for (size_t i = 0; i < n_columns; i += 2 * LANES, words += LC_ROW_GROUP) {
        const Floats *pair = (const Floats *)(values + i);
        const UnalignedFloats *noise = (const UnalignedFloats *)(dither + i);
        UnsignedWords low = (UnsignedWords)(pair[0] * scale + noise[0] + ROUNDER);
        UnsignedWords high = (UnsignedWords)(pair[1] * scale + noise[1] + ROUNDER);
        *words = (Words)((low & 0xffff) | high << 16);
    }
}

/* Only the first `n_used` vectors of the rows are multiplied. */
INLINE void add_cross_tile(const LcShortRows *left, size_t row, const LcShortRows *right,
                           size_t column, size_t n_used, LcFloatRows out)
{
    size_t n_vectors = left->n_columns / 2 / LANES;
    Tile sums = {0};
    multiply_tile(multiply_shorts, first_vector(left->words, row, n_vectors),
                  first_vector(right->words, column, n_vectors), MIN(n_used, n_vectors), sums);
    UNROLLED
    for (size_t r = 0; r < TILE_ROWS; r++) {
        Floats products[LC_ROW_GROUP];
        UNROLLED
        for (size_t c = 0; c < LC_ROW_GROUP; c++)
            products[c] = __builtin_convertvector(sums[r][c], Floats);
        *(Four *)(lc_row(out, row + r) + column) +=
            sum_each(products) * left->steps[row + r] * *(const Four *)(right->steps + column);
    }
}

INLINE void add_short_tile(const void *rows, size_t row, size_t column, LcSymmetric gram)
{
    add_cross_tile(rows, row, rows, column, SIZE_MAX, (LcFloatRows){gram.values, gram.stride});
}

static void add_short_products(const LcShortRows *rows, LcSymmetric gram)
{
    add_tiles(add_short_tile, rows, rows->n_rows, rows->stop, gram);
}

static void add_short_cross_products(const LcShortRows *left, const LcShortRows *right,
                                     bool is_triangular, LcFloatRows sums)
{
    for (size_t panel = 0; panel < left->n_rows; panel += PANEL) {
        for (size_t column = 0; column < right->n_rows; column += LC_ROW_GROUP) {
            size_t n_used = is_triangular ? column / 2 / LANES + 1 : SIZE_MAX;
            for (size_t row = panel; row < MIN(panel + PANEL, left->n_rows); row += TILE_ROWS)
                add_cross_tile(left, row, right, column, n_used, sums);
        }
    }
}
