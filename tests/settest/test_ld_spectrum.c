/* The tail of the sum of z^2, against that from all eigenvalues of the plain correlation matrix. */
#include "locinet/chi_square_sum.h"
#include "locinet/ld_spectrum.h"
#include "locinet/numerics.h"
#include "locinet/random.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

typedef struct {
    size_t n_samples;
    uint32_t n_variants;
    double keeps;   /* the chance that a sample has the call of the variant before */
    double breaks;  /* the chance that a variant starts a new block of LD */
    double missing; /* the share of calls */
    double rarest;  /* allele frequency */
} Shape;

static void set_call(uint8_t *row, size_t sample, LcGenotypeCall call)
{
    unsigned shift = 2 * (sample % 4);
    row[sample / 4] = (uint8_t)((row[sample / 4] & ~(3U << shift)) | (unsigned)call << shift);
}

static LcCalls *new_missing_calls(size_t n_samples, uint32_t n_variants)
{
    LcCalls *calls = lc_calls_new(n_samples, n_variants, NULL);
    memset(calls->packed, 0x55, n_variants * calls->stride);
    return calls;
}

static LcCalls *draw_calls(Shape shape, LcRandom *random)
{
    static const LcGenotypeCall CALLS[] = {LC_CALL_ZERO, LC_CALL_ONE, LC_CALL_TWO};
    LcCalls *calls = new_missing_calls(shape.n_samples, shape.n_variants);
    g_autofree int *counts = g_new0(int, shape.n_samples);
    double frequency = 0.5;
    for (uint32_t v = 0; v < shape.n_variants; v++) {
        bool is_new = v == 0 || lc_random_uniform(random) < shape.breaks;
        frequency = is_new ? 0.5 * pow(2 * shape.rarest, lc_random_uniform(random)) : frequency;
        uint8_t *row = lc_calls_row(calls, v);
        for (size_t i = 0; i < shape.n_samples; i++) {
            if (is_new || lc_random_uniform(random) >= shape.keeps)
                counts[i] = (lc_random_uniform(random) < frequency) +
                            (lc_random_uniform(random) < frequency);
            if (lc_random_uniform(random) >= shape.missing)
                set_call(row, i, CALLS[counts[i]]);
        }
        while (!lc_calls_vary(lc_count_calls(row, shape.n_samples)))
            set_call(row, lc_random_below(random, shape.n_samples),
                     CALLS[lc_random_below(random, 3)]);
        calls->scores[v] = lc_call_scores(lc_count_calls(row, shape.n_samples));
    }
    return calls;
}

static double *all_eigenvalues(const LcCalls *calls)
{
    int k = (int)calls->n_variants, n = (int)lc_padded_samples(calls->n_samples);
    g_autofree double *z = g_new(double, (size_t)k *(size_t)n);
    g_autofree double *r = g_new0(double, (size_t)k *(size_t)k);
    for (int v = 0; v < k; v++) {
        double *row = z + (size_t)v * (size_t)n;
        lc_calls_standardize(calls, (uint32_t)v, 0, (size_t)n, row);
        cblas_dscal(n, 1 / cblas_dnrm2(n, row, 1), row, 1);
    }
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, k, n, 1, z, n, 0, r, k);
    double *eigenvalues = g_new(double, (size_t)k);
    g_assert_cmpint(LAPACKE_dsyev(LAPACK_ROW_MAJOR, 'N', 'L', k, r, k, eigenvalues), ==, 0);
    return eigenvalues;
}

/* Returns the largest error, as a share of the tolerance. */
static double check(LcLdSpectrum *spectrum, const LcCalls *calls)
{
    g_assert_true(lc_ld_spectrum_load(spectrum, calls, NULL, NULL));
    g_autofree double *eigenvalues = all_eigenvalues(calls);
    g_autofree LcChiSquare *terms = g_new(LcChiSquare, calls->n_variants);
    LcChiSquareSum exact = {terms};
    for (uint32_t i = 0; i < calls->n_variants; i++) {
        terms[exact.count] = (LcChiSquare){eigenvalues[i], 1};
        exact.count += eigenvalues[i] > 1e-10;
    }
    double k = calls->n_variants, squares = cblas_ddot((int)k, eigenvalues, 1, eigenvalues, 1);
    g_assert_cmpfloat_with_epsilon(lc_ld_spectrum_effective_size(spectrum) * squares / (k * k), 1,
                                   1e-4);
    double worst = 0, log_p = 0;
    for (int step = -20; log_p > -700; step++) {
        double statistic = step < 0 ? k * exp(step / 8.0) : k + sqrt(squares) * expm1(step / 6.0);
        log_p = lc_log_chi_square_sum_tail(exact, statistic);
        double found = 0;
        g_assert_true(lc_ld_spectrum_tail(spectrum, statistic, NULL, &found, NULL));
        double difference = fabs(found - log_p);
        g_assert_cmpfloat(difference, <=, 0.01 * G_LN10 - 0.005 * log_p);
        worst = fmax(worst, difference / (0.01 * G_LN10 - 0.005 * log_p));
    }
    /* A statistic's p must not depend on the route that another one took before it. */
    double alone = 0, after = 0;
    g_assert_true(lc_ld_spectrum_load(spectrum, calls, NULL, NULL) &&
                  lc_ld_spectrum_tail(spectrum, k, NULL, &alone, NULL));
    g_assert_true(lc_ld_spectrum_load(spectrum, calls, NULL, NULL) &&
                  lc_ld_spectrum_tail(spectrum, 100 * k, NULL, &after, NULL) &&
                  lc_ld_spectrum_tail(spectrum, k, NULL, &after, NULL));
    g_assert_cmpfloat(after, ==, alone);
    return worst;
}

static void test_random_panels(void)
{
    g_autoptr(LcLdSpectrum) spectrum = lc_ld_spectrum_new();
    double worst = 0;
    for (uint64_t seed = 0; seed < (g_test_thorough() ? 20000 : 300); seed++) {
        LcRandom random = lc_random_new(seed, "test", 0);
        Shape shape = {
            .n_samples = (size_t)(3 * pow(seed % 10 ? 150 : 1500, lc_random_uniform(&random))),
            .n_variants = seed % 20 == 7 ? 50 + (uint32_t)lc_random_below(&random, 400)
                                         : (uint32_t)pow(250, lc_random_uniform(&random)),
            .keeps = seed % 40 == 7 ? 0
                     : seed % 5     ? 1 - pow(0.002, lc_random_uniform(&random))
                                    : 1,
            .breaks = pow(0.005, lc_random_uniform(&random)),
            .missing = seed % 3 ? 0 : 0.2 * lc_random_uniform(&random),
            .rarest = seed % 2 ? 0.001 : 0.1,
        };
        g_autoptr(LcCalls) calls = draw_calls(shape, &random);
        worst = fmax(worst, check(spectrum, calls));
    }
    g_test_message("the worst error is %.2f of the tolerance", worst);
}

/* Blocks of perfect LD that are exactly uncorrelated, as in a factorial cross, repeat eigenvalues.
 * One Lanczos run sees only one copy of each. */
static void test_repeated_eigenvalues(void)
{
    enum {
        N_SAMPLES = 64
    };
    g_autoptr(LcLdSpectrum) spectrum = lc_ld_spectrum_new();
    for (uint32_t n_large = 0; n_large <= 12; n_large++) {
        g_autoptr(LcCalls) calls = new_missing_calls(N_SAMPLES, 10 * n_large + 30);
        for (uint32_t v = 0; v < calls->n_variants; v++) {
            uint32_t block = 1 + (v < 10 * n_large ? v / 10 : v - 9 * n_large);
            for (uint32_t i = 0; i < N_SAMPLES; i++)
                set_call(lc_calls_row(calls, v), i,
                         __builtin_parity(i & block) ? LC_CALL_TWO : LC_CALL_ZERO);
            calls->scores[v] = lc_call_scores(lc_count_calls(lc_calls_row(calls, v), N_SAMPLES));
        }
        check(spectrum, calls);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_true(lc_numerics_start(NULL));
    g_test_add_func("/ld_spectrum/random_panels", test_random_panels);
    g_test_add_func("/ld_spectrum/repeated_eigenvalues", test_repeated_eigenvalues);
    return g_test_run();
}
