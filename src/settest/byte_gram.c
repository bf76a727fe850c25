#include "settest/byte_gram.h"

#include <math.h>
#include <string.h>

enum {
    MIN_SAMPLES = 768,
    MIN_VARIANTS = 24,
    LANE_SAMPLES = 8, /* that follow one another in a lane */
};

/* Rounding up adds at most 1 and a 64th to each of a lane's 32 weights, which stays in 16 bits. */
static const float LANE_WEIGHT = 32000;
/* Beyond these, the bounds would nearly always fail. The mean weight is at most 1000. */
static const double MAX_TYPICAL_ERROR = 0.002;
static const double MAX_WORST_ERROR = 0.02;
/* For each sample. Beyond it, over a tenth of the sets would have to be done again. */
static const double MAX_MISSING_NOISE = 1.5e-6;

/* A variant's sums over the samples, of its weighted copies less 1 as each side has them. */
struct LcByteColumn {
    double right_sum, left_excess;
    double missing_variance; /* the weighted sum of that of the roundings, in copies */
};

static size_t count_places(LcTestShape shape)
{
    return lc_round_up(shape.n_samples, LC_BYTE_PADDING);
}

bool lc_byte_gram_suits(LcTestShape shape)
{
    return shape.kernel == LC_KERNEL_LINEAR && shape.n_variants >= MIN_VARIANTS &&
           shape.n_samples >= MIN_SAMPLES && shape.n_samples <= LC_MAX_BYTE_SAMPLES;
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

/* A standardized call is (copies - 1 - offset) x step. */
typedef struct {
    double offset, step;
} Line;

static Line line_of(const LcCallScores *scores)
{
    double step = scores->of[LC_CALL_TWO] - scores->of[LC_CALL_ONE];
    return (Line){step > 0 ? -scores->of[LC_CALL_ONE] / step : 0, step};
}

/* A bit for each missing call among the 32 from `sample` on. */
static uint64_t missing_bits(const uint8_t *calls, size_t sample)
{
    uint64_t word = 0;
    memcpy(&word, calls + sample / 4, sizeof word);
    return word & ~word >> 1 & 0x5555555555555555;
}

/* Judges by a few words of each variant. A missing call's noise grows with the variant's step. */
static bool has_few_missing_calls(const LcSet *set)
{
    enum {
        N_WORDS = 16
    };
    const LcCalls *calls = set->context->calls;
    size_t spacing = set->shape.n_samples / 32 / N_WORDS * 32;
    double noise = 0;
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        int count = 0;
        for (size_t w = 0; w < N_WORDS; w++) {
            uint64_t bits = missing_bits(lc_calls_row(calls, set->variants[j]), w * spacing);
            count += bits ? __builtin_popcountll(bits) : 0;
        }
        if (count > 0)
            noise += count * pow(line_of(&calls->scores[set->variants[j]]).step, 2);
    }
    double n_calls = (double)(set->shape.n_variants * N_WORDS * 32);
    return noise / n_calls <= MAX_MISSING_NOISE * (double)set->shape.n_samples;
}

/* The largest that keeps each weight, and those of each lane together, within their limits. */
static float choose_scale(const float *scales, size_t n_samples)
{
    float lanes[LC_BYTE_LANES] = {0};
    float largest[LANE_SAMPLES] = {0};
    float heaviest_lane = 0;
    for (size_t first = 0; first < n_samples; first += LANE_SAMPLES) {
        float *lane = &lanes[first / LANE_SAMPLES % LC_BYTE_LANES];
        float sum = first % LC_BYTE_LANE_SPAN < LC_BYTE_LANES * LANE_SAMPLES ? 0 : *lane;
        for (size_t i = 0; i < LANE_SAMPLES; i++) {
            float weight = scales[first + i] * scales[first + i];
            largest[i] = MAX(largest[i], weight);
            sum += weight;
        }
        *lane = sum;
        heaviest_lane = MAX(heaviest_lane, sum);
    }
    float scale = LANE_WEIGHT / heaviest_lane;
    for (size_t i = 0; i < LANE_SAMPLES; i++)
        scale = MIN(scale, (LC_MAX_BYTE_WEIGHT - 1) / largest[i]);
    return scale;
}

/* Uniform on [0, 1). One multiplication alone would give samples at some regular intervals nearly
 * the same chance, and their errors would add up. */
static float chance_of(uint32_t index)
{
    uint32_t mixed = index * 0x9e3779b1;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca6b;
    mixed = (mixed ^ mixed >> 13) * 0xc2b2ae35;
    return (float)(int32_t)(mixed >> 8) * 0x1p-24F;
}

/* Rounds each weight up or down by chance, so that samples of equal weight err independently.
 * Leaves the products in `errors`, and returns the largest relative standard deviation. */
static float round_weights(LcByteGram *gram, const LcSet *set, const float *scales, float scale)
{
    const LcByteFactorTable *table = &set->context->byte_factors;
    size_t vector_bytes = set->context->code->vector_bytes;
    int8_t *restrict left = memset(gram->left_factors, 0, count_places(set->shape));
    int8_t *restrict right = memset(gram->right_factors, 0, count_places(set->shape));
    float largest_variance = 0;
    for (size_t i = 0; i < lc_padded_samples(set->shape.n_samples); i++) {
        float weight = scales[i] * scales[i] * scale;
        const LcByteFactors *around = table->around[(int)weight];
        int low = around[0].left * around[0].right;
        int gap = around[1].left * around[1].right - low;
        float excess = weight - (float)low;
        int is_up = excess > chance_of((uint32_t)i) * (float)gap;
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

/* Sums of many floats, in lanes so that the compiler can use vectors. */
typedef struct {
    float count[LANE_SAMPLES], sum[LANE_SAMPLES], squares[LANE_SAMPLES], worst[LANE_SAMPLES];
} Tally;

static Tally tally_errors(const float *products, const float *scales, size_t n_samples, float scale)
{
    Tally tally = {0};
    for (size_t first = 0; first < n_samples; first += LANE_SAMPLES) {
        for (size_t i = 0; i < LANE_SAMPLES; i++) {
            float weight = scales[first + i] * scales[first + i] * scale;
            float error = (products[first + i] - weight) / (weight + 1e-30F);
            tally.count[i] += (float)(weight > 0);
            tally.sum[i] += error;
            tally.squares[i] += error * error;
            tally.worst[i] = MAX(tally.worst[i], fabsf(error));
        }
    }
    for (size_t i = 1; i < LANE_SAMPLES; i++) {
        tally.count[0] += tally.count[i];
        tally.sum[0] += tally.sum[i];
        tally.squares[0] += tally.squares[i];
        tally.worst[0] = MAX(tally.worst[0], tally.worst[i]);
    }
    return tally;
}

bool lc_byte_gram_weigh(LcByteGram *gram, const LcSet *set, const float *scales,
                        LcWeightNoise *noise)
{
    if (!has_few_missing_calls(set))
        return false;
    size_t padded = lc_padded_samples(set->shape.n_samples);
    float scale = choose_scale(scales, padded);
    if (!isfinite(scale))
        return false;
    float widest = round_weights(gram, set, scales, scale);
    Tally tally = tally_errors(gram->errors, scales, padded, scale);
    /* The mean error goes into the scale, which makes the trace exact. */
    double mean = tally.sum[0] / tally.count[0];
    gram->scale = scale * (1 + mean);
    float inverse = (float)(1 / gram->scale);
    int32_t total = 0;
    for (size_t i = 0; i < padded; i++) {
        total += (int32_t)gram->errors[i];
        gram->errors[i] = gram->errors[i] * inverse - scales[i] * scales[i];
    }
    gram->total = total;
    *noise = (LcWeightNoise){
        .typical = sqrtf(tally.squares[0] / tally.count[0]),
        .worst = tally.worst[0] + fabs(mean),
        .widest = widest,
        .n_samples = tally.count[0],
    };
    return noise->typical <= MAX_TYPICAL_ERROR && noise->worst <= MAX_WORST_ERROR;
}

/* Rounds up or down by `chance`, and adds the variance of that, in copies, to `variance`. */
static int round_offset(double offset, int factor, float chance, double *variance)
{
    double raised = (offset + 1) * factor;
    int low = MIN((int)raised, 2 * factor - 1);
    *variance += (raised - low) * (1 - raised + low) / (factor * factor);
    return low + (raised - low > chance) - factor;
}

/* Gives a missing call the variant's mean, as nearly as each side can hold it. */
static void impute(LcByteGram *gram, const LcSet *set, size_t row, size_t first, size_t sample)
{
    const LcByteRows *rows = &gram->rows;
    size_t vector_bytes = set->context->code->vector_bytes;
    size_t place = lc_byte_place(vector_bytes, sample - first);
    int left_factor = (uint8_t)rows->left_factors[place];
    int right_factor = (uint8_t)rows->right_factors[place];
    if (left_factor == 0)
        return;
    double offset = line_of(&set->context->calls->scores[set->variants[row]]).offset;
    uint32_t draw = (uint32_t)(sample + (row + 1) * set->shape.n_samples);
    double variance = 0;
    int left = round_offset(offset, left_factor, chance_of(draw), &variance);
    int right = round_offset(offset, right_factor, chance_of(~draw), &variance);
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
    const LcVectorCode *code = set->context->code;
    const LcCalls *calls = set->context->calls;
    LcByteRows *rows = &gram->rows;
    rows->left_factors = gram->left_factors + first;
    rows->right_factors = gram->right_factors + first;
    rows->n_samples = MIN(LC_BYTE_BLOCK_SAMPLES, count_places(set->shape) - first);
    for (size_t row = 0; row < rows->n_rows; row++) {
        bool is_padding = row >= set->shape.n_variants;
        code->fill_bytes(lc_calls_row(calls, set->variants[is_padding ? 0 : row]) + first / 4, row,
                         rows);
        if (!is_padding)
            impute_row(gram, set, row, first);
        gram->columns[row].right_sum += code->finish_bytes(row, rows);
    }
    code->add_byte_products(rows, matrix);
}

/* Turns the whole numbers into floats. The weighted sum of (left - its offset) x (right -
 * its offset) is their product, less each offset times a sum that needs only the other side. */
static void center(LcByteGram *gram, const LcSet *set, LcSymmetric matrix, double *variances)
{
    double *steps = gram->centering;
    double *offsets = steps + gram->rows.n_rows;
    double *sums = offsets + gram->rows.n_rows;
    for (size_t j = 0; j < matrix.size; j++) {
        LcByteColumn column = gram->columns[j];
        Line line = line_of(&set->context->calls->scores[set->variants[j]]);
        steps[j] = line.step;
        offsets[j] = line.offset;
        sums[j] = column.right_sum - line.offset * gram->total;
        double left_sum = column.right_sum + column.left_excess;
        double step = line.step / gram->scale;
        float *row = matrix.values + j * matrix.stride;
        for (size_t l = 0; l <= j; l++) {
            int32_t product = 0;
            memcpy(&product, &row[l], sizeof product);
            row[l] = (float)((product - left_sum * offsets[l] - line.offset * sums[l]) * step *
                             steps[l]);
        }
        memset(row + j + 1, 0, (LC_ROW_GROUP - 1 - j % LC_ROW_GROUP) * sizeof *row);
        variances[j] = column.missing_variance / 2 * line.step * step;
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
