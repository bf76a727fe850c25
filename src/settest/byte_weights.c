#include "settest/byte_weights.h"

#include "locinet/processor.h"

#include <math.h>
#include <string.h>

/* The most that the weights of a lane (see LC_BYTE_LANES) may average before rounding, where it has
 * 16 bits. Rounding up adds at most 1 + w / 64 to a weight w, so their sum stays below INT16_MAX.
 */
static const float NARROW_MEAN_WEIGHT = 1000;
static const float NARROW_MAX_WEIGHT = 90 * 91; /* the largest product up to INT16_MAX / 4 */
/* The limit on the mean with 32 bits. Above this, products of bytes thin out, and rounding gets no
 * finer. */
static const float WIDE_MEAN_WEIGHT = 8000;
/* Limits on the weights' relative errors. Beyond them, error_bound.c would reject nearly every
 * fit. */
static const double MAX_RMS_ERROR = 0.002;
static const double MAX_ERROR = 0.02;

void lc_byte_factor_table_fill(LcByteFactorTable *table)
{
    memset(table, 0, sizeof *table);
    for (int right = 1; right <= INT8_MAX; right++) {
        for (int left = right; left <= INT8_MAX && left * right <= LC_MAX_BYTE_WEIGHT; left++) {
            LcByteFactors factors = {(int8_t)left, (int8_t)right};
            table->around[left * right - 1][1] = factors;
            if (left * right < LC_MAX_BYTE_WEIGHT)
                table->around[left * right][0] = factors;
        }
    }
    /* A number that is no product takes its entries from its neighbors below and above. */
    for (int low = 1, high = LC_MAX_BYTE_WEIGHT - 2; high >= 0; low++, high--) {
        if (table->around[low][0].left == 0)
            table->around[low][0] = table->around[low - 1][0];
        if (table->around[high][1].left == 0)
            table->around[high][1] = table->around[high + 1][1];
    }
}

LcByteWeights lc_byte_weights_lay_out(size_t n_samples, LcArena *arena)
{
    size_t n_places = lc_round_up(n_samples, LC_BYTE_PADDING);
    LcByteWeights weights = {0};
    weights.rounded.left_factors = LC_TAKE(arena, int8_t, n_places);
    weights.rounded.right_factors = LC_TAKE(arena, int8_t, n_places);
    weights.rounded.products = LC_TAKE(arena, float, n_places);
    return weights;
}

/* The largest factor for the weights that keeps each below `max_weight`, and the mean of each
 * lane within `max_mean`. */
LC_FOR_EACH_PROCESSOR
static float choose_scale(const float *scales, size_t n_samples, float max_weight, float max_mean)
{
    enum {
        ROW = 8 * LC_BYTE_LANES,
        LANE_WEIGHTS = LC_BYTE_LANE_SPAN / LC_BYTE_LANES
    };
    float largest[ROW] = {0}, heaviest[LC_BYTE_LANES] = {0};
    for (size_t span = 0; span < n_samples; span += LC_BYTE_LANE_SPAN) {
        float sums[ROW] = {0};
        for (size_t row = span; row < MIN(span + LC_BYTE_LANE_SPAN, n_samples); row += ROW) {
            for (size_t i = 0; i < MIN(ROW, n_samples - row); i++) {
                float weight = scales[row + i] * scales[row + i];
                largest[i] = MAX(largest[i], weight);
                sums[i] += weight;
            }
        }
        for (size_t lane = 0; lane < LC_BYTE_LANES; lane++) {
            float sum = 0;
            for (size_t i = 0; i < 8; i++)
                sum += sums[8 * lane + i];
            heaviest[lane] = MAX(heaviest[lane], sum);
        }
    }
    float inverse = 0;
    for (size_t i = 0; i < ROW; i++)
        inverse = MAX(inverse, MAX(largest[i] * (1 / (max_weight - 1)),
                                   heaviest[i / 8] * (1 / (LANE_WEIGHTS * max_mean))));
    return 1 / inverse;
}

LC_FOR_EACH_PROCESSOR
static int32_t sum_of(const float *products, size_t n_samples)
{
    int32_t total = 0;
    for (size_t i = 0; i < n_samples; i++)
        total += (int32_t)products[i];
    return total;
}

bool lc_byte_weights_round(LcByteWeights *weights, const LcSimd *simd,
                           const LcByteFactorTable *table, const float *scales, size_t n_samples,
                           LcByteError *rounding)
{
    size_t padded = lc_padded_samples(n_samples);
    float max_mean = fminf(simd->has_narrow_sums ? NARROW_MEAN_WEIGHT : WIDE_MEAN_WEIGHT,
                           NARROW_MEAN_WEIGHT * LC_MAX_BYTE_SAMPLES / (float)n_samples);
    float max_weight = simd->has_narrow_sums ? NARROW_MAX_WEIGHT : LC_MAX_BYTE_WEIGHT;
    float scale = choose_scale(scales, padded, max_weight, max_mean);
    if (!isfinite(scale))
        return false;
    LcRoundingSums errors = simd->round_weights(table, scales, scale, padded, weights->rounded);
    /* Moving the mean relative error into the scale makes the errors sum to 0, and the trace of V'V
     * exact. */
    double mean = errors.sum / errors.count;
    weights->scale = scale * (1 + mean);
    weights->total = sum_of(weights->rounded.products, padded);
    weights->imbalance = errors.imbalance / errors.count;
    *rounding = (LcByteError){
        .rms = sqrtf(errors.squares / errors.count),
        .max = errors.max + fabs(mean),
        .max_sd = sqrtf(errors.max_variance),
        .n_samples = errors.count,
    };
    return rounding->rms <= MAX_RMS_ERROR && rounding->max <= MAX_ERROR;
}
