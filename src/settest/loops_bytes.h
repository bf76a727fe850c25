/* The loops of byte_gram.c. simd.h has their contracts. */
#pragma once

#include "settest/loops_tiles.h"

typedef int8_t UnalignedBytes __attribute__((vector_size(4 * LANES), aligned(1), may_alias));
typedef VECTOR_OF(uint8_t) UnsignedBytes;
typedef VECTOR_OF(uint16_t) Shorts;
typedef uint16_t Halves __attribute__((vector_size(2 * LANES), may_alias));

/* Weights. */

/* Hashes indexes to numbers that are uniform on [0, 1). With one multiplication alone, samples at
 * certain regular intervals would get nearly the same number, and their rounding errors would add
 * up. */
INLINE Floats uniform_of(UnsignedWords indexes)
{
    UnsignedWords mixed = indexes * 0x9e3779b1;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca6b;
    mixed = (mixed ^ mixed >> 13) * 0xc2b2ae35;
    return FLOATS_OF((Words)(mixed >> 8)) * 0x1p-24F;
}

INLINE Words choose(Words mask, Words if_set, Words if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

INLINE Floats larger(Floats a, Floats b)
{
    return (Floats)choose(a > b, (Words)a, (Words)b);
}

INLINE Floats product_of(Words factors)
{
    return FLOATS_OF(factors & 0xff) * FLOATS_OF(factors >> 8 & 0xff);
}

/* LcRoundingSums, for each lane. */
typedef struct {
    Floats count, sum, squares, max_square, max_variance, imbalance;
} ErrorLanes;

/* `around` has the weights' entries of the table. Returns the factors that are chosen. */
INLINE Words round_vector(Floats weights, Words around, Floats uniform, ErrorLanes *errors)
{
    Floats below = weights - product_of(around), above = product_of(around >> 16) - weights;
    Words is_up = below > uniform * (below + above);
    Floats inverse = 1 / (weights + 1e-15F);
    Floats error = (Floats)choose(is_up, (Words)above, (Words)-below) * inverse;
    errors->count -= FLOATS_OF(weights > 0);
    errors->sum += error;
    errors->squares += error * error;
    errors->max_square = larger(errors->max_square, error * error);
    errors->max_variance = larger(errors->max_variance, below * inverse * above * inverse);
    Words chosen = choose(is_up, around >> 16, around);
    Floats gap = FLOATS_OF((chosen & 0xff) - (chosen >> 8 & 0xff));
    errors->imbalance += gap * gap * inverse;
    return chosen;
}

static LcRoundingSums round_weights(const LcByteFactorTable *table, const float *scales,
                                    float scale, size_t n_samples, LcRoundedWeights rounded)
{
    ErrorLanes errors = {0};
    UnsignedWords samples = {EACH_FOUR(LANE_NUMBERS)};
    for (size_t first = 0; first < lc_round_up(n_samples, LC_BYTE_PADDING);
         first += 4 * sizeof(Bytes)) {
        size_t count = MIN(4 * sizeof(Bytes), n_samples - MIN(first, n_samples));
        _Alignas(64) int32_t around[4 * sizeof(Bytes)];
        _Alignas(64) uint16_t factors[4 * sizeof(Bytes)] = {0};
        for (size_t i = 0; i < count; i += LANES) {
            Floats roots = *(const Floats *)(scales + first + i);
            *(Floats *)(rounded.products + first + i) = roots * roots * scale;
            *(Words *)(around + i) = __builtin_convertvector(roots * roots * scale, Words);
        }
        UNROLLED
        for (size_t i = 0; i < count; i++)
            memcpy(&around[i], table->around[around[i]], sizeof around[i]);
        for (size_t i = 0; i < count; i += LANES, samples += LANES) {
            Floats *weights = (Floats *)(rounded.products + first + i);
            Words chosen =
                round_vector(*weights, *(Words *)(around + i), uniform_of(samples), &errors);
            *weights = product_of(chosen);
            *(Halves *)(factors + i) = __builtin_convertvector(chosen, Halves);
        }
#pragma GCC ivdep
        for (size_t byte = 0; byte < sizeof(Bytes); byte++) {
            for (size_t call = 0; call < 4; call++) {
                size_t place = first + call * sizeof(Bytes) + byte;
                rounded.left_factors[place] = (int8_t)(factors[4 * byte + call] & 0xff);
                rounded.right_factors[place] = (int8_t)(factors[4 * byte + call] >> 8);
            }
        }
    }
    LcRoundingSums all = {0};
    for (int lane = 0; lane < LANES; lane++) {
        all.count += errors.count[lane];
        all.imbalance += errors.count[lane] + errors.imbalance[lane] / 2;
        all.sum += errors.sum[lane];
        all.squares += errors.squares[lane];
        all.max = MAX(all.max, sqrtf(errors.max_square[lane]));
        all.max_variance = MAX(all.max_variance, errors.max_variance[lane]);
    }
    return all;
}

/* Products. */

G_STATIC_ASSERT(LC_BYTE_BLOCK_SAMPLES / BYTE_RUN / sizeof(int32_t) <= LC_BYTE_STARTS);

/* The MIN() changes nothing, but tells the compiler that with AVX-512 a block is a single run. */
INLINE size_t count_vectors(const LcByteRows *rows)
{
    return MIN(rows->n_samples, LC_BYTE_BLOCK_SAMPLES) / sizeof(Bytes);
}

INLINE size_t count_runs(size_t n_vectors)
{
    return (n_vectors + BYTE_RUN - 1) / BYTE_RUN;
}

/* Each factor times `offset` / 2^15, rounded up or down by the low bytes of `even_noise` and
 * `odd_noise`. */
INLINE Bytes scale_factors(Bytes factors, Words offset, Shorts even_noise, Shorts odd_noise)
{
    Shorts even = (Shorts)scale_shorts((Words)((Shorts)factors << 8), offset) + even_noise;
    Shorts odd = (Shorts)scale_shorts((Words)((Shorts)factors & 0xff00), offset) + odd_noise;
    return (Bytes)(even >> 8 | (odd & 0xff00));
}

INLINE int32_t sum_lanes(Words lanes)
{
    FourWords folded = FOLD(lanes);
    return folded[0] + folded[1] + folded[2] + folded[3];
}

typedef struct {
    Words offset;        /* in both halves, times 2^15 */
    UnsignedWords count; /* which is hashed to random bytes */
} Imputer;

/* Gives both sides their values for the calls that `is_missing` marks, where they are 0. */
INLINE void impute(Imputer *imputer, Bytes is_missing, Bytes a, Bytes b, Bytes *left, Bytes *right)
{
    UnsignedWords mixed = imputer->count += LANES * 0x9e3779b1;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca6b;
    Shorts noise = (Shorts)(mixed ^ mixed >> 16);
    *left |= is_missing & scale_factors(a, imputer->offset, noise & 0xff, noise >> 8);
    *right |= is_missing & scale_factors(b, imputer->offset, noise >> 8, noise & 0xff);
}

/* The instruction needs one unsigned side, so `left` holds a c where a (c - 1) is wanted, with a
 * the left factor and c the allele count. That adds sum(a * right) to each dot product, and doubles
 * its range. Each run's sum therefore starts at -sum(a * right): it may wrap around on the way, but
 * its final value fits. */
INLINE LcByteSums fill_row(const uint8_t *calls, Imputer *imputer, size_t row,
                           const LcByteRows *rows)
{
    size_t n_vectors = count_vectors(rows);
    const Bytes *left_factors = (const Bytes *)rows->left_factors;
    const Bytes *right_factors = (const Bytes *)rows->right_factors;
    Words *lefts = first_vector(rows->left, row, n_vectors);
    Words *rights = first_vector(rows->right, row, n_vectors);
    Words *start = first_vector(rows->starts, row, count_runs(n_vectors));
    Words left_total = {0}, right_total = {0};
    for (size_t run = 0; run < n_vectors; run += BYTE_RUN, start += LC_ROW_GROUP) {
        Words left_sums = {0}, negated_sums = {0};
        for (size_t first = run; first < MIN(run + BYTE_RUN, n_vectors); first += 4) {
            UnsignedWords packed = (UnsignedWords)((const UnalignedBytes *)calls)[first / 4];
            UNROLLED
            for (size_t v = first; v < first + 4; v++, packed >>= 2) {
                Bytes codes = (Bytes)packed & 3;
                Bytes has_two = codes == LC_CALL_TWO, has_none = codes == LC_CALL_ZERO;
                Bytes a = left_factors[v], b = right_factors[v];
                Bytes left = (a & has_two) - (a & has_none), right = (b & has_two) - (b & has_none);
                if (imputer) {
                    impute(imputer, codes == LC_CALL_MISSING, a, b, &left, &right);
                    left_sums = multiply_bytes(left_sums, (Words)b, (Words)left);
                }
                lefts[v * LC_ROW_GROUP] = (Words)((UnsignedBytes)left + (UnsignedBytes)a);
                rights[v * LC_ROW_GROUP] = (Words)right;
                negated_sums = multiply_bytes(negated_sums, (Words)a, (Words)-right);
            }
        }
        *start = negated_sums;
        left_total += widen(left_sums);
        right_total -= widen(negated_sums);
    }
    return (LcByteSums){sum_lanes(imputer ? left_total : right_total), sum_lanes(right_total)};
}

static LcByteSums fill_bytes(const uint8_t *calls, const LcImputation *missing, size_t row,
                             const LcByteRows *rows)
{
    if (!missing)
        return fill_row(calls, NULL, row, rows);
    int32_t offset = (int32_t)lrintf(CLAMP(missing->offset * 0x1p15F, -INT16_MAX, INT16_MAX));
    Imputer imputer = {(Words)((Shorts){0} + (uint16_t)offset),
                       ((UnsignedWords){EACH_FOUR(LANE_NUMBERS)} + missing->seed) * 0x9e3779b1};
    return fill_row(calls, &imputer, row, rows);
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
    add_tiles(add_byte_tile, rows, rows->n_rows, rows->stop, gram);
}

/* Sparse vectors. */

/* Each lane transposes a square of 16 x 16 calls, by exchanging ever smaller squares. */
static void transpose_calls(const uint8_t *const calls[LC_WORD_CALLS], size_t n_samples,
                            uint32_t *words)
{
    static const uint32_t MASKS[] = {0x0000ffff, 0x00ff00ff, 0x0f0f0f0f, 0x33333333};
    for (uint32_t first = 0; first < n_samples; first += LANES * LC_WORD_CALLS) {
        UnsignedWords rows[LC_WORD_CALLS];
        UNROLLED
        for (int r = 0; r < LC_WORD_CALLS; r++)
            rows[r] = (UnsignedWords)((const UnalignedBytes *)(calls[r] + first / 4))[0];
        UNROLLED
        for (int stage = 0; stage < 4; stage++) {
            int side = 8 >> stage;
            UNROLLED
            for (int r = 0; r < LC_WORD_CALLS; r++) {
                if (r & side)
                    continue;
                UnsignedWords change = (rows[r] >> 2 * side ^ rows[r + side]) & MASKS[stage];
                rows[r] ^= change << 2 * side;
                rows[r + side] ^= change;
            }
        }
        UNROLLED
        for (uint32_t r = 0; r < LC_WORD_CALLS; r++)
            *(UnsignedWords *)(words + lc_panel_place(first + r)) = rows[r];
    }
}

static void add_sparse_dots(const LcCallPanel *panel, const LcSparseEntry *entries, size_t count,
                            float *sums)
{
    enum {
        WIDTH = LC_PANEL_WORDS * VECTORS_PER_WORD
    };
    static const _Alignas(Four) float LESS_ONE[4] = {[LC_CALL_TWO] = 1, [LC_CALL_ZERO] = -1};
    static const _Alignas(Four) float IS_CALLED[4] = {
        [LC_CALL_TWO] = 1, [LC_CALL_ONE] = 1, [LC_CALL_ZERO] = 1};
    Floats less_one = REPEATED(*(const Four *)LESS_ONE);
    Floats is_called = REPEATED(*(const Four *)IS_CALLED);
    Floats totals[WIDTH] = {0};
    for (size_t e = 0; e < count; e++) {
        UNROLLED
        for (int v = 0; v < WIDTH; v++) {
            const uint8_t *calls =
                (const uint8_t *)&panel->words[v / VECTORS_PER_WORD][entries[e].place];
            Floats offsets = ((const Floats *)panel->offsets)[v];
            totals[v] +=
                entries[e].value * (decode(less_one, calls, v % VECTORS_PER_WORD) -
                                    decode(is_called, calls, v % VECTORS_PER_WORD) * offsets);
        }
    }
    UNROLLED
    for (size_t v = 0; v < WIDTH; v++) {
        if (v < panel->n_words * VECTORS_PER_WORD)
            ((Floats *)sums)[v] += totals[v];
    }
}
