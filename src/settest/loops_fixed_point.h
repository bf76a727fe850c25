/* The pass of loops_reduction.h in fixed point, which takes half as many multiplications.
 *
 * The matrix's leading rows hold 32-bit integers. V, W and U are rounded to 16 bits, and U
 * multiplies only the high halves of the entries. The reflectors themselves are rounded, so that
 * every error is a pair uz' + zu', with u a reflector or a unit vector and z white noise.
 *
 * A reflector's large entries lie in the group of rows that is reduced next, which stays in floats.
 * The rest of it is no longer than 1, and no entry of a semidefinite matrix exceeds the largest on
 * its diagonal. That bounds the sums. A pass whose numbers do not fit is made in floats: mostly the
 * first few, which take out the largest eigenvalues. */
#pragma once

#include "settest/loops_band.h"

typedef struct {
    float least;                          /* as in reduce_to_band() */
    float pass_variance, dither_variance; /* of x'Ex: the most from any pass, and the sum */
    float largest, mean;                  /* of the diagonal, when the rows were last floats */
    size_t n_rows;                        /* that hold integers */
    bool is_rounded;                      /* V */
} FixedPoint;

#ifdef TILE_ROWS
#include "settest/loops_tiles.h"

enum {
    /* With these integers for an entry of 1 in U and for the limit on the diagonal, FIXED_TERMS
     * products add up to less than 2^31. */
    U_SCALE = 16000,
    LARGEST_HIGH_HALF = 16384,
    FIXED_TERMS = 64,
    V_SCALE = 2 * U_SCALE,
    HALF_RANGE = 1 << 16,
    LEAST_FIXED_SIZE = 112, /* below which floats are as fast */
};

static const float MOST_GROWTH = 1.25F; /* of the diagonal's largest entry */
/* The limit on that entry and on the length of a row to be reduced is this times the diagonal's
 * mean, plus a share of its sum. Beyond it, the errors would swamp the many small eigenvalues. */
static const float MOST_SPREAD = 2, MOST_SHARE = 0.003F;

/* More groups of rows in the work. */
enum {
    PAIRS = 4 * GROUP,  /* V and -W, in the halves of a word */
    SUMS = 5 * GROUP,   /* what is still to be added to P */
    ACROSS = 6 * GROUP, /* U, as pair_up() packs two vectors of a row */
    DOWN = 7 * GROUP,   /* U, in its own order */
    DIAGONAL = 8 * GROUP,
};

typedef int16_t HalfWords __attribute__((vector_size(2 * LANES), may_alias));

INLINE Words nearest(Floats x)
{
    return (Words)((UnsignedWords)(x + ROUNDER) - (UnsignedWords)(ROUNDER - (Floats){0}));
}

/* The high halves of both. */
INLINE Words pair_up(Words low, Words high)
{
    return (Words)((UnsignedWords)low >> 16 | ((UnsignedWords)high & 0xffff0000));
}

INLINE Words pack(Words low, Words high)
{
    return (Words)(((UnsignedWords)low & 0xffff) | (UnsignedWords)high << 16);
}

/* The vector of a row from column j on, with zeros from column `end` on. */
INLINE Floats before(size_t end, const float *row, size_t j)
{
    Words places = {EACH_FOUR(LANE_NUMBERS)};
    return (Floats)(*(const Words *)(row + j) & (places < (int)end - (int)j));
}

/* Rounds the first `count` entries of reflector t of a group, in both of its places. Its largest
 * entry makes up for the change in length. */
static void round_reflector(size_t count, size_t t, float *u, float *copy)
{
    Floats growth = {0};
    for (size_t j = 0; j < count; j += LANES) {
        Floats own = before(count, u, j);
        Floats change = FLOATS_OF(nearest(own * (float)U_SCALE)) * (1.0F / U_SCALE) - own;
        *(Floats *)(copy + j) = *(Floats *)(u + j) += change;
        growth += change * (2 * own + change);
    }
    Four sum = FOLD(growth);
    float last = u[count + t], square = last * last - (sum[0] + sum[1] + sum[2] + sum[3]);
    copy[count + t] = u[count + t] = copysignf(sqrtf(square), last);
}

/* Fills PAIRS, ACROSS and DOWN, and updates DIAGONAL. Returns whether the numbers fit. */
static bool fill_halves(LcFloatRows work, size_t size, float step)
{
    float w_scale = -(float)HALF_RANGE / V_SCALE / step;
    Words fits = ~(Words){0};
    for (size_t j = 0; j < size; j += LANES) {
        Floats diagonal = before(size, lc_row(work, DIAGONAL), j);
        UNROLLED
        for (size_t t = 0; t < GROUP; t++) {
            Floats v = before(size, lc_row(work, V + t), j),
                   w = before(size, lc_row(work, W + t), j);
            diagonal -= 2 * v * w;
            w *= w_scale;
            fits &= w * w < (float)INT16_MAX * INT16_MAX;
            *(Words *)(lc_row(work, PAIRS + t) + j) = pack(nearest(v * (float)V_SCALE), nearest(w));
            Words u = nearest(*(Floats *)(lc_row(work, U + t) + j) * (float)U_SCALE);
            ((HalfWords *)lc_row(work, DOWN + t))[j / LANES] =
                __builtin_convertvector(u, HalfWords);
            Words *across = (Words *)lc_row(work, ACROSS + t) + j / LANES / 2;
            *across = j / LANES % 2 ? pack(*across, u) : pack(u, (Words){0});
        }
        *(Floats *)(lc_row(work, DIAGONAL) + j) = diagonal;
        fits &= diagonal < LARGEST_HIGH_HALF * step;
    }
    FourWords all = FOLD(fits);
    return all[0] + all[1] + all[2] + all[3] == -LANES;
}

/* Converts rows until the first `n_rows` hold integers. Those get noise of half a step on average,
 * so that their high halves have no bias, and equal rows err independently. */
static void convert_rows(LcFloatRows matrix, size_t n_rows, float step, FixedPoint *fixed)
{
    float unit = step / HALF_RANGE;
    UnsignedWords places =
        ((UnsignedWords){EACH_FOUR(LANE_NUMBERS)} + (uint32_t)(n_rows << 20)) * 0x9e3779b1;
    for (size_t i = fixed->n_rows; i < n_rows; i++) {
        Floats *row = (Floats *)lc_row(matrix, i);
        for (size_t v = 0; v <= i / LANES; v++, places += LANES * 0x9e3779b1) {
            UnsignedWords noise = (places ^ places >> 15) * 0x85ebca6b >> 16;
            row[v] = (Floats)((UnsignedWords) __builtin_convertvector(row[v] * (1 / unit), Words) +
                              noise);
        }
    }
    for (size_t i = n_rows; i < fixed->n_rows; i++) {
        Floats *row = (Floats *)lc_row(matrix, i);
        for (size_t v = 0; v <= i / LANES; v++)
            row[v] = FLOATS_OF((Words)row[v]) * unit - step / 2;
    }
    fixed->dither_variance += n_rows > fixed->n_rows ? step * step / 6 : 0;
    fixed->n_rows = n_rows;
}

/* The words of a group's rows in PAIRS, with their halves exchanged, and in DOWN. */
typedef struct {
    _Alignas(Four) int32_t update[GROUP][GROUP];
    int32_t down[GROUP][GROUP / 2];
} RowFactors;

INLINE void add_short_multiple(int32_t factor, const Words *terms, size_t width, Words *sums)
{
    Words factors = factor + (Words){0};
    KEEP(factors);
    UNROLLED
    for (size_t v = 0; v < width; v++)
        sums[v] = multiply_shorts(sums[v], factors, terms[v]);
}

/* As update_patch(), from column j on, for a patch that is one or two vectors wide. Writes its
 * first `n_dotted` vectors to `packed`, in the order of ACROSS. */
INLINE void update_fixed_patch(LcFloatRows work, const RowFactors *factors, size_t j, size_t width,
                               LcFloatRows group, size_t n_dotted, Words packed[GROUP])
{
    Words patch[GROUP][2] = {0}, halves[GROUP / 2][2];
    KEEP_POINTER(factors);
    UNROLLED
    for (size_t i = 0; i < GROUP * width; i++)
        patch[i / width][i % width] = ((Words *)(lc_row(group, i / width) + j))[i % width];
    float *at = lc_row(work, PAIRS) + j;
    UNROLLED
    for (size_t t = 0; t < GROUP; t++, at += work.stride) {
        KEEP_POINTER(at);
        Words term[2] = {((Words *)at)[0], ((Words *)at)[width - 1]};
        UNROLLED
        for (size_t r = 0; r < GROUP; r++)
            add_short_multiple(factors->update[t][r], term, width, patch[r]);
    }
    UNROLLED
    for (size_t i = 0; i < GROUP * width; i++) {
        size_t r = i / width, v = i % width;
        ((Words *)(lc_row(group, r) + j))[v] = patch[r][v];
        halves[r / 2][v] = pair_up(patch[r & ~1U][v], patch[r | 1][v]);
        packed[r] = pair_up(patch[r][0], n_dotted > 1 ? patch[r][1] : (Words){0});
    }
    UNROLLED
    for (size_t u = 0; u < GROUP; u++, at += work.stride) {
        KEEP_POINTER(at);
        Words sums[2] = {((Words *)at)[0], ((Words *)at)[width - 1]};
        add_short_multiple(factors->down[u][0], halves[0], width, sums);
        add_short_multiple(factors->down[u][1], halves[1], width, sums);
        UNROLLED
        for (size_t v = 0; v < width; v++)
            ((Words *)at)[v] = sums[v];
    }
}

INLINE void add_across(LcFloatRows work, size_t j, const Words packed[GROUP], Words dots[][GROUP])
{
    UNROLLED
    for (size_t u = 0; u < GROUP; u++) {
        Words entries = *(Words *)(lc_row(work, ACROSS + u) + j / 2);
        KEEP(entries);
        UNROLLED
        for (size_t r = 0; r < GROUP; r++)
            dots[u][r] = multiply_shorts(dots[u][r], entries, packed[r]);
    }
}

/* As update_group(). `unit` is the value of 1 in a sum. */
INLINE void update_fixed_group(LcFloatRows matrix, LcFloatRows work, float unit, size_t row,
                               size_t from, size_t to)
{
    typedef uint32_t FourPairs __attribute__((vector_size(16), may_alias));
    RowFactors factors;
    UNROLLED
    for (size_t t = 0; t < GROUP; t++) {
        FourPairs pairs = *(FourPairs *)(lc_row(work, PAIRS + t) + row);
        *(FourPairs *)factors.update[t] = pairs >> 16 | pairs << 16;
        memcpy(factors.down[t], lc_row(work, DOWN + t) + row / 2, sizeof factors.down[t]);
    }
    LcFloatRows group = lc_rows_from(matrix, row, 0);
    Words dots[GROUP][GROUP] = {0}, packed[GROUP];
    size_t diagonal = row - row % LANES, j = from;
    for (; j + 2 * LANES <= MIN(to, diagonal); j += 2 * LANES) {
        update_fixed_patch(work, &factors, j, 2, group, 2, packed);
        add_across(work, j, packed, dots);
    }
    if (j < to && j < diagonal) {
        update_fixed_patch(work, &factors, j, 2, group, 1, packed);
        add_across(work, j, packed, dots);
    } else if (j < to) {
        update_fixed_patch(work, &factors, j, 1, group, 0, packed);
    }
    UNROLLED
    for (size_t u = 0; u < GROUP; u++) {
        Floats sums[GROUP];
        UNROLLED
        for (size_t r = 0; r < GROUP; r++)
            sums[r] = FLOATS_OF(dots[u][r]);
        *(Four *)(lc_row(work, P + u) + row) += unit * sum_each(sums);
    }
}

/* update_and_multiply() for the rows that hold integers. */
__attribute__((noinline)) static void update_fixed_rows(LcFloatRows matrix, size_t n_rows,
                                                        LcFloatRows work, float unit)
{
    enum {
        COLUMNS = 512 /* so that no lane of `dots` sums more than FIXED_TERMS products */
    };
    for (size_t from = 0; from < n_rows; from += COLUMNS) {
        for (size_t first = from; first < n_rows; first += FIXED_TERMS) {
            size_t end = MIN(first + FIXED_TERMS, n_rows);
            for (size_t row = first; row < end; row += GROUP)
                update_fixed_group(matrix, work, unit, row, from, from + COLUMNS);
            for (size_t u = 0; u < GROUP; u++) {
                Words *sums = (Words *)lc_row(work, SUMS + u);
                for (size_t v = from / LANES; v * LANES < MIN(end, from + COLUMNS); v++) {
                    ((Floats *)lc_row(work, P + u))[v] += unit * FLOATS_OF(sums[v]);
                    sums[v] = (Words){0};
                }
            }
        }
    }
}

static void read_diagonal(LcFloatRows matrix, size_t size, LcFloatRows work, FixedPoint *fixed)
{
    float largest = 0, trace = 0;
    for (size_t i = 0; i < size; i++) {
        float entry = lc_row(work, DIAGONAL)[i] = lc_row(matrix, i)[i];
        largest = MAX(largest, entry);
        trace += entry;
    }
    fixed->largest = largest;
    fixed->mean = trace / (float)size;
}

/* Takes as many of the first `size` rows as it can, and says how many in `fixed->n_rows`. */
static void update_in_fixed_point(LcFloatRows matrix, size_t size, const double *band,
                                  LcFloatRows work, FixedPoint *fixed)
{
    float longest = 0, spread = MOST_SPREAD + MOST_SHARE * (float)size;
    for (size_t i = size; i < size + GROUP; i++)
        longest = MAX(longest, fabsf((float)band[i * LC_BAND_ENTRIES + LC_BANDWIDTH]));
    bool is_wanted =
        size >= LEAST_FIXED_SIZE && fixed->least < INFINITY && longest < spread * fixed->mean;
    if (is_wanted && fixed->n_rows == 0)
        read_diagonal(matrix, size, work, fixed);
    float step = fixed->largest * MOST_GROWTH / LARGEST_HIGH_HALF;
    bool was_rounded = fixed->is_rounded;
    fixed->is_rounded = is_wanted && fixed->largest > fixed->least &&
                        MAX(longest, fixed->largest) < spread * fixed->mean;
    if (fixed->is_rounded) {
        for (size_t t = 0; t < GROUP; t++)
            round_reflector(size - GROUP, t, lc_row(work, U + t), lc_row(matrix, size + t));
        /* A rounding has a variance of 1/12. In steps, that of the high halves counts twice, since
         * u'u = 2, and that of W a quarter. A rounded reflector leaves a rest in its row. */
        float rest = longest / U_SCALE;
        fixed->pass_variance =
            MAX(fixed->pass_variance, 4 * (2.25F * step * step + rest * rest) / 12);
    }
    bool fits = was_rounded && fixed->is_rounded && fill_halves(work, size, step);
    convert_rows(matrix, fits ? size - GROUP : 0, step, fixed);
    update_fixed_rows(matrix, fixed->n_rows, work, step / U_SCALE);
}
#else
#define update_in_fixed_point(...) (void)0
#endif
