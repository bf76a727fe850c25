/* The parts of the fast path, each against plain sums, on every instruction set. */
#include "problem.h"

#include "locinet/memory.h"
#include "locinet/random.h"
#include "settest/byte_gram.h"
#include "settest/rank_update.h"
#include "settest/short_gram.h"
#include "settest/tridiagonal.h"

#include <math.h>
#include <string.h>

static int product_of(LcByteFactors factors)
{
    return factors.left * factors.right;
}

static void test_factor_table(void)
{
    bool is_product[INT8_MAX * INT8_MAX + 1] = {0};
    for (int left = 0; left <= INT8_MAX; left++) {
        for (int right = 0; right <= left; right++)
            is_product[left * right] = true;
    }
    g_autofree LcByteFactorTable *table = g_new(LcByteFactorTable, 1);
    lc_byte_factor_table_fill(table);
    for (int weight = 0; weight < LC_MAX_BYTE_WEIGHT; weight++) {
        int low = product_of(table->around[weight][0]);
        int high = product_of(table->around[weight][1]);
        g_assert_true(low <= weight && weight < high);
        g_assert_cmpint(high - low, <=, 1 + low / 64);
        for (int between = low + 1; between < high; between++)
            g_assert_false(is_product[between]);
    }
}

static LcSymmetric new_matrix(size_t size)
{
    size_t stride = lc_round_up(size, LC_MATRIX_PADDING);
    return (LcSymmetric){LC_NEW(float, (stride * stride), NULL), size, stride};
}

/* Calls under a context without responses. The first two variants are homozygous in all samples but
 * one, each for another allele, which makes for the largest sums of either sign. */
static Problem extreme_problem(const LcSimd *simd, size_t n_samples, uint32_t n_variants)
{
    LcRandom random = lc_random_new(n_samples, "calls", n_variants);
    Problem problem = problem_allocate(n_samples, n_variants, 0);
    for (uint32_t variant = 0; variant < n_variants; variant++) {
        uint8_t *row = lc_calls_row(problem.calls, variant);
        for (size_t byte = 0; byte < problem.calls->stride; byte++)
            row[byte] =
                variant < 2 ? (uint8_t)(0xff * variant) : (uint8_t)lc_random_below(&random, 256);
        row[0] = (uint8_t)((row[0] & ~3) | LC_CALL_ONE);
        problem.calls->scores[variant] = lc_call_scores(lc_count_calls(row, n_samples));
    }
    problem.context = lc_test_context_new(problem.calls, problem.design, (LcKernel){0}, 0, NULL);
    problem.context->simd = simd;
    return problem;
}

typedef LcByteFactors (*Weigh)(size_t sample);

static LcByteFactors evenly_to_the_limit(size_t sample)
{
    return sample % LC_BYTE_LANE_SPAN < 128 && sample % 8 == 0 ? (LcByteFactors){34, 31}
                                                               : (LcByteFactors){33, 31};
}

static LcByteFactors neighbors_to_the_limit(size_t sample)
{
    return sample % LC_BYTE_LANE_SPAN < 256 && sample % 4 == 0 ? (LcByteFactors){91, 90}
                                                               : (LcByteFactors){0};
}

static LcByteFactors largest_factors(size_t sample)
{
    return sample % 2 ? (LcByteFactors){INT8_MAX, 8} : (LcByteFactors){8, INT8_MAX};
}

static int32_t plain_byte_product(const LcCalls *calls, Weigh weigh, uint32_t a, uint32_t b)
{
    static const int LESS_ONE[4] = {[LC_CALL_TWO] = 1, [LC_CALL_ZERO] = -1};
    int32_t sum = 0;
    for (size_t i = 0; i < calls->n_samples; i++)
        sum += product_of(weigh(i)) * LESS_ONE[lc_call_at(lc_calls_row(calls, a), i)] *
               LESS_ONE[lc_call_at(lc_calls_row(calls, b), i)];
    return sum;
}

static void check_byte_products(const LcSimd *simd, Weigh weigh, size_t n_samples, uint32_t n_rows)
{
    g_auto(Problem) problem = extreme_problem(simd, n_samples, n_rows);
    g_auto(LcArena) arena = {0};
    g_assert_true(lc_arena_reset(&arena, 1 << 20, NULL));
    LcByteGram gram = lc_byte_gram_lay_out(problem_set(&problem).shape, &arena);
    LcRoundedWeights factors = gram.weights.rounded;
    gram.rows.n_rows = n_rows;
    for (size_t i = 0; i < n_samples; i++) {
        factors.left_factors[lc_byte_place(simd->vector_bytes, i)] = weigh(i).left;
        factors.right_factors[lc_byte_place(simd->vector_bytes, i)] = weigh(i).right;
    }
    gram.rows.left_factors = factors.left_factors;
    gram.rows.right_factors = factors.right_factors;
    gram.rows.n_samples = n_samples;
    for (uint32_t row = 0; row < n_rows; row++)
        simd->fill_bytes(lc_calls_row(problem.calls, row), NULL, row, &gram.rows);
    LcSymmetric matrix = new_matrix(n_rows);
    simd->add_byte_products(&gram.rows, matrix);
    for (uint32_t a = 0; a < n_rows; a++) {
        for (uint32_t b = 0; b <= a; b++) {
            int32_t product = 0;
            memcpy(&product, matrix.values + a * matrix.stride + b, sizeof product);
            g_assert_cmpint(product, ==, plain_byte_product(problem.calls, weigh, a, b));
        }
    }
    g_free(matrix.values);
}

static void test_byte_products_at_their_limits(const void *simd)
{
    for (size_t n = LC_BYTE_PADDING; n <= LC_BYTE_BLOCK_SAMPLES; n += LC_BYTE_PADDING) {
        check_byte_products(simd, evenly_to_the_limit, n, 8);
        check_byte_products(simd, neighbors_to_the_limit, n, 8);
        check_byte_products(simd, largest_factors, n, 8);
    }
    check_byte_products(simd, evenly_to_the_limit, LC_BYTE_PADDING, 104);
}

/* The roots of weights of the usual size that cycle through `n_kinds` values. */
static float *weigh_in_turns(size_t n_samples, size_t n_variants, size_t n_kinds)
{
    float *scales = LC_NEW(float, lc_padded_samples(n_samples), NULL);
    for (size_t i = 0; i < n_samples; i++)
        scales[i] = (1 + (float)(i % n_kinds) / 300) / sqrtf((float)n_variants);
    return scales;
}

static double plain_product(const LcCalls *calls, const LcByteWeights *weights, uint32_t a,
                            uint32_t b)
{
    double sum = 0;
    for (size_t i = 0; i < calls->n_samples; i++)
        sum += weights->rounded.products[i] *
               calls->scores[a].of[lc_call_at(lc_calls_row(calls, a), i)] *
               calls->scores[b].of[lc_call_at(lc_calls_row(calls, b), i)];
    return sum / weights->scale;
}

/* Given the rounded weights, V'V has only the errors of floats, and those of missing calls, which
 * must be as small as is claimed. Returns the number of anchors, or 0 if bytes are refused. */
static size_t check_byte_gram(const Problem *problem, size_t n_kinds)
{
    LcSet set = problem_set(problem);
    size_t n = set.shape.n_samples, k = set.shape.n_variants;
    g_auto(LcArena) arena = {0};
    g_assert_true(lc_arena_reset(&arena, (1 << 21) + 10 * n, NULL));
    LcByteGram gram = lc_byte_gram_lay_out(set.shape, &arena);
    g_autofree float *scales = weigh_in_turns(n, k, n_kinds);
    LcSymmetric matrix = new_matrix(k);
    LcByteError claimed = {0};
    bool is_formed = lc_byte_gram_form(&gram, &set, scales, matrix, &claimed);
    double length = sqrt((double)n) * scales[n_kinds - 1]; /* of a column of V */
    double sd = claimed.missing_sd * length * G_SQRT2, squares = 0, trace = 0;
    for (uint32_t a = 0; a < k; a++) {
        for (uint32_t b = 0; b < lc_round_up(a + 1, LC_MATRIX_PADDING); b++) {
            double error = matrix.values[a * matrix.stride + b];
            error -= is_formed && b <= a ? plain_product(problem->calls, &gram.weights, a, b) : 0;
            g_assert_cmpfloat(fabs(error), <=, 3e-7 * length * length + 5 * sd);
            squares += b <= a ? error * error : 0;
            trace += b == a ? error : 0;
        }
    }
    if (sd > 0) {
        g_assert_cmpfloat(sqrt(2 * squares) / (double)k, <, sd);
        g_assert_cmpfloat(fabs(trace), <, 3 * claimed.missing_trace_sd);
    }
    g_free(matrix.values);
    return is_formed ? gram.exceptions.n_anchors : 0;
}

static void test_most_samples_fit_32_bits(const void *simd)
{
    g_auto(Problem) problem = extreme_problem(simd, LC_MAX_BYTE_SAMPLES, 2);
    g_assert_cmpuint(check_byte_gram(&problem, 1), ==, 1);
    lc_calls_row(problem.calls, 0)[1] = 0xaa; /* too unlike the other for that to follow it */
    lc_calls_row(problem.calls, 0)[2] = 0xaa;
    problem.calls->scores[0] =
        lc_call_scores(lc_count_calls(lc_calls_row(problem.calls, 0), LC_MAX_BYTE_SAMPLES));
    g_assert_cmpuint(check_byte_gram(&problem, 1), ==, 2);
}

/* Runs of variants that repeat the one before, or its opposite, in all but `recombining` of the
 * samples. */
static void draw_cross(LcCalls *calls, double recombining, double missing)
{
    static const LcGenotypeCall CALLS[] = {LC_CALL_ZERO, LC_CALL_ONE, LC_CALL_TWO};
    LcRandom random = lc_random_new(calls->n_samples, "cross", calls->n_variants);
    g_autofree uint64_t *counts = g_new0(uint64_t, calls->n_samples);
    for (uint32_t variant = 0; variant < calls->n_variants; variant++) {
        uint8_t *row = memset(lc_calls_row(calls, variant), 0x55, calls->stride);
        double renewed = variant % 7 == 0 ? 1 : recombining;
        bool is_flipped = lc_random_below(&random, 3) == 0;
        for (size_t i = 0; i < calls->n_samples; i++) {
            if (lc_random_uniform(&random) < renewed)
                counts[i] = lc_random_below(&random, 5) / 2;
            LcGenotypeCall call = CALLS[is_flipped ? 2 - counts[i] : counts[i]];
            if (lc_random_uniform(&random) >= missing)
                row[i / 4] ^= (uint8_t)((call ^ LC_CALL_MISSING) << 2 * (i % 4));
        }
        calls->scores[variant] = lc_call_scores(lc_count_calls(row, calls->n_samples));
    }
}

static void test_linked_and_missing_calls(const void *simd)
{
    static const struct {
        size_t n_samples;
        uint32_t n_variants;
        double recombining, missing;
        size_t n_anchors;
    } CASES[] = {
        {770, 25, 1, 0, 25},        {1000, 33, 0, 0, 5},     {4101, 70, 0.003, 0, 10},
        {2049, 130, 1, 0.005, 130}, {2047, 49, 1, 1e-5, 49}, {2500, 64, 0.003, 0.001, 10},
        {42000, 30, 1, 0.1, 30},    {900, 24, 1, 0.6, 0},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_auto(Problem) problem = extreme_problem(simd, CASES[c].n_samples, CASES[c].n_variants);
        draw_cross(problem.calls, CASES[c].recombining, CASES[c].missing);
        g_assert_cmpuint(check_byte_gram(&problem, 50), ==, CASES[c].n_anchors);
    }
}

static void check_lane_limits(LcRoundedWeights weights, const LcSimd *simd, size_t n_samples)
{
    for (size_t first = 0; first < n_samples; first += LC_BYTE_LANE_SPAN) {
        int lanes[LC_BYTE_LANES] = {0};
        for (size_t i = first; i < MIN(first + LC_BYTE_LANE_SPAN, n_samples); i++) {
            size_t place = lc_byte_place(simd->vector_bytes, i);
            int product = weights.left_factors[place] * weights.right_factors[place];
            g_assert_cmpfloat(weights.products[i], ==, product);
            g_assert_true(!simd->has_narrow_sums || product <= INT16_MAX / 4);
            lanes[i / 8 % LC_BYTE_LANES] += product;
        }
        for (size_t lane = 0; simd->has_narrow_sums && lane < LC_BYTE_LANES; lane++)
            g_assert_cmpint(lanes[lane], <=, INT16_MAX);
    }
}

/* Genotyping plates and families put similar samples at regular intervals. */
static void test_weights_err_independently(const void *simd)
{
    enum {
        N_ALIKE = 64
    };
    static const size_t PERIODS[] = {55, 64, 89, 96, 128, 144, 233, 256};
    g_autofree LcByteFactorTable *table = g_new(LcByteFactorTable, 1);
    lc_byte_factor_table_fill(table);
    for (size_t p = 0; p < G_N_ELEMENTS(PERIODS); p++) {
        size_t period = PERIODS[p];
        g_auto(LcArena) arena = {0};
        g_assert_true(lc_arena_reset(&arena, 1 << 20, NULL));
        g_autofree float *scales = weigh_in_turns(period * N_ALIKE, 1, period);
        LcByteWeights weights = lc_byte_weights_lay_out(period * N_ALIKE, &arena);
        LcByteError rounding;
        g_assert_true(
            lc_byte_weights_round(&weights, simd, table, scales, period * N_ALIKE, &rounding));
        check_lane_limits(weights.rounded, simd, period * N_ALIKE);
        double squares = 0;
        for (size_t first = 0; first < period; first++) {
            double sum = 0;
            for (size_t i = first; i < period * N_ALIKE; i += period)
                sum += weights.rounded.products[i] / weights.scale / (scales[i] * scales[i]) - 1;
            squares += sum * sum;
        }
        g_assert_cmpfloat(sqrt(squares / rounding.n_samples), <, 1.5 * rounding.rms);
        g_assert_true(rounding.rms < rounding.max_sd && rounding.max / 4 < rounding.max_sd);
    }
}

/* Rows that are constant or have one spike reach the limits of the sums and of the values. */
static void check_short_products(const LcSimd *simd, size_t n_columns)
{
    g_auto(Problem) problem = extreme_problem(simd, 32, 1);
    g_auto(LcArena) arena = {0};
    g_assert_true(lc_arena_reset(&arena, 1 << 20, NULL));
    LcShortRows rows = lc_short_rows_lay_out(LC_ROW_GROUP, &arena);
    rows.n_columns = n_columns;
    LcFloatRows values = {LC_TAKE(&arena, float, (LC_ROW_GROUP * n_columns)), n_columns};
    for (size_t i = 0; i < n_columns; i++) {
        lc_row(values, 0)[i] = 1;
        lc_row(values, 1)[i] = -1;
    }
    lc_row(values, 2)[n_columns - 1] = -1;
    lc_short_rows_fill(&rows, problem.context, 0, values.values, (double[LC_ROW_GROUP]){0});
    LcSymmetric matrix = new_matrix(LC_ROW_GROUP);
    simd->add_short_products(&rows, matrix);
    double n = (double)n_columns;
    double expected[LC_ROW_GROUP][LC_ROW_GROUP] = {{n}, {-n, n}, {-1, 1, 1}};
    for (size_t a = 0; a < LC_ROW_GROUP; a++) {
        for (size_t b = 0; b <= a; b++)
            g_assert_cmpfloat(fabs(matrix.values[a * matrix.stride + b] - expected[a][b]), <=,
                              1e-3 * fabs(expected[a][b]));
    }
    g_free(matrix.values);
}

static void test_short_products_at_their_limits(const void *simd)
{
    for (size_t n = LC_SAMPLE_PADDING; n <= LC_BLOCK_COLUMNS; n += LC_SAMPLE_PADDING)
        check_short_products(simd, n);
}

/* Draws the matrix and x, and writes their product to `image`. */
static void draw_product(LcSymmetric matrix, float *x, float *image)
{
    LcRandom random = lc_random_new(matrix.size, "matrix", 0);
    for (size_t i = 0; i < matrix.size; i++) {
        x[i] = (float)lc_random_uniform(&random) - 0.5F;
        for (size_t j = 0; j <= i; j++) {
            float entry = (float)lc_random_uniform(&random) - 0.5F;
            matrix.values[i * matrix.stride + j] = entry;
            image[i] += entry * x[j];
            image[j] += j < i ? entry * x[i] : 0;
        }
    }
}

static void multiply_by_band(const double *band, size_t size, const float *x, float *product)
{
    for (size_t i = 0; i < size; i++) {
        for (size_t d = 0; d <= MIN(i, LC_BANDWIDTH); d++) {
            float entry = (float)band[i * LC_BAND_ENTRIES + d];
            product[i] += entry * x[i - d];
            product[i - d] += d > 0 ? entry * x[i] : 0;
        }
    }
}

static void check_reduction(const LcSimd *simd, size_t size)
{
    LcSymmetric matrix = new_matrix(size);
    g_autofree float *x = LC_NEW(float, matrix.stride, NULL);
    g_autofree float *image = LC_NEW(float, matrix.stride, NULL);
    g_autofree float *by_band = LC_NEW(float, matrix.stride, NULL);
    g_autofree float *work = LC_NEW(float, lc_reduction_work(matrix.stride), NULL);
    g_autofree double *band = g_new(double, (LC_BAND_ENTRIES * lc_round_up(size, LC_ROW_GROUP)));
    draw_product(matrix, x, image);
    simd->reduce_to_band(matrix, INFINITY, work, NULL, band);
    simd->to_band_basis(matrix, x);
    multiply_by_band(band, size, x, by_band);
    simd->from_band_basis(matrix, by_band);
    for (size_t i = 0; i < size; i++)
        g_assert_cmpfloat_with_epsilon(by_band[i], image[i], 2e-6 * sqrt((double)size));
    g_free(matrix.values);
}

static void test_band_is_similar_to_the_matrix(const void *simd)
{
    for (size_t size = 1; size <= 70; size++)
        check_reduction(simd, size);
    check_reduction(simd, 1101); /* update_and_multiply() takes this in two ranges of columns */
}

/* Rows correlate by `near` with their neighbors, and by up to `far` with all others. Each row
 * stands `copies` times. */
typedef struct {
    size_t size, copies;
    float near, far;
} Correlations;

static void draw_correlations(Correlations shape, LcSymmetric matrix)
{
    for (size_t i = 0; i < shape.size; i++) {
        LcRandom random = lc_random_new(i / shape.copies, "correlations", 0);
        float *row = matrix.values + i * matrix.stride;
        for (size_t j = 0; j <= i; j++) {
            size_t gap = i / shape.copies - j / shape.copies;
            float noise = shape.far * (2 * (float)lc_random_uniform(&random) - 1);
            row[j] = j % shape.copies ? row[j - 1] : gap == 0 ? 1 : gap == 1 ? shape.near : noise;
        }
    }
}

/* x'Gx less the same form in the band. */
static double error_of_form(const LcSimd *simd, LcSymmetric matrix, LcSymmetric reflectors,
                            const double *band, float *x)
{
    double error = 0;
    for (size_t i = 0; i < matrix.size; i++) {
        for (size_t j = 0; j <= i; j++)
            error += (j < i ? 2.0 : 1.0) * matrix.values[i * matrix.stride + j] * x[i] * x[j];
    }
    simd->to_band_basis(reflectors, x);
    for (size_t i = 0; i < matrix.size; i++) {
        for (size_t d = 0; d <= MIN(i, LC_BANDWIDTH); d++)
            error -= (d > 0 ? 2 : 1) * band[i * LC_BAND_ENTRIES + d] * x[i] * x[i - d];
    }
    return error;
}

static void check_fixed_point(const LcSimd *simd, Correlations shape)
{
    enum {
        N_VECTORS = 30
    };
    size_t size = shape.size;
    LcSymmetric matrix = new_matrix(size), reduced = new_matrix(size);
    draw_correlations(shape, matrix);
    draw_correlations(shape, reduced);
    g_autofree float *x = LC_NEW(float, matrix.stride, NULL);
    g_autofree float *work = LC_NEW(float, lc_reduction_work(matrix.stride), NULL);
    g_autofree double *band = g_new(double, (LC_BAND_ENTRIES * lc_round_up(size, LC_ROW_GROUP)));
    double sd = simd->reduce_to_band(reduced, 0.01F, work, NULL, band), squares = 0;
    LcRandom random = lc_random_new(size, "vectors", 0);
    for (int v = 0; v < N_VECTORS; v++) {
        for (size_t i = 0; i < size; i++)
            x[i] = i % shape.copies ? x[i - 1] : lc_random_below(&random, 2) ? 1 : -1;
        squares += pow(error_of_form(simd, matrix, reduced, band, x) / (double)size, 2);
    }
    g_assert_cmpfloat(sqrt(squares / N_VECTORS), <, sd);
    g_assert_cmpfloat(sd, <, 2e-4);
    g_free(matrix.values);
    g_free(reduced.values);
}

static void test_fixed_point_states_its_error(const void *simd)
{
    static const Correlations SHAPES[] = {
        {161, 1, 0, 0.05F}, {174, 1, 0.3F, 0.02F}, {183, 1, 0.49F, 0},    {200, 1, 0, 1e-5F},
        {300, 2, 0, 0.05F}, {400, 4, 0, 0.05F},    {549, 1, 0.2F, 0.02F},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(SHAPES); i++)
        check_fixed_point(simd, SHAPES[i]);
}

static void check_rank_update(bool is_by_column, bool has_two_sides)
{
    enum {
        SIZE = 1100, /* three strips */
        RANK = 3
    };
    static double a[RANK * SIZE], b[RANK * SIZE];
    for (int i = 0; i < RANK * SIZE; i++) {
        a[i] = i % 7;
        b[i] = i % 13;
    }
    size_t along = is_by_column ? RANK : 1, across = is_by_column ? 1 : SIZE;
    LcRankUpdate update = {SIZE, RANK, MAX(along, across), is_by_column};
    g_autofree double *matrix = LC_NEW(double, ((size_t)SIZE * SIZE), NULL);
    lc_rank_update_double(update, -2, a, has_two_sides ? b : NULL, matrix, SIZE);
    LcStop stop = true;
    update.stop = &stop;
    lc_rank_update_double(update, 1, a, NULL, matrix, SIZE);
    for (size_t i = 0; i < SIZE; i++) {
        for (size_t j = 0; j < SIZE; j++) {
            double sum = 0;
            for (size_t t = 0; t < RANK && j <= i; t++) {
                size_t x = i * along + t * across, y = j * along + t * across;
                sum += has_two_sides ? a[x] * b[y] + b[x] * a[y] : a[x] * a[y];
            }
            g_assert_cmpfloat(matrix[i * SIZE + j], ==, -2 * sum);
        }
    }
}

static void test_rank_update(void)
{
    for (int kind = 0; kind < 4; kind++)
        check_rank_update(kind % 2, kind / 2);
}

static void test_tridiagonalizing_stops(void)
{
    double matrix[4] = {1, 0, 2, 3}, band[2 * LC_BAND_ENTRIES];
    g_autofree double *work = g_new(double, lc_tridiagonal_work(2));
    LcStop stop = true;
    lc_tridiagonalize(matrix, 2, work, &stop, band);
    g_assert_cmpfloat(matrix[2], ==, 2);
    lc_tridiagonalize(matrix, 2, work, NULL, band);
    g_assert_cmpfloat(matrix[2], !=, 2);
}

static void add_test(const LcSimd *simd, const char *name, GTestDataFunc test)
{
    g_autofree char *path = g_strdup_printf("/simd/%s/%s", simd->name, name);
    g_test_add_data_func(path, simd, test);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simd/factor-table", test_factor_table);
    g_test_add_func("/simd/rank-update", test_rank_update);
    g_test_add_func("/simd/tridiagonalizing-stops", test_tridiagonalizing_stops);
    g_autoptr(GPtrArray) simds = problem_simds();
    for (unsigned c = 0; c < simds->len; c++) {
        const LcSimd *simd = simds->pdata[c];
        add_test(simd, "band", test_band_is_similar_to_the_matrix);
        if (!simd->add_byte_products)
            continue;
        add_test(simd, "fixed-point", test_fixed_point_states_its_error);
        add_test(simd, "byte-products", test_byte_products_at_their_limits);
        add_test(simd, "most-samples", test_most_samples_fit_32_bits);
        add_test(simd, "linked-and-missing", test_linked_and_missing_calls);
        add_test(simd, "independent-weights", test_weights_err_independently);
        add_test(simd, "short-products", test_short_products_at_their_limits);
    }
    return g_test_run();
}
