#include "settest/sample_bytes.h"

#include "locinet/processor.h"
#include "settest/feature_gram.h"

#include <float.h>
#include <math.h>

enum {
    HEAVIEST = 4 /* times the mean weight */
};

/* With more, the likelihood is so flat that most fits would fail. */
static size_t most_variants(LcTestShape shape)
{
    return MIN(shape.n_samples * shape.n_samples / 64, LC_MAX_BYTE_SAMPLES / 2);
}

static LcTestShape transposed(LcTestShape shape)
{
    LcTestShape other = shape;
    other.n_samples = shape.n_variants;
    other.n_variants = shape.n_samples;
    return other;
}

static LcSet transposed_set(const LcSampleBytes *bytes)
{
    return (LcSet){bytes->context, bytes->rows, transposed(bytes->set.shape), bytes->set.stop};
}

LcSampleBytes lc_sample_bytes_lay_out(LcTestShape shape, LcArena *arena)
{
    LcSampleBytes bytes = {0};
    shape.n_variants = MIN(shape.n_variants, most_variants(shape));
    shape.n_variants += shape.n_variants / HEAVIEST + 1;
    if (!lc_byte_gram_suits(transposed(shape)))
        return bytes;
    size_t n = shape.n_samples, k = shape.n_variants;
    bytes.variants = LC_TAKE(arena, uint32_t, k);
    bytes.context = LC_TAKE(arena, LcTestContext, 1);
    bytes.calls.packed = LC_TAKE(arena, uint8_t, (n * lc_calls_stride(k) + LC_CALLS_OVERREAD));
    bytes.calls.scores = LC_TAKE(arena, LcCallScores, n);
    bytes.rows = LC_TAKE(arena, uint32_t, n);
    bytes.words = LC_TAKE(arena, uint32_t, LC_BYTE_BLOCK_SAMPLES);
    bytes.steps = LC_TAKE(arena, float, lc_padded_samples(k));
    bytes.over_variants = LC_TAKE(arena, float, lc_padded_samples(k));
    bytes.over_samples = LC_TAKE(arena, float, lc_padded_samples(n));
    bytes.gram = lc_byte_gram_lay_out(transposed(shape), arena);
    return bytes;
}

/* Fills `set` and `steps`. A rare variant's weight would leave few integers for all others, so it
 * is shared among copies. */
static bool split_variants(LcSampleBytes *bytes, const LcSet *set)
{
    const LcCalls *calls = set->context->calls;
    size_t k = set->shape.n_variants, count = 0;
    double heaviest = 0;
    for (size_t j = 0; j < k; j++) {
        double step = lc_allele_step(calls, set->variants[j]);
        if (calls->scores[set->variants[j]].n_missing > 0 || !(step > 0))
            return false;
        heaviest += step * step * HEAVIEST / (double)k;
    }
    for (size_t j = 0; j < k; j++) {
        double step = lc_allele_step(calls, set->variants[j]),
               copies = ceil(step * step / heaviest);
        for (size_t end = count + (size_t)copies; count < end; count++) {
            bytes->variants[count] = set->variants[j];
            bytes->steps[count] = (float)(step / sqrt(copies));
        }
    }
    memset(bytes->steps + count, 0, (lc_padded_samples(count) - count) * sizeof *bytes->steps);
    bytes->set = *set;
    bytes->set.variants = bytes->variants;
    bytes->set.shape.n_variants = count;
    return lc_byte_gram_suits(transposed(bytes->set.shape));
}

/* Variant j's mean allele count less 1, and its lc_allele_step(). */
static double mean_of(const LcSet *set, size_t j, double *step)
{
    *step = lc_allele_step(set->context->calls, set->variants[j]);
    return -set->context->calls->scores[set->variants[j]].of[LC_CALL_ONE] / *step;
}

/* The padding repeats the last variant, and has no weight. */
static void transpose(LcSampleBytes *bytes)
{
    const LcSet *set = &bytes->set;
    size_t n = set->shape.n_samples, k = set->shape.n_variants;
    bytes->calls =
        (LcCalls){k, (uint32_t)n, lc_calls_stride(k), bytes->calls.packed, bytes->calls.scores};
    *bytes->context = *set->context;
    bytes->context->calls = &bytes->calls;
    for (uint32_t i = 0; i < n; i++) {
        bytes->rows[i] = i;
        bytes->calls.scores[i] = (LcCallScores){{[LC_CALL_TWO] = 1, [LC_CALL_ZERO] = -1}};
    }
    for (size_t first = 0; first < n && lc_may_continue(set->stop, NULL);
         first += LC_BYTE_BLOCK_SAMPLES) {
        size_t count = MIN(LC_BYTE_BLOCK_SAMPLES, n - first);
        for (size_t j = 0; j < lc_padded_samples(k); j += LC_WORD_CALLS) {
            const uint8_t *calls[LC_WORD_CALLS];
            for (size_t r = 0; r < LC_WORD_CALLS; r++)
                calls[r] = lc_set_calls(set, MIN(j + r, k - 1), first);
            set->context->simd->transpose_calls(calls, lc_round_up(count, LC_BYTE_PADDING),
                                                bytes->words);
            uint8_t *column = lc_calls_row(&bytes->calls, (uint32_t)first) + j / 4;
            for (uint32_t i = 0; i < count; i++, column += lc_calls_stride(k))
                memcpy(column, &bytes->words[lc_panel_place(i)], sizeof *bytes->words);
        }
    }
}

/* Turns the weighted products of the counts into those of the rows of V. */
LC_FOR_EACH_PROCESSOR
static LcGramError center(const LcSampleBytes *bytes, const float *scales, LcSymmetric matrix,
                          LcByteError weights)
{
    const LcSet *set = &bytes->set;
    double squares = 0; /* the weighted sum of those of the variants' means */
    memset(bytes->over_variants, 0, lc_padded_samples(set->shape.n_variants) * sizeof(float));
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        double weight = bytes->gram.weights.rounded.products[j] / bytes->gram.weights.scale;
        double step = 0, mean = mean_of(set, j, &step);
        bytes->over_variants[j] = (float)(weight * mean / step);
        squares += weight * mean * mean;
    }
    float *shifts = bytes->over_samples, largest = 0;
    lc_sum_over_variants(set, bytes->over_variants, shifts);
    double norm = 0, trace_error = 0;
    for (size_t i = 0; i < matrix.size; i++) {
        float *row = matrix.values + i * matrix.stride;
        float shift = shifts[i] += (float)(squares / 2), scale = scales[i];
        for (size_t l = 0; l <= i; l++)
            row[l] = (row[l] - shift - shifts[l]) * scale * scales[l];
        norm += 2 * set->context->simd->dot(row, row, lc_round_up(i + 1, LC_MATRIX_PADDING));
        trace_error += row[i] - (float)(scale > 0);
        largest = MAX(largest, scale * scale);
    }
    LcGramError rounding = lc_float_error(sqrt(norm), matrix.size);
    rounding.noise_sd = 8 * FLT_EPSILON * squares * largest; /* from the cancellation */
    rounding.bytes = weights;
    rounding.bytes.trace_error = fabs(trace_error);
    rounding.bytes.longest = (double)matrix.size * largest;
    return rounding;
}

bool lc_sample_bytes_form(LcSampleBytes *bytes, const LcSet *set, const float *scales,
                          LcSymmetric matrix, LcGramError *rounding)
{
    if (!bytes->context || set->shape.n_variants > most_variants(set->shape) ||
        !split_variants(bytes, set))
        return false;
    transpose(bytes);
    LcSet by_sample = transposed_set(bytes);
    LcByteError weights;
    if (!lc_byte_gram_form(&bytes->gram, &by_sample, bytes->steps, matrix, &weights))
        return false;
    *rounding = center(bytes, scales, matrix, weights);
    return true;
}

double lc_sample_bytes_multiply(const LcSampleBytes *bytes, const float *scales, const float *x,
                                float *image)
{
    const LcSet *set = &bytes->set;
    size_t n = set->shape.n_samples;
    float *scaled = bytes->over_samples, *dots = bytes->over_variants;
    double total = 0, form = 0;
    for (size_t i = 0; i < lc_round_up(n, LC_ROW_GROUP); i++)
        total += scaled[i] = x[i] * scales[i];
    LcSet by_sample = transposed_set(bytes);
    lc_sum_over_variants(&by_sample, scaled, dots);
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        double step = 0, dot = dots[j] - total * mean_of(set, j, &step);
        double weighted = dot * bytes->steps[j] * bytes->steps[j];
        dots[j] = (float)(weighted / step);
        form += weighted * dot;
    }
    if (image)
        lc_sum_over_variants(set, dots, image);
    for (size_t i = 0; image && i < lc_padded_samples(n); i++)
        image[i] *= scales[i];
    return form;
}
