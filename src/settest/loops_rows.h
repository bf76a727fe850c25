/* Loops over rows of calls and of floats. simd.h has their contracts.
 *
 * The order of a sum never depends on the position of its row, so a response gets the same bits
 * whichever other responses are tested with it. */
#pragma once

#include "settest/simd.h"

#include <string.h>

#define LANE_NUMBERS(at) (at), (at) + 1, (at) + 2, (at) + 3 /* for EACH_FOUR() */

/* A horizontal addition: each four lanes of SUM_PAIRS(a, b) are a0 + a1, a2 + a3, b0 + b1 and b2 +
 * b3, from the same four lanes of a and b. */
#define EVENS(at) (at), (at) + 2, LANES + (at), LANES + (at) + 2
#define ODDS(at) EVENS((at) + 1)
#define SUM_PAIRS(a, b)                                                                            \
    (__builtin_shufflevector(a, b, EACH_FOUR(EVENS)) +                                             \
     __builtin_shufflevector(a, b, EACH_FOUR(ODDS)))

/* Lane r of the result is the sum of all lanes of sums[r]. */
INLINE Four sum_each(const Floats sums[LC_ROW_GROUP])
{
    Floats low = SUM_PAIRS(sums[0], sums[1]);
    Floats high = SUM_PAIRS(sums[2], sums[3]);
    Floats all = SUM_PAIRS(low, high);
    return FOLD(all);
}

enum {
    VECTORS_PER_WORD = LC_WORD_CALLS / LANES
};

/* Looks up in `table` the calls from number part * LANES on, among the 16 of a 32-bit word. */
INLINE Floats decode(Floats table, const uint8_t *calls, int part)
{
    int32_t word = 0;
    memcpy(&word, calls, sizeof word);
    Words shifts = {0};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        shifts[lane] = 2 * (part * LANES + lane);
    return look_up(table, ((Words){0} + word) >> shifts);
}

/* An LcCallGroup in registers. */
typedef struct {
    const uint8_t *calls[LC_ROW_GROUP];
    Floats tables[LC_ROW_GROUP];
} Group;

INLINE Group load_group(const LcCallGroup *group)
{
    Group own;
    UNROLLED
    for (int r = 0; r < LC_ROW_GROUP; r++) {
        own.calls[r] = group->calls[r];
        own.tables[r] = REPEATED(*(const Four *)group->values[r]);
    }
    return own;
}

static void add_values(const LcCallGroup *group, size_t n_samples, float *sums)
{
    Group own = load_group(group);
    for (size_t byte = 0; byte < n_samples / 4; byte += LC_WORD_CALLS / 4) {
        Floats *out = (Floats *)(sums + 4 * byte);
        Floats totals[VECTORS_PER_WORD];
        UNROLLED
        for (int part = 0; part < VECTORS_PER_WORD; part++) {
            totals[part] = out[part];
            UNROLLED
            for (int r = 0; r < LC_ROW_GROUP; r++)
                totals[part] += decode(own.tables[r], own.calls[r] + byte, part);
        }
        UNROLLED
        for (int part = 0; part < VECTORS_PER_WORD; part++)
            out[part] = totals[part];
    }
}

static void expand(const uint8_t *restrict calls, const LcCallScores *scores, const float *weights,
                   size_t n_samples, float *row)
{
    const double *of = scores->of;
    Four values = {(float)of[0], (float)of[1], (float)of[2], (float)of[3]};
    Floats table = REPEATED(values);
    for (size_t i = 0; i < n_samples; i += LC_SAMPLE_PADDING, calls += LC_SAMPLE_PADDING / 4) {
        UNROLLED
        for (int v = 0; v < LC_SAMPLE_PADDING / LANES; v++) {
            Floats scored = decode(table, calls + v / VECTORS_PER_WORD * 4, v % VECTORS_PER_WORD);
            if (weights)
                scored *= ((const Floats *)(weights + i))[v];
            ((Floats *)(row + i))[v] = scored;
        }
    }
}

INLINE void add_dots_inline(LcFloatRows group, LcFloatRows others, size_t n_others, size_t count,
                            LcFloatRows dots)
{
    for (size_t first = 0; first < n_others; first += LC_DOT_GROUP) {
        Floats sums[LC_DOT_GROUP][LC_ROW_GROUP] = {0};
        for (size_t i = 0; i < count; i += LANES) {
            Floats other[LC_DOT_GROUP];
            UNROLLED
            for (size_t o = 0; o < LC_DOT_GROUP; o++) {
                other[o] = *(const Floats *)(lc_row(others, first + o) + i);
                KEEP(other[o]);
            }
            UNROLLED
            for (size_t r = 0; r < LC_ROW_GROUP; r++) {
                Floats row = *(const Floats *)(lc_row(group, r) + i);
                KEEP(row);
                UNROLLED
                for (size_t o = 0; o < LC_DOT_GROUP; o++)
                    sums[o][r] += row * other[o];
            }
        }
        UNROLLED
        for (size_t o = 0; o < LC_DOT_GROUP; o++)
            *(Four *)lc_row(dots, first + o) += sum_each(sums[o]);
    }
}

static void add_dots(LcFloatRows group, LcFloatRows others, size_t n_others, size_t count,
                     LcFloatRows dots)
{
    add_dots_inline(group, others, n_others, count, dots);
}

static void expand_and_add_dots(const LcCallGroup *group, const float *weights, LcFloatRows others,
                                size_t n_samples, float *rows, LcFloatRows dots)
{
    Group own = load_group(group);
    Floats sums[LC_DOT_GROUP][LC_ROW_GROUP] = {0};
    for (size_t byte = 0; byte < n_samples / 4; byte += LC_WORD_CALLS / 4) {
        UNROLLED
        for (int part = 0; part < VECTORS_PER_WORD; part++) {
            size_t i = 4 * byte + (size_t)part * LANES;
            Floats values[LC_ROW_GROUP];
            UNROLLED
            for (size_t r = 0; r < LC_ROW_GROUP; r++) {
                values[r] = decode(own.tables[r], own.calls[r] + byte, part) *
                            *(const Floats *)(weights + i);
                UNROLLED
                for (size_t o = 0; o < LC_DOT_GROUP; o++)
                    sums[o][r] += values[r] * *(const Floats *)(lc_row(others, o) + i);
            }
            UNROLLED
            for (size_t r = 0; r < LC_ROW_GROUP; r++) {
                if (rows)
                    *(Floats *)(rows + r * n_samples + i) = values[r];
            }
        }
    }
    UNROLLED
    for (size_t o = 0; o < LC_DOT_GROUP; o++)
        *(Four *)lc_row(dots, o) += sum_each(sums[o]);
}

INLINE float dot(const float *x, const float *y, size_t count)
{
    enum {
        CHAINS = 4
    };
    const Floats *a = (const Floats *)x, *b = (const Floats *)y, *end = a + count / LANES;
    Floats sums[CHAINS] = {0};
    for (; end - a >= CHAINS; a += CHAINS, b += CHAINS) {
        UNROLLED
        for (int chain = 0; chain < CHAINS; chain++)
            sums[chain] += a[chain] * b[chain];
    }
    UNROLLED
    for (int chain = 0; chain < CHAINS - 1; chain++) {
        if (chain < end - a)
            sums[chain] += a[chain] * b[chain];
    }
    sums[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    Four folded = FOLD(sums[0]);
    return (folded[0] + folded[1]) + (folded[2] + folded[3]);
}

INLINE void add_scaled(float factor, const float *x, size_t count, float *y)
{
    for (size_t i = 0; i < count; i += LANES)
        *(Floats *)(y + i) += factor * *(const Floats *)(x + i);
}
