#include "settest/feature_gram.h"

#include "locinet/processor.h"
#include "locinet/variant_rows.h"
#include "settest/kernel_features.h"
#include "settest/rank_update.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The relative bias that is allowed for in a long sum of floats. */
static const double FLOAT_BIAS = 4 * FLT_EPSILON;

LcWhitenedFeatures lc_whitened_features_lay_out(LcTestShape shape, LcArena *arena)
{
    LcWhitenedFeatures features = {.rows.stride = lc_padded_samples(shape.n_samples)};
    if (!shape.is_whitened)
        return features;
    size_t n_rows = lc_round_up(lc_count_features(shape), LC_ROW_GROUP);
    features.rows.values = LC_TAKE(arena, float, (n_rows * features.rows.stride));
    features.scales = LC_TAKE(arena, float, features.rows.stride);
    features.work = LC_TAKE(arena, char, lc_whitening_bytes());
    return features;
}

LcFeatureGram lc_feature_gram_lay_out(LcTestShape shape, LcArena *arena)
{
    size_t size = lc_count_features(shape);
    size_t padded = lc_round_up(size, LC_MATRIX_PADDING);
    size_t n_sample_vectors = lc_round_up(shape.n_fixed_effects + shape.n_responses, LC_DOT_GROUP);
    LcFeatureGram gram = {0};
    gram.dots = (LcFloatRows){LC_TAKE(arena, float, (n_sample_vectors * padded)), padded};
    gram.scales = LC_TAKE(arena, float, lc_padded_samples(shape.n_samples));
    gram.rows = LC_TAKE(arena, float, (padded * LC_BLOCK_COLUMNS));
    gram.variances = LC_TAKE(arena, double, padded);
    gram.shorts = lc_short_rows_lay_out(size, arena);
    if (lc_byte_gram_suits(shape))
        gram.bytes = lc_byte_gram_lay_out(shape, arena);
    gram.whitened = lc_whitened_features_lay_out(shape, arena);
    return gram;
}

typedef struct {
    size_t first, count;
} Block;

static Block block_at(const LcSet *set, size_t first, size_t max_count)
{
    return (Block){first, MIN(max_count, lc_padded_samples(set->shape.n_samples) - first)};
}

/* The variants from `first` on, over one block, with the standardized calls for values. The padding
 * has zeros. */
static LcCallGroup call_group(const LcSet *set, size_t first, Block block)
{
    LcCallGroup group;
    for (size_t r = 0; r < LC_ROW_GROUP; r++) {
        size_t j = MIN(first + r, set->shape.n_variants - 1);
        const double *scores = set->context->calls->scores[set->variants[j]].of;
        group.calls[r] = lc_set_calls(set, j, block.first);
        lc_prefetch_calls(set, j, block.first, block.count);
        for (size_t call = 0; call < 4; call++)
            group.values[r][call] = (float)scores[call] * (float)(j == first + r);
    }
    return group;
}

/* lc_sum_over_variants() for one block. */
static void sum_over_variants(const LcSet *set, const float *x, Block block, float *sums)
{
    memset(sums, 0, block.count * sizeof *sums);
    for (size_t first = 0; first < set->shape.n_variants; first += LC_ROW_GROUP) {
        LcCallGroup group = call_group(set, first, block);
        for (size_t r = 0; r < LC_ROW_GROUP; r++) {
            for (size_t call = 0; call < 4; call++)
                group.values[r][call] *= x ? x[first + r] : group.values[r][call];
        }
        set->context->simd->add_values(&group, block.count, sums);
    }
}

enum {
    SUM_SAMPLES = 4 * LC_BLOCK_COLUMNS /* LcFeatureGram's `rows` has room for this many floats */
};

void lc_sum_over_variants(const LcSet *set, const float *x, float *sums)
{
    for (size_t first = 0; first < set->shape.n_samples; first += SUM_SAMPLES)
        sum_over_variants(set, x, block_at(set, first, SUM_SAMPLES), sums + first);
}

LC_FOR_EACH_PROCESSOR
void lc_scale_samples(const LcSet *set, float *scales)
{
    size_t n_samples = set->shape.n_samples;
    lc_sum_over_variants(set, NULL, scales);
    if (set->shape.kernel == LC_KERNEL_POLY) {
        float offset = (float)lc_kernel_offset(set);
        for (size_t i = 0; i < n_samples; i++)
            scales[i] = 1 / (offset + scales[i]);
        return;
    }
    /* A sample whose calls are all missing or average gets 0. */
    for (size_t i = 0; i < n_samples; i++)
        scales[i] = sqrtf(scales[i]) / (scales[i] + FLT_MIN);
}

/* Writes the LC_ROW_GROUP rows of V' from `group` on, over one block of samples. */
static void expand_group(const LcSet *set, Block block, size_t group, const float *scales,
                         float *rows)
{
    size_t n_features = lc_count_features(set->shape);
    for (size_t f = group; f < group + LC_ROW_GROUP; f++, rows += block.count) {
        if (f >= n_features) {
            memset(rows, 0, block.count * sizeof *rows);
            continue;
        }
        LcFeature feature = lc_feature(set, f);
        for (size_t t = 0; t < feature.n_terms; t++)
            set->context->simd->expand(feature.calls[t] + block.first / 4, &feature.scores[t],
                                       t == 0 ? scales + block.first : rows, block.count, rows);
    }
}

void lc_whitened_features_fill(const LcWhitenedFeatures *features, const LcSet *set)
{
    size_t n_features = lc_count_features(set->shape);
    lc_scale_samples(set, features->scales);
    for (size_t group = 0; group < n_features; group += LC_ROW_GROUP)
        expand_group(set, (Block){0, features->rows.stride}, group, features->scales,
                     lc_row(features->rows, group));
    lc_whiten_rows(set->context->whitener, features->rows.values, n_features, features->work,
                   set->stop);
}

/* Adds to `gram->dots` the products of a group of rows of V' with some of the sample vectors, over
 * one block. Leaves the rows in `rows` if `keeps_rows`. */
static void add_group_dots(const LcFeatureGram *gram, const LcSet *set, Block block, size_t group,
                           LcSpan vectors, bool keeps_rows, float *rows)
{
    const LcTestContext *context = set->context;
    LcFloatRows all = {context->float_sample_vectors, context->design->stride};
    LcFloatRows others = lc_rows_from(all, vectors.first, block.first);
    LcFloatRows dots = lc_rows_from(gram->dots, vectors.first, group);
    size_t n_done = 0;
    if (set->shape.is_whitened) {
        for (size_t r = 0; r < LC_ROW_GROUP; r++)
            memcpy(rows + r * block.count, lc_row(gram->whitened.rows, group + r) + block.first,
                   block.count * sizeof *rows);
    } else if (set->shape.kernel == LC_KERNEL_LINEAR) {
        LcCallGroup calls = call_group(set, group, block);
        n_done = LC_DOT_GROUP;
        context->simd->expand_and_add_dots(&calls, gram->scales + block.first, others, block.count,
                                           keeps_rows || vectors.count > n_done ? rows : NULL,
                                           dots);
    } else {
        expand_group(set, block, group, gram->scales, rows);
    }
    if (vectors.count > n_done)
        context->simd->add_dots((LcFloatRows){rows, block.count}, lc_rows_from(others, n_done, 0),
                                vectors.count - n_done, block.count, lc_rows_from(dots, n_done, 0));
}

/* What V'V is summed from. */
typedef enum {
    FROM_BYTES,
    FROM_SHORTS,
    FROM_FLOATS,
} Source;

/* Adds one block of samples to `gram->dots` and to V'V. With bytes, V'V is left to byte_gram.c. */
static void add_block(LcFeatureGram *gram, const LcSet *set, Source source, Block block,
                      LcSymmetric matrix)
{
    enum {
        CACHED_VECTORS = 48 /* at a time, so that their blocks stay in the L2 cache */
    };
    const LcTestContext *context = set->context;
    gram->shorts.n_columns = block.count;
    gram->shorts.stop = set->stop;
    for (size_t first = 0; first < context->n_sample_vectors && lc_may_continue(set->stop, NULL);
         first += CACHED_VECTORS) {
        LcSpan vectors = {first, MIN(CACHED_VECTORS, context->n_sample_vectors - first)};
        for (size_t group = 0; group < matrix.size; group += LC_ROW_GROUP) {
            /* Only BLAS needs all rows of V' at once. Otherwise each group overwrites the last. */
            float *rows = gram->rows + (source == FROM_FLOATS ? group * block.count : 0);
            add_group_dots(gram, set, block, group, vectors, source != FROM_BYTES, rows);
            if (source == FROM_SHORTS && first == 0)
                lc_short_rows_fill(&gram->shorts, context, group, rows, gram->variances);
        }
    }
    if (source == FROM_SHORTS)
        context->simd->add_short_products(&gram->shorts, matrix);
    if (source == FROM_FLOATS)
        lc_rank_update_float((LcRankUpdate){matrix.size, block.count, block.count, true, set->stop},
                             1, gram->rows, NULL, matrix.values, matrix.stride);
}

/* The sums that G's rounding errors depend on. s_j is the mean variance of the quantization error
 * of an entry in column j of V. */
typedef struct {
    double norm;               /* the Frobenius norm of V'V */
    double projected, kept;    /* the traces of C'C and of G */
    double variance;           /* the sum of s_j */
    double projected_variance; /* the sum of s_j (C'C)_jj */
    double kept_variance;      /* the sum of s_j G_jj */
} Magnitudes;

/* Turns V'V into G, by subtracting C'C. */
static Magnitudes project(const LcFeatureGram *gram, const LcSet *set, LcSymmetric matrix)
{
    const LcSimd *simd = set->context->simd;
    Magnitudes sums = {0};
    for (size_t i = 0; i < matrix.size && lc_may_continue(set->stop, NULL); i++) {
        float *row = matrix.values + i * matrix.stride;
        size_t padded = lc_round_up(i + 1, LC_MATRIX_PADDING);
        double variance = gram->variances[i] / (double)set->shape.n_samples;
        sums.norm += 2 * simd->dot(row, row, padded);
        for (size_t effect = 0; effect < set->shape.n_fixed_effects; effect++) {
            const float *along = lc_row(gram->dots, effect);
            simd->add_scaled(-along[i], along, padded, row);
            sums.projected += along[i] * along[i];
            sums.projected_variance += variance * along[i] * along[i];
        }
        sums.kept += fabsf(row[i]);
        sums.kept_variance += variance * fabsf(row[i]);
        sums.variance += variance;
    }
    sums.norm = sqrt(sums.norm);
    return sums;
}

static LcGramError estimate_rounding(const LcSet *set, Source source, Magnitudes sums,
                                     LcByteError weights)
{
    size_t size = lc_count_features(set->shape);
    double k = (double)size;
    double n = (double)set->shape.n_samples;
    double n_additions = source == FROM_BYTES ? 1 : ceil(n / LC_BLOCK_COLUMNS);
    LcGramError rounding = lc_float_error(sums.norm * sqrt(n_additions), size);
    /* The plain mean of the s_j is too small where the columns that dominate G have the largest
     * s_j, so the mean weighted by G's diagonal counts too. */
    double variance = fmax(sums.variance / k, sums.kept_variance / sums.kept);
    rounding.entry_sd = sqrt(variance) + FLT_EPSILON * sqrt(sums.norm / k);
    /* With D the quantization errors of V, the error of V'V is V'D + D'V + D'D. `entry_sd` covers
     * the part PV of V. C comes from unquantized values, so subtracting C'C leaves the error from
     * the other part, (I - P)V, whose trace has the variance 4 * cross_variance. D'D adds n s_j to
     * each diagonal entry. */
    double cross_variance = fmax(sums.projected_variance, variance * sums.projected);
    rounding.quadratic_sd += 2 * sqrt(cross_variance / k);
    rounding.trace_sd += 2 * sqrt(cross_variance) + n * sums.variance;
    /* A long sum of few distinct floats rounds the same way again and again, which is a bias. That
     * applies to C, and to V'V where BLAS sums it. */
    double bias = FLOAT_BIAS * (sums.projected + (source == FROM_FLOATS ? sums.norm : 0));
    rounding.quadratic_sd += bias;
    rounding.trace_sd += bias;
    if (source == FROM_BYTES) {
        /* Quantized weights also change the part C'C of V'V, but not the C'C that is subtracted.
         * The trace of the difference is the sum of e_i t_i, with t_i the squared length of row i
         * of (I - P)V. The t_i sum to trace(C'C), and `largest` limits each. */
        double largest = fmin(1, sums.projected * set->context->max_leverage);
        rounding.trace_sd += weights.rms * sqrt(sums.projected * largest);
        rounding.bytes = weights;
        rounding.bytes.projected_trace = sums.projected;
    }
    return rounding;
}

LcGramError lc_feature_gram_form(LcFeatureGram *gram, const LcSet *set, LcGramPrecision precision,
                                 LcSymmetric matrix)
{
    if (set->shape.is_whitened)
        lc_whitened_features_fill(&gram->whitened, set);
    else
        lc_scale_samples(set, gram->scales);
    Source source = set->context->simd->add_short_products ? FROM_SHORTS : FROM_FLOATS;
    LcByteError weights = {0};
    if (precision == LC_GRAM_COARSE && source == FROM_SHORTS && lc_byte_gram_suits(set->shape) &&
        lc_byte_gram_form(&gram->bytes, set, gram->scales, matrix, &weights))
        source = FROM_BYTES;

    memset(gram->dots.values, 0,
           set->context->n_sample_vectors * gram->dots.stride * sizeof(float));
    memset(gram->variances, 0, gram->dots.stride * sizeof *gram->variances);
    for (size_t first = 0; first < set->shape.n_samples && lc_may_continue(set->stop, NULL);
         first += LC_BLOCK_COLUMNS)
        add_block(gram, set, source, block_at(set, first, LC_BLOCK_COLUMNS), matrix);
    return estimate_rounding(set, source, project(gram, set, matrix), weights);
}

double lc_feature_gram_exact_form(const LcFeatureGram *gram, const LcSet *set, const float *x)
{
    const LcSimd *simd = set->context->simd;
    float *sums = gram->rows;
    double form = 0;
    for (size_t first = 0; first < set->shape.n_samples; first += SUM_SAMPLES) {
        Block block = block_at(set, first, SUM_SAMPLES);
        sum_over_variants(set, x, block, sums);
        for (size_t i = 0; i < block.count; i++)
            sums[i] *= gram->scales[first + i];
        form += simd->dot(sums, sums, block.count);
    }
    for (size_t effect = 0; effect < set->shape.n_fixed_effects; effect++)
        form -= pow(simd->dot(lc_row(gram->dots, effect), x, gram->dots.stride), 2);
    return form;
}
