#include "locinet/calls.h"
#include "locinet/numerics.h"
#include "locinet/pca.h"
#include "locinet/random.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    N_COMPONENTS = 10
};

typedef struct {
    const char *name;
    uint32_t n_samples;  /* analysed: every second one of the cohort */
    uint32_t n_variants; /* likewise */
    uint32_t n_populations;
    size_t expected_count;
} Case;

static const Case CASES[] = {
    {"/pca/exact", 150, 700, 3, N_COMPONENTS},
    {"/pca/exact/few-samples", 7, 300, 1, 6},
    {"/pca/exact/few-variants", 90, 4, 1, 4},
    {"/pca/krylov", 2601, 400, 4, N_COMPONENTS},
    {"/pca/krylov/no-structure", 2550, 300, 1, N_COMPONENTS},
    {"/pca/krylov/few-variants", 2600, 3, 1, 3},
    {"/pca/krylov/space-runs-out", 2600, 21, 2, N_COMPONENTS},
};

static bool read_calls(const void *source, uint32_t first, uint32_t count, uint8_t *packed,
                       G_GNUC_UNUSED GError **error)
{
    const LcCalls *calls = source;
    size_t size = lc_packed_size(calls->n_samples);
    for (uint32_t v = 0; v < count; v++)
        memcpy(packed + v * size, lc_calls_row(calls, first + v), size);
    return true;
}

static unsigned draw_call(LcRandom *random, double frequency)
{
    static const unsigned calls[] = {LC_CALL_ZERO, LC_CALL_ONE, LC_CALL_TWO};
    if (lc_random_below(random, 30) == 0)
        return LC_CALL_MISSING;
    size_t copies = lc_random_uniform(random) < frequency;
    return calls[copies + (lc_random_uniform(random) < frequency)];
}

/* The first two analysed samples differ, so that every variant varies. */
static LcCalls *make_cohort(const Case *shape)
{
    LcRandom random = lc_random_new(shape->n_samples, "test", 0);
    LcCalls *calls = lc_calls_new((size_t)2 * shape->n_samples, 2 * shape->n_variants, NULL);
    for (uint32_t v = 0; v < calls->n_variants; v++) {
        uint8_t *row = lc_calls_row(calls, v);
        double frequencies[4];
        for (size_t p = 0; p < G_N_ELEMENTS(frequencies); p++)
            frequencies[p] = 0.2 + 0.3 * lc_random_uniform(&random);
        row[0] = LC_CALL_ONE;
        for (size_t i = 4; i < calls->n_samples; i++) {
            unsigned call = draw_call(&random, frequencies[i / 2 % shape->n_populations]);
            row[i / 4] |= (uint8_t)(call << 2 * (i % 4));
        }
    }
    return calls;
}

/* The right singular vectors of the standardized calls, as rows. */
static double *plain_components(const Case *shape, const LcCalls *cohort)
{
    size_t n = shape->n_samples;
    double *z = g_malloc_n(shape->n_variants, n * sizeof(double));
    for (uint32_t v = 0; v < shape->n_variants; v++) {
        const uint8_t *row = lc_calls_row(cohort, 2 * v);
        LcCallCounts counts = {0};
        for (size_t i = 0; i < n; i++)
            counts.of[lc_call_at(row, 2 * i)]++;
        LcCallScores scores = lc_call_scores(counts);
        for (size_t i = 0; i < n; i++)
            z[v * n + i] = scores.of[lc_call_at(row, 2 * i)];
    }
    g_autofree double *values = g_new(double, 2 * n);
    int status = LAPACKE_dgesvd(LAPACK_COL_MAJOR, 'O', 'N', (int)n, (int)shape->n_variants, z,
                                (int)n, values, NULL, 1, NULL, 1, values + n);
    g_assert_cmpint(status, ==, 0);
    return z;
}

static void run_phases(LcPca *pca)
{
    double shares = 0;
    for (;;) {
        LcPhase phase = {0};
        g_assert_true(lc_pca_next_phase(pca, &phase, NULL));
        if (!phase.name)
            break;
        void *scratch = phase.new_scratch(phase.context, NULL);
        for (size_t unit = 0; unit < phase.n_units; unit++) {
            g_autoptr(GBytes) output = phase.run_unit(phase.context, scratch, unit, NULL, NULL);
            phase.merge(phase.context, unit, output);
        }
        phase.free_scratch(scratch);
        shares += phase.share;
    }
    g_assert_cmpfloat(shares, <=, 1);
}

static void test_components_match_the_singular_vectors(const void *data)
{
    const Case *shape = data;
    g_autoptr(LcCalls) cohort = make_cohort(shape);
    LcGenotypes genotypes = {
        .samples.count = 2 * shape->n_samples, .read_calls = read_calls, .source = cohort};
    g_autofree uint32_t *evens = g_new(uint32_t, MAX(shape->n_samples, shape->n_variants));
    for (uint32_t i = 0; i < MAX(shape->n_samples, shape->n_variants); i++)
        evens[i] = 2 * i;
    g_autoptr(LcPca) pca = lc_pca_new(&genotypes, evens, shape->n_samples, evens, shape->n_variants,
                                      N_COMPONENTS, 1, NULL, NULL);
    run_phases(pca);

    g_assert_cmpuint(lc_pca_count(pca), ==, shape->expected_count);
    g_assert_false(lc_pca_is_cut_short(pca));
    g_autofree double *expected = plain_components(shape, cohort);
    for (size_t c = 0; c < lc_pca_count(pca); c++) {
        double cosine = cblas_ddot((int)shape->n_samples, lc_pca_component(pca, c), 1,
                                   expected + c * shape->n_samples, 1);
        g_assert_cmpfloat_with_epsilon(fabs(cosine), 1, 1e-9);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_true(lc_numerics_start(NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        g_test_add_data_func(CASES[i].name, &CASES[i], test_components_match_the_singular_vectors);
    return g_test_run();
}
