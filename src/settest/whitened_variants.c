/* Whitening a variant takes n^2 / 2 multiplications. But a rare variant differs from a constant in
 * only a few samples, and so does one in strong LD from the variant before it. Such a variant's row
 * is that of its pattern, plus a column of W for each sample that is an exception. */
#include "locinet/variant_rows.h"
#include "locinet/whitener.h"
#include "settest/exceptions.h"

#include <cblas.h>
#include <string.h>

enum {
    CALLS_PER_WORD = 32,
    /* Columns come from memory and rows are multiplied in the cache, so it pays only up to one
     * exception in this many samples. */
    SAMPLES_PER_EXCEPTION = 32,
};

typedef enum {
    ALL_ZERO,
    ALL_TWO,
    AS_BEFORE,
    OPPOSITE_TO_BEFORE,
    NO_PATTERN,
} Pattern;

static uint64_t find_exceptions(const LcCalls *calls, uint32_t variant, Pattern pattern,
                                size_t index)
{
    uint64_t expected = pattern == ALL_ZERO ? UINT64_MAX : 0;
    if (pattern >= AS_BEFORE)
        expected = lc_call_word(lc_calls_row(calls, variant - 1), index);
    return lc_exceptions_among(lc_call_word(lc_calls_row(calls, variant), index), expected,
                               pattern == OPPOSITE_TO_BEFORE);
}

static Pattern choose_pattern(const LcCalls *calls, uint32_t variant)
{
    bool may_follow = variant > 0 && !lc_has_fractions(calls, variant - 1) &&
                      lc_allele_step(calls, variant - 1) > 0;
    size_t n_words = calls->stride / sizeof(uint64_t);
    size_t fewest = calls->n_samples / SAMPLES_PER_EXCEPTION;
    Pattern best = NO_PATTERN;
    for (Pattern pattern = 0; pattern < (may_follow ? NO_PATTERN : AS_BEFORE); pattern++) {
        size_t count = 0;
        for (size_t index = 0; index < n_words && count < fewest; index++)
            count += (size_t)__builtin_popcountll(find_exceptions(calls, variant, pattern, index));
        best = count < fewest ? pattern : best;
        fewest = MIN(count, fewest);
    }
    return lc_has_fractions(calls, variant) ? NO_PATTERN : best;
}

static double value_at(const LcCalls *calls, uint32_t variant, size_t sample)
{
    return calls->scores[variant].of[lc_call_at(lc_calls_row(calls, variant), sample)];
}

/* But for the exceptions, the variant is `offset` plus `slope` times the one before, whose whitened
 * row comes before `row`. */
static void whiten_by_pattern(const LcWhitener *whitener, const LcCalls *calls, uint32_t variant,
                              Pattern pattern, float *row)
{
    size_t stride = lc_padded_samples(calls->n_samples);
    const double *scores = calls->scores[variant].of;
    double slope = 0, offset = scores[pattern == ALL_ZERO ? LC_CALL_ZERO : LC_CALL_TWO];
    memset(row, 0, stride * sizeof *row);
    if (pattern >= AS_BEFORE) {
        slope = (pattern == AS_BEFORE ? 1 : -1) * lc_allele_step(calls, variant) /
                lc_allele_step(calls, variant - 1);
        offset = scores[LC_CALL_ONE] - slope * calls->scores[variant - 1].of[LC_CALL_ONE];
        cblas_saxpy((int)stride, (float)slope, row - stride, 1, row, 1);
    }
    cblas_saxpy((int)stride, (float)offset, lc_whitened_ones(whitener), 1, row, 1);
    for (size_t index = 0; index < stride / CALLS_PER_WORD; index++) {
        for (uint64_t bits = find_exceptions(calls, variant, pattern, index); bits;
             bits &= bits - 1) {
            size_t i = index * CALLS_PER_WORD + (size_t)__builtin_ctzll(bits) / 2;
            double expected = offset + (slope != 0 ? slope * value_at(calls, variant - 1, i) : 0);
            cblas_saxpy((int)(stride - i), (float)(value_at(calls, variant, i) - expected),
                        lc_whitener_matrix(whitener) + i * stride + i, 1, row + i, 1);
        }
    }
}

void lc_whiten_variants(const LcWhitener *whitener, const LcCalls *calls, float *rows, void *work,
                        const LcStop *stop)
{
    size_t stride = lc_padded_samples(calls->n_samples), n_plain = 0;
    g_autofree Pattern *patterns = g_new(Pattern, calls->n_variants);
    /* Those without a pattern are whitened together at the front, and then moved to their places.
     */
    for (uint32_t v = 0; v < calls->n_variants; v++) {
        patterns[v] = choose_pattern(calls, v);
        if (patterns[v] == NO_PATTERN)
            lc_fill_standardized(calls, v, 1, (LcSpan){0, stride}, rows + n_plain++ * stride);
    }
    lc_whiten_rows(whitener, rows, n_plain, work, stop);
    for (size_t v = calls->n_variants; v-- > n_plain;) {
        if (patterns[v] == NO_PATTERN)
            memcpy(rows + v * stride, rows + --n_plain * stride, stride * sizeof *rows);
    }
    for (uint32_t v = 0; v < calls->n_variants && lc_may_continue(stop, NULL); v++) {
        if (patterns[v] != NO_PATTERN)
            whiten_by_pattern(whitener, calls, v, patterns[v], rows + v * stride);
    }
}
