/* The body of every LcVectorCode. The file that includes it first defines
 *
 *   LANES, and the vector types Floats and Words of that many 32-bit lanes;
 *   look_up(table, indexes): the entry that the low two bits of each index pick from a table whose
 *     four entries repeat across the vector;
 *   fold(x): four floats that add up to the lanes of x;
 *   and, for integer tiles, TILE_ROWS and multiply_pairs(sums, a, b), which adds to each lane the
 * two products of the 16-bit halves of a and b.
 *
 * No sum here depends on where its row stands, so a response gets the same bits among any others.
 */
#pragma once

#include "stats/vector_code.h"

#include <math.h>
#include <string.h>

typedef float UnalignedFloats __attribute__((vector_size(4 * LANES), aligned(4)));
typedef uint32_t UnsignedWords __attribute__((vector_size(4 * LANES)));

#define UNROLLED _Pragma("GCC unroll 16")

/* The sums of the lanes of four vectors. */
static inline Four sum_each(Floats first, Floats second, Floats third, Floats fourth)
{
    Four a = fold(first);
    Four b = fold(second);
    Four c = fold(third);
    Four d = fold(fourth);
    Four ab = __builtin_shufflevector(a, b, 0, 4, 1, 5) + __builtin_shufflevector(a, b, 2, 6, 3, 7);
    Four cd = __builtin_shufflevector(c, d, 0, 4, 1, 5) + __builtin_shufflevector(c, d, 2, 6, 3, 7);
    return __builtin_shufflevector(ab, cd, 0, 1, 4, 5) +
           __builtin_shufflevector(ab, cd, 2, 3, 6, 7);
}

static inline Floats score_table(const LcCallScores *scores)
{
    Floats table = {0};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        table[lane] = (float)scores->of[lane % 4];
    return table;
}

enum {
    CALLS_PER_WORD = 16,
    VECTORS_PER_WORD = CALLS_PER_WORD / LANES
};

/* The scores of vector number `part` of a word of calls. */
static inline Floats decode(Floats table, const uint8_t *calls, int part)
{
    int32_t word = 0;
    memcpy(&word, calls, sizeof word);
    Words shifts = {0};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        shifts[lane] = 2 * (part * LANES + lane);
    return look_up(table, ((Words){0} + word) >> shifts);
}

static void add_squares(const uint8_t *calls, const LcCallScores *scores, size_t n_samples,
                        float *sums)
{
    Floats squares = score_table(scores) * score_table(scores);
    for (size_t i = 0; i < n_samples; i += CALLS_PER_WORD) {
        UNROLLED
        for (int part = 0; part < VECTORS_PER_WORD; part++)
            ((Floats *)(sums + i))[part] += decode(squares, calls + i / 4, part);
    }
}

static void expand(const uint8_t *restrict calls, const LcCallScores *scores, const float *weights,
                   size_t n_samples, float *row)
{
    Floats table = score_table(scores);
    for (size_t i = 0; i < n_samples; i += CALLS_PER_WORD) {
        UNROLLED
        for (int part = 0; part < VECTORS_PER_WORD; part++)
            ((Floats *)(row + i))[part] =
                decode(table, calls + i / 4, part) * ((const Floats *)(weights + i))[part];
    }
}

static void add_dots(const float *rows, const float *others, size_t n_others, size_t others_stride,
                     size_t n_samples, float *dots, size_t dots_stride)
{
    for (size_t first = 0; first < n_others; first += LC_DOT_GROUP) {
        Floats sums[LC_DOT_GROUP][LC_ROW_GROUP] = {0};
        for (size_t i = 0; i < n_samples; i += LANES) {
            UNROLLED
            for (size_t r = 0; r < LC_ROW_GROUP; r++) {
                Floats row = *(const Floats *)(rows + r * n_samples + i);
                UNROLLED
                for (size_t o = 0; o < LC_DOT_GROUP; o++)
                    sums[o][r] += row * *(const Floats *)(others + (first + o) * others_stride + i);
            }
        }
        UNROLLED
        for (size_t o = 0; o < LC_DOT_GROUP; o++)
            *(Four *)(dots + (first + o) * dots_stride) +=
                sum_each(sums[o][0], sums[o][1], sums[o][2], sums[o][3]);
    }
}

#ifdef TILE_ROWS

/* The length that the values of one lane may have as integers. It keeps each value within 16 bits
 * and, by Cauchy-Schwarz, the sum of products of any two rows within 31, with room for rounding. */
static const float MAX_LANE_LENGTH = 32700;

/* Adding this to a small float leaves the nearest integer in the low bits. */
static const float ROUNDER = 0x1.8p23F;

static float longest_lane(const float *row, size_t n_samples)
{
    enum {
        CHAINS = LC_SAMPLE_PADDING / LANES
    };
    Floats squares[CHAINS] = {0};
    for (const Floats *at = (const Floats *)row; at < (const Floats *)(row + n_samples);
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

/* The rows of a group take turns, a vector each, so that a tile reads two streams and no more. */
static inline Words *first_vector(const LcIntegerRows *rows, size_t row)
{
    size_t group = row - row % LC_ROW_GROUP;
    return (Words *)(rows->words + group * rows->n_samples / 2) + row % LC_ROW_GROUP;
}

static void quantize(const float *values, const float *dither, size_t row, LcIntegerRows *rows)
{
    size_t n_samples = rows->n_samples;
    float step = rows->steps[row] = longest_lane(values, n_samples) / MAX_LANE_LENGTH;
    float scale = step > 0 ? 1 / step : 0;
    Words *words = first_vector(rows, row);
    for (size_t i = 0; i < n_samples; i += 2 * LANES, words += LC_ROW_GROUP) {
        const Floats *pair = (const Floats *)(values + i);
        const UnalignedFloats *noise = (const UnalignedFloats *)(dither + i);
        UnsignedWords low = (UnsignedWords)(pair[0] * scale + noise[0] + ROUNDER);
        UnsignedWords high = (UnsignedWords)(pair[1] * scale + noise[1] + ROUNDER);
        *words = (Words)((low & 0xffff) | high << 16);
    }
}

/* TILE_ROWS rows against LC_ROW_GROUP others, with all sums in registers. */
static inline void add_tile(const LcIntegerRows *rows, size_t row, size_t column, LcSymmetric gram)
{
    const Words *left = first_vector(rows, row);
    const Words *right = first_vector(rows, column);
    const Words *end = right + rows->n_samples / 2 / LANES * LC_ROW_GROUP;
    Words sums[TILE_ROWS][LC_ROW_GROUP] = {0};
    for (; right < end; left += LC_ROW_GROUP, right += LC_ROW_GROUP) {
        UNROLLED
        for (size_t c = 0; c < LC_ROW_GROUP; c++) {
            UNROLLED
            for (size_t r = 0; r < TILE_ROWS; r++)
                sums[r][c] = multiply_pairs(sums[r][c], left[r], right[c]);
        }
    }
    UNROLLED
    for (size_t r = 0; r < TILE_ROWS; r++) {
        Four products = sum_each(__builtin_convertvector(sums[r][0], Floats),
                                 __builtin_convertvector(sums[r][1], Floats),
                                 __builtin_convertvector(sums[r][2], Floats),
                                 __builtin_convertvector(sums[r][3], Floats));
        *(Four *)(gram.values + (row + r) * gram.stride + column) +=
            products * rows->steps[row + r] * *(const Four *)(rows->steps + column);
    }
}

static void add_gram(const LcIntegerRows *rows, LcSymmetric gram)
{
    /* A band of rows stays in the second cache while each group of columns passes it in the first.
     */
    enum {
        BAND = 128
    };
    for (size_t band = 0; band < rows->n_rows; band += BAND) {
        size_t end = MIN(band + BAND, rows->n_rows);
        for (size_t column = 0; column < end; column += LC_ROW_GROUP) {
            for (size_t row = MAX(band, column); row < end; row += TILE_ROWS)
                add_tile(rows, row, column, gram);
        }
    }
}

#define INTEGER_TILES .quantize = quantize, .add_gram = add_gram,
#else
#define INTEGER_TILES
#endif

typedef struct {
    const float *v, *w, *u;
    float *product;
} Reflection;

/* Updates a group of rows from column `from` to `to`, and adds their share to the product of each
 * column. Returns those columns' share in the products of the rows. */
static inline Four update_group(LcSymmetric matrix, size_t row, size_t from, size_t to,
                                Reflection step)
{
    Four v = *(const Four *)(step.v + row);
    Four w = *(const Four *)(step.w + row);
    Four u = *(const Four *)(step.u + row);
    Floats sums[LC_ROW_GROUP] = {0};
    for (size_t j = from; j < to; j += LANES) {
        Floats v_j = *(const Floats *)(step.v + j);
        Floats w_j = *(const Floats *)(step.w + j);
        Floats u_j = *(const Floats *)(step.u + j);
        Floats product = *(Floats *)(step.product + j);
        UNROLLED
        for (size_t r = 0; r < LC_ROW_GROUP; r++) {
            Floats *entry = (Floats *)(matrix.values + (row + r) * matrix.stride + j);
            Floats updated = *entry - v[r] * w_j - w[r] * v_j;
            *entry = updated;
            product += u[r] * updated;
            sums[r] += u_j * updated;
        }
        *(Floats *)(step.product + j) = product;
    }
    return sum_each(sums[0], sums[1], sums[2], sums[3]);
}

static void update_and_multiply(LcSymmetric matrix, const float *v, const float *w, const float *u,
                                float *product)
{
    Reflection step = {v, w, u, product};
    memset(product, 0, lc_round_up(matrix.size, LC_MATRIX_PADDING) * sizeof *product);
    for (size_t block = 0; block < matrix.size; block += LANES) {
        size_t end = MIN(block + LANES, matrix.size);
        /* A whole diagonal block is symmetric, so its columns' sums are all that it adds. */
        for (size_t row = block; row < end; row += LC_ROW_GROUP)
            update_group(matrix, row, block, block + LANES, step);
        for (size_t row = block; row < end; row += LC_ROW_GROUP)
            *(Four *)(product + row) += update_group(matrix, row, 0, block, step);
    }
}

static float dot(const float *x, const float *y, size_t count)
{
    Floats sums = {0};
    for (size_t i = 0; i < count; i += LANES)
        sums += *(const Floats *)(x + i) * *(const Floats *)(y + i);
    Four folded = fold(sums);
    return (folded[0] + folded[1]) + (folded[2] + folded[3]);
}

static void add_scaled(float factor, const float *x, size_t count, float *y)
{
    for (size_t i = 0; i < count; i += LANES)
        *(Floats *)(y + i) += factor * *(const Floats *)(x + i);
}

#define VECTOR_CODE(code_name)                                                                     \
    {                                                                                              \
        .name = (code_name), .add_squares = add_squares, .expand = expand, .add_dots = add_dots,   \
        .update_and_multiply = update_and_multiply, .dot = dot, .add_scaled = add_scaled,          \
        INTEGER_TILES                                                                              \
    }
