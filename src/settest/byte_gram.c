#include "settest/byte_gram.h"

#include <math.h>
#include <string.h>

enum {
    MIN_SAMPLES = 768,
    MIN_VARIANTS = 24,
    LANE_SAMPLES = 8, /* consecutive samples that go to the same 16-bit lane */
};

/* The most that the 32 weights of a lane may add up to before rounding (see LC_BYTE_LANES), which
 * makes the mean weight at most 1,000. Rounding up adds at most 1 + w / 64 to a weight w, so the
 * sum stays below INT16_MAX. */
static const float MAX_LANE_WEIGHT = 32000;
/* Limits on the weights' relative errors. Beyond them, error_bound.c would reject nearly every
 * fit. */
static const double MAX_RMS_ERROR = 0.002;
static const double MAX_ERROR = 0.02;
/* The limit on the share of missing calls is this times the number of samples. Beyond it, over a
 * tenth of the sets would have to be done again in 16 bits. */
static const double MAX_MISSING_SHARE = 1.5e-6;

/* One variant's sums over the samples. With a_i and b_i the left and right factors of sample i's
 * weight, and c_i its allele count, the two sides of a product are
 *
 *   L_i = a_i (c_i - 1) and R_i = b_i (c_i - 1).
 *
 * For a missing call, c_i is the variant's mean, and each side is rounded to an integer. */
struct LcByteColumn {
    double right_sum;        /* the sum of a_i R_i */
    double left_excess;      /* the sum of b_i L_i, less right_sum */
    double missing_variance; /* the sum of a_i b_i (Var(L_i / a_i) + Var(R_i / b_i)) */
};

static size_t count_places(LcTestShape shape)
{
    return lc_round_up(shape.n_samples, LC_BYTE_PADDING);
}

bool lc_byte_gram_suits(LcTestShape shape)
{
    return shape.kernel == LC_KERNEL_LINEAR && !shape.is_whitened &&
           shape.n_variants >= MIN_VARIANTS && shape.n_samples >= MIN_SAMPLES &&
           shape.n_samples <= LC_MAX_BYTE_SAMPLES;
}

LcByteGram lc_byte_gram_lay_out(LcTestShape shape, LcArena *arena)
{
    size_t n_rows = lc_round_up(shape.n_variants, LC_ROW_GROUP);
    size_t block_bytes = n_rows * LC_BYTE_BLOCK_SAMPLES;
    LcByteGram gram = {.rows.n_rows = n_rows};
    gram.left_factors = LC_TAKE(arena, int8_t, count_places(shape));
    gram.right_factors = LC_TAKE(arena, int8_t, count_places(shape));
    gram.errors = LC_TAKE(arena, float, lc_padded_samples(shape.n_samples));
    gram.rows.left = LC_TAKE(arena, uint8_t, block_bytes);
    gram.rows.right = LC_TAKE(arena, int8_t, block_bytes);
    gram.rows.starts = LC_TAKE(arena, int32_t, (n_rows * LC_BYTE_STARTS));
    gram.columns = LC_TAKE(arena, LcByteColumn, n_rows);
    gram.centering = LC_TAKE(arena, double, (3 * n_rows));
    return gram;
}

/* A standardized call is (allele count - 1 - offset) * step. So `offset` is the variant's mean
 * count less 1, and `step` is 1 over its standard deviation. */
typedef struct {
    double offset, step;
} Standardization;

static Standardization standardization_of(const LcCallScores *scores)
{
    double step = scores->of[LC_CALL_TWO] - scores->of[LC_CALL_ONE];
    return (Standardization){step > 0 ? -scores->of[LC_CALL_ONE] / step : 0, step};
}

/* A bit for each missing call among the 32 from `sample` on. */
static uint64_t missing_bits(const uint8_t *calls, size_t sample)
{
    uint64_t word = 0;
    memcpy(&word, calls + sample / 4, sizeof word);
    return word & ~word >> 1 & 0x5555555555555555;
}

/* Estimates, from 512 calls of each variant, the share of calls that are missing. Each counts
 * step^2 times, because the variance of its quantization error in V is proportional to that. */
static bool has_few_missing_calls(const LcSet *set)
{
    enum {
        N_WORDS = 16
    };
    const LcCalls *calls = set->context->calls;
    size_t spacing = set->shape.n_samples / 32 / N_WORDS * 32;
    double missing = 0;
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        int count = 0;
        for (size_t w = 0; w < N_WORDS; w++) {
            uint64_t bits = missing_bits(lc_calls_row(calls, set->variants[j]), w * spacing);
            count += bits ? __builtin_popcountll(bits) : 0;
        }
        if (count > 0)
            missing += count * pow(standardization_of(&calls->scores[set->variants[j]]).step, 2);
    }
    double n_calls = (double)(set->shape.n_variants * N_WORDS * 32);
    return missing / n_calls <= MAX_MISSING_SHARE * (double)set->shape.n_samples;
}

/* The largest factor for the weights that keeps each below LC_MAX_BYTE_WEIGHT, and the sum of each
 * lane within MAX_LANE_WEIGHT. */
static float choose_scale(const float *scales, size_t n_samples)
{
    float lanes[LC_BYTE_LANES] = {0};
    float largest[LANE_SAMPLES] = {0};
    float max_lane_sum = 0;
    for (size_t first = 0; first < n_samples; first += LANE_SAMPLES) {
        float *lane = &lanes[first / LANE_SAMPLES % LC_BYTE_LANES];
        float sum = first % LC_BYTE_LANE_SPAN < LC_BYTE_LANES * LANE_SAMPLES ? 0 : *lane;
        for (size_t i = 0; i < LANE_SAMPLES; i++) {
            float weight = scales[first + i] * scales[first + i];
            largest[i] = MAX(largest[i], weight);
            sum += weight;
        }
        *lane = sum;
        max_lane_sum = MAX(max_lane_sum, sum);
    }
    float scale = MAX_LANE_WEIGHT / max_lane_sum;
    for (size_t i = 0; i < LANE_SAMPLES; i++)
        scale = MIN(scale, (LC_MAX_BYTE_WEIGHT - 1) / largest[i]);
    return scale;
}

/* Hashes an index to a number that is uniform on [0, 1). With one multiplication alone, samples at
 * certain regular intervals would get nearly the same number, and their rounding errors would add
 * up. */
static float uniform_of(uint32_t index)
{
    uint32_t mixed = index * 0x9e3779b1;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca6b;
    mixed = (mixed ^ mixed >> 13) * 0xc2b2ae35;
    return (float)(int32_t)(mixed >> 8) * 0x1p-24F;
}

/* Rounds each scaled weight to one of the two nearest products of bytes, at random and without
 * bias, so that samples of equal weight get independent errors. Leaves the integer weights in
 * `gram->errors` for the caller to convert. Returns the largest standard deviation of a weight's
 * relative error. */
static float round_weights(LcByteGram *gram, const LcSet *set, const float *scales, float scale)
{
    const LcByteFactorTable *table = &set->context->byte_factors;
    size_t vector_bytes = set->context->simd->vector_bytes;
    int8_t *restrict left = memset(gram->left_factors, 0, count_places(set->shape));
    int8_t *restrict right = memset(gram->right_factors, 0, count_places(set->shape));
    float largest_variance = 0;
    for (size_t i = 0; i < lc_padded_samples(set->shape.n_samples); i++) {
        float weight = scales[i] * scales[i] * scale;
        const LcByteFactors *around = table->around[(int)weight];
        int low = around[0].left * around[0].right;
        int gap = around[1].left * around[1].right - low;
        float excess = weight - (float)low;
        int is_up = excess > uniform_of((uint32_t)i) * (float)gap;
        float variance = excess * ((float)gap - excess);
        if (variance > largest_variance * (weight * weight))
            largest_variance = variance / (weight * weight);
        size_t place = lc_byte_place(vector_bytes, i);
        left[place] = around[is_up].left;
        right[place] = around[is_up].right;
        gram->errors[i] = (float)(low + is_up * gap);
    }
    return sqrtf(largest_variance);
}

/* Statistics of the weights' relative errors. They are summed in lanes so that the compiler can use
 * vectors, and the totals end up in lane 0. */
typedef struct {
    float count[LANE_SAMPLES], sum[LANE_SAMPLES], squares[LANE_SAMPLES], max[LANE_SAMPLES];
} ErrorSums;

static ErrorSums sum_errors(const float *products, const float *scales, size_t n_samples,
                            float scale)
{
    ErrorSums sums = {0};
    for (size_t first = 0; first < n_samples; first += LANE_SAMPLES) {
        for (size_t i = 0; i < LANE_SAMPLES; i++) {
            float weight = scales[first + i] * scales[first + i] * scale;
            float error = (products[first + i] - weight) / (weight + 1e-30F);
            sums.count[i] += (float)(weight > 0);
            sums.sum[i] += error;
            sums.squares[i] += error * error;
            sums.max[i] = MAX(sums.max[i], fabsf(error));
        }
    }
    for (size_t i = 1; i < LANE_SAMPLES; i++) {
        sums.count[0] += sums.count[i];
        sums.sum[0] += sums.sum[i];
        sums.squares[0] += sums.squares[i];
        sums.max[0] = MAX(sums.max[0], sums.max[i]);
    }
    return sums;
}

bool lc_byte_gram_quantize_weights(LcByteGram *gram, const LcSet *set, const float *scales,
                                   LcWeightError *rounding)
{
    if (!has_few_missing_calls(set))
        return false;
    size_t padded = lc_padded_samples(set->shape.n_samples);
    float scale = choose_scale(scales, padded);
    if (!isfinite(scale))
        return false;
    float max_sd = round_weights(gram, set, scales, scale);
    ErrorSums sums = sum_errors(gram->errors, scales, padded, scale);
    /* Moving the mean relative error into the scale makes the errors sum to 0, and the trace of V'V
     * exact. */
    double mean = sums.sum[0] / sums.count[0];
    gram->scale = scale * (1 + mean);
    float inverse = (float)(1 / gram->scale);
    int32_t total = 0;
    for (size_t i = 0; i < padded; i++) {
        total += (int32_t)gram->errors[i];
        gram->errors[i] = gram->errors[i] * inverse - scales[i] * scales[i];
    }
    gram->total = total;
    *rounding = (LcWeightError){
        .rms = sqrtf(sums.squares[0] / sums.count[0]),
        .max = sums.max[0] + fabs(mean),
        .max_sd = max_sd,
        .n_samples = sums.count[0],
    };
    return rounding->rms <= MAX_RMS_ERROR && rounding->max <= MAX_ERROR;
}

/* Returns factor * offset, rounded up or down without bias by the `uniform` number. Adds the
 * variance of (the result / factor) to `variance`. */
static int round_offset(double offset, int factor, float uniform, double *variance)
{
    double raised = (offset + 1) * factor;
    int low = MIN((int)raised, 2 * factor - 1);
    *variance += (raised - low) * (1 - raised + low) / (factor * factor);
    return low + (raised - low > uniform) - factor;
}

/* Gives a missing call the variant's mean, as nearly as each side can hold it. */
static void impute(LcByteGram *gram, const LcSet *set, size_t row, size_t first, size_t sample)
{
    const LcByteRows *rows = &gram->rows;
    size_t vector_bytes = set->context->simd->vector_bytes;
    size_t place = lc_byte_place(vector_bytes, sample - first);
    int left_factor = (uint8_t)rows->left_factors[place];
    int right_factor = (uint8_t)rows->right_factors[place];
    if (left_factor == 0)
        return;
    double offset = standardization_of(&set->context->calls->scores[set->variants[row]]).offset;
    uint32_t draw = (uint32_t)(sample + (row + 1) * set->shape.n_samples);
    double variance = 0;
    int left = round_offset(offset, left_factor, uniform_of(draw), &variance);
    int right = round_offset(offset, right_factor, uniform_of(~draw), &variance);
    size_t index = lc_byte_index(vector_bytes, rows, row, place);
    rows->left[index] = (uint8_t)(left + left_factor);
    rows->right[index] = (int8_t)right;
    gram->columns[row].left_excess += left * right_factor - right * left_factor;
    gram->columns[row].missing_variance += variance * left_factor * right_factor;
}

static void impute_row(LcByteGram *gram, const LcSet *set, size_t row, size_t first)
{
    const uint8_t *calls = lc_calls_row(set->context->calls, set->variants[row]);
    size_t end = MIN(first + gram->rows.n_samples, set->shape.n_samples);
    for (size_t at = first; at < end; at += 32) {
        for (uint64_t word = missing_bits(calls, at); word; word &= word - 1)
            impute(gram, set, row, first, at + (size_t)__builtin_ctzll(word) / 2);
    }
}

static void add_block(LcByteGram *gram, const LcSet *set, size_t first, LcSymmetric matrix)
{
    const LcSimd *simd = set->context->simd;
    const LcCalls *calls = set->context->calls;
    LcByteRows *rows = &gram->rows;
    rows->left_factors = gram->left_factors + first;
    rows->right_factors = gram->right_factors + first;
    rows->n_samples = MIN(LC_BYTE_BLOCK_SAMPLES, count_places(set->shape) - first);
    for (size_t row = 0; row < rows->n_rows; row++) {
        bool is_padding = row >= set->shape.n_variants;
        simd->fill_bytes(lc_calls_row(calls, set->variants[is_padding ? 0 : row]) + first / 4, row,
                         rows);
        if (!is_padding)
            impute_row(gram, set, row, first);
        gram->columns[row].right_sum += simd->finish_bytes(row, rows);
    }
    simd->add_byte_products(rows, matrix);
}

/* Turns the integer sums in `matrix` into V'V, in place. For variants j and l with offsets o_j and
 * o_l, and with sums over the samples,
 *
 *   sum (L_j - a o_j) (R_l - b o_l) = sum L_j R_l - o_l sum b L_j - o_j (sum a R_l - o_l sum a b).
 *
 * That is then multiplied by both variants' steps, and divided by the scale of the weights. */
static void center(LcByteGram *gram, const LcSet *set, LcSymmetric matrix, double *variances)
{
    double *steps = gram->centering;
    double *offsets = steps + gram->rows.n_rows;
    double *sums = offsets + gram->rows.n_rows;
    for (size_t j = 0; j < matrix.size; j++) {
        LcByteColumn column = gram->columns[j];
        Standardization standard =
            standardization_of(&set->context->calls->scores[set->variants[j]]);
        steps[j] = standard.step;
        offsets[j] = standard.offset;
        sums[j] = column.right_sum - standard.offset * gram->total;
        double left_sum = column.right_sum + column.left_excess;
        double step = standard.step / gram->scale;
        float *row = matrix.values + j * matrix.stride;
        for (size_t l = 0; l <= j; l++) {
            int32_t product = 0;
            memcpy(&product, &row[l], sizeof product);
            row[l] = (float)((product - left_sum * offsets[l] - standard.offset * sums[l]) * step *
                             steps[l]);
        }
        memset(row + j + 1, 0, (LC_ROW_GROUP - 1 - j % LC_ROW_GROUP) * sizeof *row);
        variances[j] = column.missing_variance / 2 * standard.step * step;
    }
    for (size_t j = matrix.size; j < gram->rows.n_rows; j++)
        memset(matrix.values + j * matrix.stride, 0, gram->rows.n_rows * sizeof *matrix.values);
}

void lc_byte_gram_form(LcByteGram *gram, const LcSet *set, LcSymmetric matrix, double *variances)
{
    memset(gram->columns, 0, gram->rows.n_rows * sizeof *gram->columns);
    for (size_t first = 0; first < set->shape.n_samples && lc_may_continue(set->stop, NULL);
         first += LC_BYTE_BLOCK_SAMPLES)
        add_block(gram, set, first, matrix);
    center(gram, set, matrix, variances);
}
