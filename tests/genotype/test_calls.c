#include "locinet/calls.h"
#include "locinet/design.h"
#include "locinet/random.h"

#include <math.h>
#include <string.h>

enum {
    N_VARIANTS = 40,
    MAX_SAMPLES = 300
};

typedef struct {
    size_t row_size;
    uint8_t calls[N_VARIANTS * MAX_SAMPLES / 4];
} Source;

static bool read_calls(const void *data, uint32_t first, uint32_t count, uint8_t *calls,
                       G_GNUC_UNUSED GError **error)
{
    const Source *source = data;
    memcpy(calls, source->calls + first * source->row_size, count * source->row_size);
    return true;
}

static void check_row(const uint8_t *row, const uint8_t *all, const uint32_t *samples, size_t count)
{
    LcCallCounts expected = {0};
    for (size_t i = 0; i < count; i++) {
        g_assert_cmpint(lc_call_at(row, i), ==, lc_call_at(all, samples[i]));
        expected.of[lc_call_at(row, i)]++;
    }
    for (size_t i = count; i < lc_padded_samples(count); i++)
        g_assert_cmpint(lc_call_at(row, i), ==, LC_CALL_MISSING);
    LcCallCounts counts = lc_count_calls(row, count);
    g_assert_true(memcmp(&counts, &expected, sizeof counts) == 0);
}

static void test_reader_selects_samples_and_variants(void)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        LcRandom random = lc_random_new(seed, "test", 0);
        uint32_t n_genotyped = 1 + (uint32_t)lc_random_below(&random, MAX_SAMPLES);
        Source source = {.row_size = lc_packed_size(n_genotyped)};
        for (size_t i = 0; i < sizeof source.calls; i++)
            source.calls[i] = (uint8_t)lc_random_bits(&random);
        LcGenotypes genotypes = {
            .samples.count = n_genotyped, .read_calls = read_calls, .source = &source};

        uint32_t samples[MAX_SAMPLES] = {0};
        size_t count = 0;
        for (uint32_t i = 0; i < n_genotyped; i++) {
            if (lc_random_below(&random, 20) >= seed % 20 || (count == 0 && i + 1 == n_genotyped))
                samples[count++] = i;
        }
        uint32_t variants[N_VARIANTS];
        for (size_t j = 0; j < N_VARIANTS; j++)
            variants[j] = (uint32_t)lc_random_below(&random, N_VARIANTS);

        LcSampleSubset subset = {&genotypes, samples, count};
        g_autoptr(LcCalls) calls = lc_read_block(subset, variants, N_VARIANTS, NULL, NULL);
        g_assert_nonnull(calls);
        for (uint32_t j = 0; j < N_VARIANTS; j++)
            check_row(lc_calls_row(calls, j), source.calls + variants[j] * source.row_size, samples,
                      count);
    }
}

typedef struct {
    size_t n_samples;
    LcDosage dosages[N_VARIANTS * MAX_SAMPLES];
} DosageSource;

static bool read_dosages(const void *data, uint32_t first, uint32_t count, LcDosage *dosages,
                         G_GNUC_UNUSED GError **error)
{
    const DosageSource *source = data;
    memcpy(dosages, source->dosages + first * source->n_samples,
           count * source->n_samples * sizeof *dosages);
    return true;
}

static void check_dosages(const LcCalls *block, uint32_t variant, const LcDosage *all,
                          const uint32_t *samples)
{
    double n = 0, mean = 0, variance = 0, copies[MAX_SAMPLES];
    for (size_t i = 0; i < block->n_samples; i++) {
        copies[i] = all[samples[i]] == LC_DOSAGE_MISSING ? NAN : all[samples[i]] / 16384.0;
        LcGenotypeCall nearest = copies[i] < 0.5   ? LC_CALL_ZERO
                                 : copies[i] > 1.5 ? LC_CALL_TWO
                                                   : LC_CALL_ONE;
        g_assert_cmpint(lc_call_at(lc_calls_row(block, variant), i), ==,
                        isnan(copies[i]) ? LC_CALL_MISSING : nearest);
        n += !isnan(copies[i]);
        mean += isnan(copies[i]) ? 0 : copies[i];
    }
    mean /= MAX(n, 1);
    for (size_t i = 0; i < block->n_samples; i++)
        variance += isnan(copies[i]) ? 0 : pow(copies[i] - mean, 2) / n;
    float values[MAX_SAMPLES + LC_SAMPLE_PADDING];
    for (size_t i = 0; i < lc_padded_samples(block->n_samples); i++) {
        if (i % LC_SAMPLE_PADDING == 0)
            lc_calls_standardize_dosages(block, variant, i, LC_SAMPLE_PADDING, values + i);
        bool is_zero = i >= block->n_samples || isnan(copies[i]) || variance == 0;
        double expected = is_zero ? 0 : (copies[i] - mean) / sqrt(variance);
        g_assert_cmpfloat(fabs(values[i] - expected), <=, 1e-6 * MAX(fabs(expected), !is_zero));
    }
}

static void test_reader_selects_and_standardizes_dosages(void)
{
    static DosageSource source;
    for (uint64_t seed = 0; seed < 100; seed++) {
        LcRandom random = lc_random_new(seed, "test", 0);
        source.n_samples = 1 + lc_random_below(&random, MAX_SAMPLES);
        /* Spread out, on the ties between calls, or all close to 2. */
        for (size_t i = 0; i < G_N_ELEMENTS(source.dosages); i++) {
            uint64_t draw = lc_random_below(&random, LC_DOSAGE_TWO + 1);
            draw = seed % 3 == 0 ? draw : seed % 3 == 1 ? draw % 5 * 8192 : 32768 - draw % 3;
            source.dosages[i] = lc_random_below(&random, 10) ? (LcDosage)draw : LC_DOSAGE_MISSING;
        }
        LcGenotypes genotypes = {.samples.count = (uint32_t)source.n_samples,
                                 .read_dosages = read_dosages,
                                 .source = &source};
        uint32_t samples[MAX_SAMPLES] = {0}, variants[N_VARIANTS];
        size_t count = 1;
        for (uint32_t i = 1; i < source.n_samples; i++)
            if (lc_random_below(&random, 20) >= seed % 20)
                samples[count++] = i;
        for (uint32_t j = 0; j < N_VARIANTS; j++)
            variants[j] = seed % 2 ? j : (uint32_t)lc_random_below(&random, N_VARIANTS);

        g_autoptr(LcBlockReader) reader =
            lc_block_reader_new((LcSampleSubset){&genotypes, samples, count}, N_VARIANTS, NULL);
        const LcCalls *block =
            lc_block_reader_read_dosages(reader, variants, N_VARIANTS, NULL, NULL);
        for (uint32_t j = 0; j < N_VARIANTS; j++)
            check_dosages(block, j, source.dosages + variants[j] * source.n_samples, samples);
    }
}

static void test_scores(void)
{
    LcCallCounts counts = {.of = {[LC_CALL_TWO] = 1, [LC_CALL_MISSING] = 7, [LC_CALL_ZERO] = 4}};
    LcCallScores scores = lc_call_scores(counts);
    g_assert_cmpfloat_with_epsilon(scores.of[LC_CALL_TWO], 2, 1e-12);
    g_assert_cmpfloat_with_epsilon(scores.of[LC_CALL_ZERO], -0.5, 1e-12);
    g_assert_cmpfloat(scores.of[LC_CALL_MISSING], ==, 0);
    g_assert_cmpfloat(lc_minor_allele_frequency(counts), ==, 0.2);
    g_assert_false(lc_calls_vary((LcCallCounts){.of = {[LC_CALL_ONE] = 9, [LC_CALL_MISSING] = 3}}));
}

static void test_design_drops_only_redundant_columns(void)
{
    g_autoptr(LcDesign) design = lc_design_new(5, 6, NULL);
    g_assert_false(lc_design_add(design, (double[]){0.1, 0.1, 0.1, 0.1, 0.1}));
    g_assert_true(lc_design_add(design, (double[]){1e12, 1e12 + 1, 1e12, 1e12 + 1, 1e12}));
    g_assert_true(lc_design_add(design, (double[]){1e-200, 2e-200, 3e-200, 4e-200, 5e-200}));
    g_assert_false(lc_design_add(design, (double[]){0.1, 7.2, 0.3, 7.4, 0.5}));
    g_assert_cmpuint(design->rank, ==, 3);

    double values[] = {1e300, 0, 0, 0, 1e300};
    g_assert_true(lc_design_residualize(design, values));
    g_assert_cmpfloat_with_epsilon(values[0], 1 / sqrt(6), 1e-12);
    g_assert_cmpfloat_with_epsilon(values[2], -2 / sqrt(6), 1e-12);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/calls/reader", test_reader_selects_samples_and_variants);
    g_test_add_func("/calls/dosages", test_reader_selects_and_standardizes_dosages);
    g_test_add_func("/calls/scores", test_scores);
    g_test_add_func("/calls/design", test_design_drops_only_redundant_columns);
    return g_test_run();
}
