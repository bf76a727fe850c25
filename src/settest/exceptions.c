#include "settest/exceptions.h"

#include "locinet/processor.h"

#include <math.h>

enum {
    WORD_CALLS = 32,
    BLOCK_WORDS = LC_BYTE_BLOCK_SAMPLES / WORD_CALLS,
    SAMPLED_WORDS = 16,
    /* Following pays up to one more exception in this many samples. */
    SAMPLES_PER_DIFFERENCE = 32,
    /* And bytes pay up to one exception in this many calls. */
    CALLS_PER_EXCEPTION = 16,
    BURST = 4, /* see find_exceptions() */
};

static size_t most_entries(LcTestShape shape)
{
    return shape.n_variants * MIN(shape.n_samples, LC_BYTE_BLOCK_SAMPLES) / CALLS_PER_EXCEPTION;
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
    int limit = SAMPLED_WORDS * WORD_CALLS / SAMPLES_PER_DIFFERENCE, same = 0, opposite = 0;
    for (size_t w = 0; w < SAMPLED_WORDS && MIN(same, opposite) <= limit; w++) {
        uint64_t own = lc_call_word(lc_set_calls(set, j, 0), w * spacing);
        uint64_t before = lc_call_word(lc_set_calls(set, j - 1, 0), w * spacing);
        uint64_t called = ~lc_exceptions_among(own, own, false);
        same += __builtin_popcountll(lc_exceptions_among(own, before, false) & called);
        opposite += __builtin_popcountll(lc_exceptions_among(own, before, true) & called);
    }
    return (int8_t)(same <= limit ? 1 : opposite <= limit ? -1 : 0);
}

void lc_exceptions_start(LcExceptions *exceptions, const LcSet *set)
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
        if (step < 2 * anchor_step && anchor_step < 2 * step)
            exceptions->slopes[j] = choose_slope(set, j);
        if (exceptions->slopes[j] == 0) {
            anchor_step = step;
            exceptions->n_anchors++;
        }
    }
}

/* Finds the exceptions among `n_samples`, in no order, and returns their number. Each is written as
 * twice its position in its half of the block, plus 1 in the second half. */
LC_FOR_EACH_PROCESSOR
static size_t find_exceptions(const uint8_t *own, const uint8_t *before, bool is_opposite,
                              size_t n_samples, uint32_t found[LC_BYTE_BLOCK_SAMPLES + BURST])
{
    uint64_t bits[BLOCK_WORDS], any = 0;
    size_t n_words = (n_samples + WORD_CALLS - 1) / WORD_CALLS, count = 0;
    for (size_t w = 0; w < n_words; w++)
        any |= bits[w] =
            lc_exceptions_among(lc_call_word(own, w), lc_call_word(before, w), is_opposite);
    if (any == 0)
        return 0;
    any = 0;
    for (size_t w = n_words; w < BLOCK_WORDS; w++)
        bits[w] = 0;
    bits[n_words - 1] &= UINT64_MAX >> 2 * (n_words * WORD_CALLS - n_samples);
    /* The second half of the block goes into the unused bits of the first. */
    for (uint64_t w = 0; w < BLOCK_WORDS / 2; w++) {
        bits[w] |= bits[w + BLOCK_WORDS / 2] << 1;
        any |= (uint64_t)(bits[w] != 0) << w;
    }
    for (; any; any &= any - 1) {
        uint32_t w = (uint32_t)__builtin_ctzll(any), *next = found + count;
        uint64_t left = bits[w];
        count += (size_t)__builtin_popcountll(left);
        /* Writing a few too many is faster than a branch for each, which would be mispredicted. */
        do {
            for (int i = 0; i < BURST; i++, left &= left - 1)
                *next++ = 64 * w + (uint32_t)__builtin_ctzll(left | UINT64_C(1) << 63);
        } while (left);
    }
    return count;
}

static float value_at(const LcExceptions *exceptions, const LcSet *set, size_t j, size_t sample)
{
    float values[4] = {
        [LC_CALL_TWO] = 1, [LC_CALL_MISSING] = exceptions->offsets[j], [LC_CALL_ZERO] = -1};
    return values[lc_call_at(lc_set_calls(set, j, 0), sample)];
}

bool lc_exceptions_list(LcExceptions *exceptions, const LcSet *set, size_t first,
                        const float *weights)
{
    size_t n_samples = MIN(LC_BYTE_BLOCK_SAMPLES, set->shape.n_samples - first);
    exceptions->starts[0] = 0;
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        int slope = exceptions->slopes[j];
        lc_prefetch_calls(set, j, first, n_samples);
        uint32_t found[LC_BYTE_BLOCK_SAMPLES + BURST];
        size_t count =
            find_exceptions(lc_set_calls(set, j, first), lc_set_calls(set, j - !!slope, first),
                            slope < 0, n_samples, found);
        if (exceptions->starts[j] + count > most_entries(set->shape))
            return false;
        LcSparseEntry *entries = exceptions->entries + exceptions->starts[j];
        float offset = exceptions->offsets[j];
        double sum = 0;
        for (size_t e = 0; e < count; e++) {
            uint32_t sample = found[e] / 2 + found[e] % 2 * (LC_BYTE_BLOCK_SAMPLES / 2);
            size_t i = first + sample;
            float value = slope == 0 ? offset
                                     : value_at(exceptions, set, j, i) -
                                           (float)slope * value_at(exceptions, set, j - 1, i);
            entries[e] = (LcSparseEntry){lc_panel_place(sample), value * weights[i]};
            sum += entries[e].value;
        }
        exceptions->sums[j] += sum;
        exceptions->starts[j + 1] = exceptions->starts[j] + (uint32_t)count;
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
                    (int)j - (int)column + (exceptions->slopes[j] != 0), lc_row(sums, j) + column);
        }
    }
}
