#include "settest/variant_gram.h"

#include "settest/kernel_features.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <string.h>

static const double FLOAT_DRIFT = 4 * FLT_EPSILON;

LcVariantGram lc_variant_gram_lay_out(LcTestShape shape, LcArena *arena)
{
    size_t size = lc_count_features(shape);
    size_t padded = lc_round_up(size, LC_MATRIX_PADDING);
    size_t n_directions = lc_round_up(shape.n_fixed_effects + shape.n_responses, LC_DOT_GROUP);
    LcVariantGram gram = {0};
    gram.dots = (LcFloatRows){LC_TAKE(arena, float, (n_directions * padded)), padded};
    gram.scales = LC_TAKE(arena, float, lc_padded_samples(shape.n_samples));
    gram.rows = LC_TAKE(arena, float, (padded * LC_BLOCK_COLUMNS));
    gram.variances = LC_TAKE(arena, double, padded);
    gram.shorts = lc_short_rows_lay_out(size, arena);
    if (lc_byte_gram_suits(shape))
        gram.bytes = lc_byte_gram_lay_out(shape, arena);
    return gram;
}

typedef struct {
    size_t first, count;
} Block;

static Block block_at(const LcSet *set, size_t first, size_t max_count)
{
    return (Block){first, MIN(max_count, set->context->design->stride - first)};
}

/* For each sample, the sum over the set of its standardized calls times `x`, or without `x`, times
 * themselves. */
static void sum_over_variants(const LcSet *set, const float *x, Block block, float *sums)
{
    const LcCalls *calls = set->context->calls;
    memset(sums, 0, block.count * sizeof *sums);
    for (size_t first = 0; first < set->shape.n_variants; first += LC_ROW_GROUP) {
        LcScoredGroup group;
        for (size_t r = 0; r < LC_ROW_GROUP; r++) {
            size_t j = MIN(first + r, set->shape.n_variants - 1);
            const double *scores = calls->scores[set->variants[j]].of;
            group.calls[r] = lc_calls_row(calls, set->variants[j]) + block.first / 4;
            for (size_t call = 0; call < 4; call++)
                group.values[r][call] =
                    j < first + r ? 0 : (float)(scores[call] * (x ? x[j] : scores[call]));
        }
        set->context->code->add_values(&group, block.count, sums);
    }
}

enum {
    SUM_SAMPLES = 4 * LC_BLOCK_COLUMNS /* as many as `rows` holds at least */
};

void lc_scale_samples(const LcSet *set, float *scales)
{
    size_t n_samples = set->shape.n_samples;
    for (size_t first = 0; first < n_samples; first += SUM_SAMPLES)
        sum_over_variants(set, NULL, block_at(set, first, SUM_SAMPLES), scales + first);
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
            set->context->code->expand(feature.calls[t] + block.first / 4, &feature.scores[t],
                                       t == 0 ? scales + block.first : rows, block.count, rows);
    }
}

/* What V'V is summed from. */
typedef enum {
    FROM_BYTES,
    FROM_SHORTS,
    FROM_FLOATS,
} Source;

/* Adds one block of samples to the dots and, unless bytes do that, to V'V. */
static void add_block(LcVariantGram *gram, const LcSet *set, Source source, Block block,
                      LcSymmetric matrix)
{
    enum {
        CACHED_DIRECTIONS = 48 /* whose blocks stay in the second cache while the groups pass */
    };
    const LcTestContext *context = set->context;
    gram->shorts.n_columns = block.count;
    for (size_t first = 0; first < context->n_directions; first += CACHED_DIRECTIONS) {
        LcFloatRows directions = {context->float_directions, context->design->stride};
        for (size_t group = 0; group < matrix.size; group += LC_ROW_GROUP) {
            /* Only BLAS needs a group's floats later, so otherwise all groups use the same room. */
            float *rows = gram->rows + (source == FROM_FLOATS ? group * block.count : 0);
            expand_group(set, block, group, gram->scales, rows);
            context->code->add_dots((LcFloatRows){rows, block.count},
                                    lc_rows_from(directions, first, block.first),
                                    MIN(CACHED_DIRECTIONS, context->n_directions - first),
                                    block.count, lc_rows_from(gram->dots, first, group));
            if (source == FROM_SHORTS && first == 0)
                lc_short_rows_fill(&gram->shorts, context, group, rows, gram->variances);
        }
    }
    if (source == FROM_SHORTS)
        context->code->add_short_products(&gram->shorts, matrix);
    if (source == FROM_FLOATS)
        cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)matrix.size, (int)block.count, 1,
                    gram->rows, (int)block.count, 1, matrix.values, (int)matrix.stride);
}

/* The variance of V's entries differs by feature, and so is also summed with weights. */
typedef struct {
    double norm;               /* of V'V, after Frobenius */
    double projected, kept;    /* the traces of C'C and of the rest */
    double variance;           /* of an entry, summed over the features */
    double projected_variance; /* the same, weighted by those two diagonals */
    double kept_variance;
} Sizes;

/* Subtracts C'C, where C is V' times the fixed effects' basis. */
static Sizes project(const LcVariantGram *gram, const LcSet *set, LcSymmetric matrix)
{
    const LcVectorCode *code = set->context->code;
    Sizes sizes = {0};
    for (size_t i = 0; i < matrix.size; i++) {
        float *row = matrix.values + i * matrix.stride;
        size_t padded = lc_round_up(i + 1, LC_MATRIX_PADDING);
        double variance = gram->variances[i] / (double)set->shape.n_samples;
        sizes.norm += 2 * code->dot(row, row, padded);
        for (size_t effect = 0; effect < set->shape.n_fixed_effects; effect++) {
            const float *along = lc_row(gram->dots, effect);
            code->add_scaled(-along[i], along, padded, row);
            sizes.projected += along[i] * along[i];
            sizes.projected_variance += variance * along[i] * along[i];
        }
        sizes.kept += fabsf(row[i]);
        sizes.kept_variance += variance * fabsf(row[i]);
        sizes.variance += variance;
    }
    sizes.norm = sqrt(sizes.norm);
    return sizes;
}

static LcNoise account_for(const LcSet *set, Source source, Sizes sizes)
{
    size_t size = lc_count_features(set->shape);
    double k = (double)size;
    double n = (double)set->shape.n_samples;
    double n_additions = source == FROM_BYTES ? 1 : ceil(n / LC_BLOCK_COLUMNS);
    LcNoise noise = lc_float_noise(sizes.norm * sqrt(n_additions), size);
    double variance = fmax(sizes.variance / k, sizes.kept_variance / sizes.kept);
    noise.factor = sqrt(variance) + FLT_EPSILON * sqrt(sizes.norm / k);
    /* The rounding of V also meets the part of V that the projection removes. Bytes round the two
     * sides of a product apart, so theirs meets all of V, but does not meet itself. */
    double met =
        fmax(sizes.projected_variance, variance * (source == FROM_BYTES ? n : sizes.projected));
    noise.direction += 2 * sqrt(met / k);
    noise.trace += 2 * sqrt(met) + (source == FROM_BYTES ? 0 : n * sizes.variance);
    /* Long sums of few distinct floats, as in C and in BLAS's V'V, round the same way each time. */
    double drift = FLOAT_DRIFT * (sizes.projected + (source == FROM_FLOATS ? sizes.norm : 0));
    noise.direction += drift;
    noise.trace += drift;
    return noise;
}

/* Rounded weights also change V'V along the fixed effects, where the projection does not follow. */
static void add_weight_noise(const LcSet *set, LcWeightNoise weights, Sizes sizes, LcNoise *noise)
{
    double along_effects =
        weights.typical *
        sqrt(sizes.projected * fmin(1, sizes.projected * set->context->max_leverage));
    noise->trace += along_effects;
    noise->weights = weights;
    noise->weights.projected = sizes.projected;
}

LcNoise lc_variant_gram_form(LcVariantGram *gram, const LcSet *set, LcGramPrecision *precision,
                             LcSymmetric matrix)
{
    lc_scale_samples(set, gram->scales);
    Source source = set->context->code->add_short_products ? FROM_SHORTS : FROM_FLOATS;
    LcWeightNoise weights = {0};
    if (*precision == LC_GRAM_BYTES && source == FROM_SHORTS && lc_byte_gram_suits(set->shape) &&
        lc_byte_gram_weigh(&gram->bytes, set, gram->scales, &weights))
        source = FROM_BYTES;
    *precision = source == FROM_BYTES ? LC_GRAM_BYTES : LC_GRAM_SHORTS;

    memset(gram->dots.values, 0, set->context->n_directions * gram->dots.stride * sizeof(float));
    memset(gram->variances, 0, gram->dots.stride * sizeof *gram->variances);
    for (size_t first = 0; first < set->shape.n_samples && lc_may_continue(set->stop, NULL);
         first += LC_BLOCK_COLUMNS)
        add_block(gram, set, source, block_at(set, first, LC_BLOCK_COLUMNS), matrix);
    if (source == FROM_BYTES)
        lc_byte_gram_form(&gram->bytes, set, matrix, gram->variances);
    Sizes sizes = project(gram, set, matrix);
    LcNoise noise = account_for(set, source, sizes);
    if (source == FROM_BYTES)
        add_weight_noise(set, weights, sizes, &noise);
    return noise;
}

double lc_variant_gram_error(const LcVariantGram *gram, const LcSet *set, const float *x)
{
    float *sums = gram->rows;
    double error = 0;
    for (size_t first = 0; first < set->shape.n_samples; first += SUM_SAMPLES) {
        Block block = block_at(set, first, SUM_SAMPLES);
        sum_over_variants(set, x, block, sums);
        for (size_t i = 0; i < block.count; i++)
            sums[i] *= sums[i];
        error += set->context->code->dot(sums, gram->bytes.errors + first, block.count);
    }
    return error;
}
