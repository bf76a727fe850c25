/* Gram matrices of rows of 16-bit or 8-bit integers. simd.h has the contracts. The matrix is
 * computed in tiles of TILE_ROWS x LC_ROW_GROUP entries, whose sums stay in registers. */
#pragma once

#include "settest/loops_rows.h"

#include <math.h>

typedef float UnalignedFloats __attribute__((vector_size(4 * LANES), aligned(4)));
typedef int8_t UnalignedBytes __attribute__((vector_size(4 * LANES), aligned(1), may_alias));
typedef VECTOR_OF(uint8_t) UnsignedBytes;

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
INLINE void add_tiles(AddTile add_tile, const void *rows, size_t n_rows, LcSymmetric gram)
{
    for (size_t panel = 0; panel < n_rows; panel += PANEL) {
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
    add_tiles(add_short_tile, rows, rows->n_rows, gram);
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

/* Bytes. */

G_STATIC_ASSERT(LC_BYTE_BLOCK_SAMPLES / BYTE_RUN / sizeof(int32_t) <= LC_BYTE_STARTS);

/* The MIN() changes nothing, but tells the compiler that with AVX-512 a block is a single run. */
INLINE size_t count_vectors(const LcByteRows *rows)
{
    return MIN(rows->n_samples, LC_BYTE_BLOCK_SAMPLES) / sizeof(Bytes);
}

static void fill_bytes(const uint8_t *calls, size_t row, const LcByteRows *rows)
{
    size_t n_vectors = count_vectors(rows);
    const Bytes *left_factors = (const Bytes *)rows->left_factors;
    const Bytes *right_factors = (const Bytes *)rows->right_factors;
    Words *left = first_vector(rows->left, row, n_vectors);
    Words *right = first_vector(rows->right, row, n_vectors);
    for (size_t first = 0; first < n_vectors; first += 4) {
        UnsignedWords packed = (UnsignedWords)((const UnalignedBytes *)calls)[first / 4];
        UNROLLED
        for (size_t v = first; v < first + 4; v++, packed >>= 2) {
            Bytes codes = (Bytes)packed & 3;
            Bytes has_two = codes == LC_CALL_TWO;
            Bytes has_none = codes == LC_CALL_ZERO;
            Bytes a = left_factors[v];
            Bytes b = right_factors[v];
            left[v * LC_ROW_GROUP] =
                (Words)((UnsignedBytes)(a & ~has_none) + (UnsignedBytes)(a & has_two));
            right[v * LC_ROW_GROUP] = (Words)((b & has_two) - (b & has_none));
        }
    }
}

INLINE size_t count_runs(size_t n_vectors)
{
    return (n_vectors + BYTE_RUN - 1) / BYTE_RUN;
}

/* The instruction needs one unsigned side, so `left` holds a c where a (c - 1) is wanted, with a
 * the left factor and c the allele count. That adds sum(a * right) to each dot product, and doubles
 * its range. Each run's sum therefore starts at -sum(a * right): it may wrap around on the way, but
 * its final value fits. */
static int32_t finish_bytes(size_t row, const LcByteRows *rows)
{
    size_t n_vectors = count_vectors(rows);
    const Words *factors = (const Words *)rows->left_factors;
    const Words *right = first_vector(rows->right, row, n_vectors);
    Words *start = first_vector(rows->starts, row, count_runs(n_vectors));
    Words total = {0};
    for (size_t first = 0; first < n_vectors; first += BYTE_RUN, start += LC_ROW_GROUP) {
        Words sums = {0};
        for (size_t v = first; v < MIN(first + BYTE_RUN, n_vectors); v++)
            sums = multiply_bytes(sums, factors[v], (Words)(-(Bytes)right[v * LC_ROW_GROUP]));
        *start = sums;
        total -= widen(sums);
    }
    FourWords folded = FOLD(total);
    return folded[0] + folded[1] + folded[2] + folded[3];
}

INLINE void add_byte_run(const Words *left, const Words *right, const Words *starts,
                         size_t n_vectors, Tile totals)
{
    Tile sums;
    UNROLLED
    for (size_t i = 0; i < (size_t)TILE_ROWS * LC_ROW_GROUP; i++)
        sums[i / LC_ROW_GROUP][i % LC_ROW_GROUP] = starts[i % LC_ROW_GROUP];
    multiply_tile(multiply_bytes, left, right, n_vectors, sums);
    UNROLLED
    for (size_t i = 0; i < (size_t)TILE_ROWS * LC_ROW_GROUP; i++)
        totals[i / LC_ROW_GROUP][i % LC_ROW_GROUP] +=
            widen(sums[i / LC_ROW_GROUP][i % LC_ROW_GROUP]);
}

INLINE FourWords sum_each_exactly(const Words sums[LC_ROW_GROUP])
{
    Words low = SUM_PAIRS(sums[0], sums[1]);
    Words high = SUM_PAIRS(sums[2], sums[3]);
    Words all = SUM_PAIRS(low, high);
    return FOLD(all);
}

INLINE void add_byte_tile(const void *data, size_t row, size_t column, LcSymmetric gram)
{
    const LcByteRows *rows = data;
    size_t n_vectors = count_vectors(rows);
    const Words *left = first_vector(rows->left, row, n_vectors);
    const Words *right = first_vector(rows->right, column, n_vectors);
    const Words *starts = first_vector(rows->starts, column, count_runs(n_vectors));
    Tile totals = {0};
    for (size_t first = 0; first < n_vectors; first += BYTE_RUN, starts += LC_ROW_GROUP)
        add_byte_run(left + first * LC_ROW_GROUP, right + first * LC_ROW_GROUP, starts,
                     MIN(BYTE_RUN, n_vectors - first), totals);
    UNROLLED
    for (size_t r = 0; r < TILE_ROWS; r++)
        *(FourWords *)(gram.values + (row + r) * gram.stride + column) +=
            sum_each_exactly(totals[r]);
}

static void add_byte_products(const LcByteRows *rows, LcSymmetric gram)
{
    add_tiles(add_byte_tile, rows, rows->n_rows, gram);
}
