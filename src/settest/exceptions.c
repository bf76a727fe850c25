#include "settest/exceptions.h"

#include "locinet/processor.h"
#include "locinet/variant_rows.h"

#include <math.h>

enum {
    WORD_CALLS = 32,
    BLOCK_WORDS = LC_BYTE_BLOCK_SAMPLES / WORD_CALLS,
    SAMPLED_WORDS = 16,
    /* Following pays up to one exception in this many samples. There is room for twice as many. */
    SAMPLES_PER_EXCEPTION = 32,
};

static size_t most_entries(LcTestShape shape)
{
    return shape.n_variants * MIN(shape.n_samples, LC_BYTE_BLOCK_SAMPLES) * 2 /
           SAMPLES_PER_EXCEPTION;
}

LcExceptions lc_exceptions_lay_out(LcTestShape shape, LcArena *arena)
{
    LcExceptions exceptions = {0};
    exceptions.slopes = LC_TAKE(arena, int8_t, shape.n_variants);
    exceptions.offsets = LC_TAKE(arena, float, shape.n_variants);
    exceptions.sums = LC_TAKE(arena, double, shape.n_variants);
    exceptions.entries = LC_TAKE(arena, LcSparseEntry, most_entries(shape));
    exceptions.starts = LC_TAKE(arena, uint32_t, shape.n_variants + 1);
    exceptions.panel = LC_TAKE(arena, LcCallPanel, 1);
    return exceptions;
}

/* Judges by a sample of the calls. */
LC_FOR_EACH_PROCESSOR
static int8_t choose_slope(const LcSet *set, size_t j)
{
    size_t spacing = set->shape.n_samples / WORD_CALLS / SAMPLED_WORDS;
    int limit = SAMPLED_WORDS * WORD_CALLS / SAMPLES_PER_EXCEPTION, same = 0, opposite = 0;
    for (size_t w = 0; w < SAMPLED_WORDS && MIN(same, opposite) <= limit; w++) {
        uint64_t own = lc_call_word(lc_set_calls(set, j, 0), w * spacing);
        uint64_t before = lc_call_word(lc_set_calls(set, j - 1, 0), w * spacing);
        same += __builtin_popcountll(lc_exceptions_among(own, before, false));
        opposite += __builtin_popcountll(lc_exceptions_among(own, before, true));
    }
    return (int8_t)(same <= limit ? 1 : opposite <= limit ? -1 : 0);
}

void lc_exceptions_start(LcExceptions *exceptions, const LcSet *set, bool may_follow)
{
    const LcCalls *calls = set->context->calls;
    double anchor_step = 0;
    exceptions->n_anchors = 0;
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        double step = lc_allele_step(calls, set->variants[j]);
        double one = calls->scores[set->variants[j]].of[LC_CALL_ONE];
        exceptions->offsets[j] = step > 0 ? (float)(-one / step) : 0;
        exceptions->sums[j] = 0;
        exceptions->slopes[j] = 0;
        /* A follower inherits the rounding errors of those before it, which must be of its size. */
        if (may_follow && step < 2 * anchor_step && anchor_step < 2 * step)
            exceptions->slopes[j] = choose_slope(set, j);
        if (exceptions->slopes[j] == 0) {
            anchor_step = step;
            exceptions->n_anchors++;
        }
    }
}

/* Writes each word's lc_exceptions_among(), and returns a bit for each word that has any. */
LC_FOR_EACH_PROCESSOR
static uint64_t find_exceptions(const uint8_t *own, const uint8_t *before, bool is_opposite,
                                size_t n_words, uint64_t *restrict bits)
{
    uint64_t any = 0;
    for (uint64_t w = 0; w < n_words; w++) {
        bits[w] = lc_exceptions_among(lc_call_word(own, w), lc_call_word(before, w), is_opposite);
        any |= (uint64_t)(bits[w] != 0) << w;
    }
    return any;
}

static float value_at(const LcExceptions *exceptions, const LcSet *set, size_t j, size_t sample)
{
    float values[4] = {
        [LC_CALL_TWO] = 1, [LC_CALL_MISSING] = exceptions->offsets[j], [LC_CALL_ZERO] = -1};
    return values[lc_call_at(lc_set_calls(set, j, 0), sample)];
}

static bool list_follower(LcExceptions *exceptions, const LcSet *set, size_t j, LcSpan block,
                          const float *weights)
{
    uint32_t *end = &exceptions->starts[j + 1];
    float slope = exceptions->slopes[j];
    uint64_t bits[BLOCK_WORDS];
    size_t n_words = (block.count + WORD_CALLS - 1) / WORD_CALLS;
    g_assert(n_words > 0);
    uint64_t any = find_exceptions(lc_set_calls(set, j, block.first),
                                   lc_set_calls(set, j - 1, block.first), slope < 0, n_words, bits);
    bits[n_words - 1] &= UINT64_MAX >> 2 * (n_words * WORD_CALLS - block.count);
    for (; any; any &= any - 1) {
        uint32_t w = (uint32_t)__builtin_ctzll(any);
        for (uint64_t left = bits[w]; left; left &= left - 1) {
            if (*end == most_entries(set->shape))
                return false;
            uint32_t sample = w * WORD_CALLS + (uint32_t)__builtin_ctzll(left) / 2;
            size_t i = block.first + sample;
            float value = weights[i] * (value_at(exceptions, set, j, i) -
                                        slope * value_at(exceptions, set, j - 1, i));
            exceptions->entries[(*end)++] = (LcSparseEntry){lc_panel_place(sample), value};
            exceptions->sums[j] += value;
        }
    }
    return true;
}

bool lc_exceptions_list(LcExceptions *exceptions, const LcSet *set, size_t first,
                        const float *weights)
{
    LcSpan block = {first, MIN(LC_BYTE_BLOCK_SAMPLES, set->shape.n_samples - first)};
    exceptions->starts[0] = 0;
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        exceptions->starts[j + 1] = exceptions->starts[j];
        if (exceptions->slopes[j] != 0 && !list_follower(exceptions, set, j, block, weights))
            return false;
    }
    return true;
}

/* The last variant is repeated to fill the last word. */
static void fill_panel(LcExceptions *exceptions, const LcSet *set, size_t first, size_t column)
{
    LcCallPanel *panel = exceptions->panel;
    size_t n_samples = MIN(LC_BYTE_BLOCK_SAMPLES, set->shape.n_samples - first);
    size_t last = set->shape.n_variants - 1;
    panel->n_words = MIN(LC_PANEL_WORDS, (last - column) / LC_WORD_CALLS + 1);
    memset(panel->offsets, 0, sizeof panel->offsets);
    for (size_t w = 0; w < panel->n_words; w++) {
        const uint8_t *calls[LC_WORD_CALLS];
        for (size_t r = 0; r < LC_WORD_CALLS; r++) {
            size_t j = MIN(column + w * LC_WORD_CALLS + r, last);
            calls[r] = lc_set_calls(set, j, first);
            panel->offsets[w * LC_WORD_CALLS + r] = exceptions->offsets[j];
        }
        set->context->simd->transpose_calls(calls, lc_round_up(n_samples, LC_BYTE_PADDING),
                                            panel->words[w]);
    }
}

void lc_exceptions_add_dots(LcExceptions *exceptions, const LcSet *set, size_t first,
                            LcFloatRows sums)
{
    const uint32_t *starts = exceptions->starts;
    size_t size = set->shape.n_variants;
    for (size_t column = 0; column < size && lc_may_continue(set->stop, NULL);
         column += LC_PANEL_VARIANTS) {
        fill_panel(exceptions, set, first, column);
        for (size_t j = 0; j < size; j++) {
            if (starts[j] < starts[j + 1])
                set->context->simd->add_sparse_dots(
                    exceptions->panel, exceptions->entries + starts[j], starts[j + 1] - starts[j],
                    lc_row(sums, j) + column);
        }
    }
}
