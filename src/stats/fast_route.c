/* The set test in 16-bit integers and single precision, with an account of the noise that they add.
 *
 * V is the set's standardized calls with each sample's row scaled to length 1, so that the linear
 * kernel is VV'. Only V'V is formed from rounded values: the likelihood is far more sensitive to
 * V'r, which is therefore summed from floats. */
#include "stats/model.h"
#include "stats/reduce.h"
#include "stats/sample_kernel.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <string.h>

/* The standard deviation of a dithered rounding error, in steps. */
static const double ROUNDING_NOISE = 0.41;
static const double FLOAT_DRIFT = 4 * FLT_EPSILON;

typedef struct {
    LcSymmetric matrix;
    size_t padded_size;
    float *dots; /* a padded row of V'x for each of the model's directions x */
    float *vector;
    float *reduce_work;
    double *response;
    double *inverse_pivots;
    LcTridiagonal reduced;

    float *weights; /* over one block of samples, like the two below */
    float *rows;
    LcIntegerRows integers;

    float *kernel_work; /* in place of those three, for a matrix over the samples */
} Work;

static Work lay_out(LcTestShape shape, LcArena *arena)
{
    size_t size = lc_test_kernel_size(shape);
    size_t padded = lc_round_up(size, LC_MATRIX_PADDING);
    /* Rows a power of two apart would all compete for the same few cache lines. */
    size_t stride = padded | LC_MATRIX_PADDING;
    Work work = {.padded_size = padded};
    work.matrix = (LcSymmetric){LC_TAKE(arena, float, padded *stride), size, stride};
    work.vector = LC_TAKE(arena, float, padded);
    work.reduce_work = LC_TAKE(arena, float, LC_REDUCE_WORK *padded);
    work.response = LC_TAKE(arena, double, size);
    work.inverse_pivots = LC_TAKE(arena, double, size *LC_LATTICE_POINTS);
    work.reduced.size = size;
    work.reduced.diagonal = LC_TAKE(arena, double, size);
    work.reduced.off_diagonal = LC_TAKE(arena, double, size);
    work.reduced.over_samples = lc_is_over_samples(shape);
    work.reduced.dof = (double)(shape.n_samples - shape.n_fixed_effects);
    if (work.reduced.over_samples) {
        work.kernel_work = LC_TAKE(arena, float, lc_sample_kernel_work(shape));
        return work;
    }
    size_t n_directions = lc_round_up(shape.n_fixed_effects + shape.n_responses, LC_DOT_GROUP);
    work.dots = LC_TAKE(arena, float, n_directions *padded);
    work.weights = LC_TAKE(arena, float, LC_BLOCK_SAMPLES);
    work.rows = LC_TAKE(arena, float, padded *LC_BLOCK_SAMPLES);
    work.integers.words = LC_TAKE(arena, int32_t, padded * LC_BLOCK_SAMPLES / 2);
    work.integers.steps = LC_TAKE(arena, float, padded);
    work.integers.n_rows = lc_round_up(size, LC_ROW_GROUP);
    return work;
}

size_t lc_fast_route_bytes(LcTestShape shape)
{
    LcArena counter = {0};
    lay_out(shape, &counter);
    return counter.used;
}

typedef struct {
    size_t first, count;
} Block;

static void weigh_samples(const LcSet *set, Block block, float *weights)
{
    const LcCalls *calls = set->model->calls;
    memset(weights, 0, block.count * sizeof *weights);
    for (size_t j = 0; j < set->shape.n_variants; j++) {
        uint32_t variant = set->variants[j];
        set->model->code->add_squares(lc_calls_row(calls, variant) + block.first / 4,
                                      &calls->scores[variant], block.count, weights);
    }
    /* A sample whose calls are all missing or average stays zero under any finite weight. */
    for (size_t i = 0; i < block.count; i++)
        weights[i] = 1 / sqrtf(weights[i] + FLT_MIN);
}

static void expand_group(const LcSet *set, Block block, size_t group, const float *weights,
                         float *rows)
{
    const LcCalls *calls = set->model->calls;
    for (size_t j = group; j < group + LC_ROW_GROUP; j++, rows += block.count) {
        if (j < set->shape.n_variants)
            set->model->code->expand(lc_calls_row(calls, set->variants[j]) + block.first / 4,
                                     &calls->scores[set->variants[j]], weights, block.count, rows);
        else
            memset(rows, 0, block.count * sizeof *rows);
    }
}

/* Returns the sum of the squared steps. */
static double quantize_group(const LcModel *model, const float *rows, size_t group,
                             LcIntegerRows *integers)
{
    enum {
        DITHER_STRIDE = 8
    };
    size_t count = integers->n_samples;
    double squares = 0;
    for (size_t j = group; j < group + LC_ROW_GROUP; j++, rows += count) {
        const float *dither = model->dither + j * DITHER_STRIDE % LC_DITHER_OFFSETS;
        model->code->quantize(rows, dither, j, integers);
        squares += integers->steps[j] * integers->steps[j];
    }
    return squares;
}

/* Adds one block of samples to V'V and to the dots; returns the sum of its squared steps. */
static double add_block(const LcSet *set, Block block, Work *work)
{
    const LcModel *model = set->model;
    const LcVectorCode *code = model->code;
    double squared_steps = 0;
    weigh_samples(set, block, work->weights);
    work->integers.n_samples = block.count;
    for (size_t group = 0; group < set->shape.n_variants; group += LC_ROW_GROUP) {
        /* Integer tiles are done with a group's floats at once, so all groups use the same room. */
        float *rows = work->rows + (code->add_gram ? 0 : group * block.count);
        expand_group(set, block, group, work->weights, rows);
        code->add_dots(rows, model->float_directions + block.first, model->n_directions,
                       model->design->stride, block.count, work->dots + group, work->padded_size);
        if (code->add_gram)
            squared_steps += quantize_group(model, rows, group, &work->integers);
    }
    if (code->add_gram)
        code->add_gram(&work->integers, work->matrix);
    else
        cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)work->matrix.size,
                    (int)block.count, 1, work->rows, (int)block.count, 1, work->matrix.values,
                    (int)work->matrix.stride);
    return squared_steps * (double)block.count;
}

static LcNoise float_noise(double norm, size_t size)
{
    /* Rounding errors are spread over all directions, so each gets a small part. */
    double total = FLT_EPSILON * norm;
    return (LcNoise){.direction = total * fmin(1, 2 / sqrt((double)size)), .trace = total};
}

/* Subtracts C'C, where C is V' times the fixed effects' basis, and returns the noise of the rest.
 */
static LcNoise project(const LcSet *set, double squared_steps, Work *work)
{
    const LcVectorCode *code = set->model->code;
    LcSymmetric gram = work->matrix;
    double gram_squares = 0;
    double explained = 0;
    for (size_t i = 0; i < gram.size; i++) {
        float *row = gram.values + i * gram.stride;
        size_t padded = lc_round_up(i + 1, LC_MATRIX_PADDING);
        gram_squares += 2 * code->dot(row, row, padded);
        for (size_t effect = 0; effect < set->shape.n_fixed_effects; effect++) {
            const float *dots = work->dots + effect * work->padded_size;
            code->add_scaled(-dots[i], dots, padded, row);
            explained += dots[i] * dots[i];
        }
    }
    double norm = sqrt(gram_squares);
    double n_blocks = ceil((double)set->shape.n_samples / LC_BLOCK_SAMPLES);
    double entries = (double)set->shape.n_samples * (double)gram.size;
    double rounding = ROUNDING_NOISE * sqrt(squared_steps / entries);
    LcNoise noise = float_noise(norm * sqrt(n_blocks), gram.size);
    noise.factor = rounding + FLT_EPSILON * sqrt(norm / (double)gram.size);
    /* The rounding of V also meets the part of V that the projection removes, and itself. */
    noise.direction += 2 * rounding * sqrt(explained / (double)gram.size);
    noise.trace += 2 * rounding * sqrt(explained) + rounding * rounding * entries;
    /* Long sums of few distinct floats, as in C and in BLAS's V'V, round the same way each time. */
    double drift = FLOAT_DRIFT * (explained + (code->add_gram ? 0 : norm));
    noise.direction += drift;
    noise.trace += drift;
    return noise;
}

static LcNoise form_over_variants(const LcSet *set, Work *work)
{
    size_t padded_samples = set->model->design->stride;
    memset(work->dots, 0, set->model->n_directions * work->padded_size * sizeof *work->dots);
    double squared_steps = 0;
    for (size_t first = 0; first < padded_samples && lc_may_continue(set->stop, NULL);
         first += LC_BLOCK_SAMPLES)
        squared_steps +=
            add_block(set, (Block){first, MIN(LC_BLOCK_SAMPLES, padded_samples - first)}, work);
    return project(set, squared_steps, work);
}

static void fit_responses(const LcSet *set, Work *work, LcFit *fits, double *breadth)
{
    const LcModel *model = set->model;
    bool over_samples = work->reduced.over_samples;
    const float *directions = over_samples ? model->float_directions : work->dots;
    size_t stride = over_samples ? model->design->stride : work->padded_size;
    LcLikelihood likelihood;
    lc_likelihood_start(&likelihood, &work->reduced, work->inverse_pivots);
    *breadth = lc_log_determinant(&likelihood, LC_MAX_BREADTH / (double)set->shape.n_samples);
    for (size_t r = 0; r < model->n_responses; r++) {
        memcpy(work->vector, directions + (model->design->rank + r) * stride,
               work->padded_size * sizeof *work->vector);
        lc_reduce_vector(model->code, work->matrix, work->vector);
        for (size_t i = 0; i < work->matrix.size; i++)
            work->response[i] = work->vector[i];
        if (!lc_likelihood_maximize(&likelihood, work->response, &fits[r]))
            fits[r].lrt = NAN;
    }
}

bool lc_fast_route(const LcSet *set, LcArena *arena, LcFit *fits, double *breadth, GError **error)
{
    if (!lc_arena_reset(arena, lc_fast_route_bytes(set->shape), error))
        return false;
    Work work = lay_out(set->shape, arena);
    LcSymmetric matrix = work.matrix;
    for (size_t i = 0; i < work.padded_size; i++)
        memset(matrix.values + i * matrix.stride, 0,
               lc_round_up(i + 1, LC_MATRIX_PADDING) * sizeof *matrix.values);
    if (work.reduced.over_samples)
        work.reduced.noise =
            float_noise(lc_sample_kernel_float(set, matrix.values, matrix.stride, work.kernel_work),
                        matrix.size);
    else
        work.reduced.noise = form_over_variants(set, &work);
    lc_reduce(set->model->code, matrix, work.reduce_work, set->stop, &work.reduced);
    if (!lc_may_continue(set->stop, error))
        return false;
    fit_responses(set, &work, fits, breadth);
    return true;
}
