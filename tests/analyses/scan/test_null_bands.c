#include "analyses/scan/null_bands.h"

#include <math.h>

enum {
    N_SETS = 500
};

/* A percentile is right if enough statistics are at most a little above it, and too few are a
 * little below it. */
static void check_band(LcNullPool pool, const LcNullBand *band)
{
    static const double SHARES[] = {0.5, 0.75, 0.95, 0.99};
    for (size_t p = 0; p < LC_N_NULL_PERCENTILES; p++) {
        double count = 0, n_within = 0, n_below = 0, sum = 0;
        for (size_t i = N_SETS; i < N_SETS * (1 + pool.n_permutations); i++) {
            uint32_t size = pool.sizes[i].n_variants;
            if (size < band->min_variants || size > band->max_variants)
                continue;
            count++;
            sum += size;
            n_within += pool.statistics[i] <= fmax(1.004 * band->percentiles[p], 0.001);
            n_below += pool.statistics[i] < 0.996 * band->percentiles[p];
        }
        g_assert_cmpfloat(count, ==, (double)band->n_null);
        g_assert_cmpfloat_with_epsilon(band->mean_variants, sum / count, 1e-6);
        g_assert_cmpfloat(n_within + 1e-9, >=, SHARES[p] * count);
        g_assert_cmpfloat(n_below, <, SHARES[p] * count);
    }
}

static void test_percentiles(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t n_permutations = 0; n_permutations < 100; n_permutations = 3 * n_permutations + 1) {
        size_t n_all = N_SETS * (1 + n_permutations);
        g_autofree float *statistics = g_new(float, n_all);
        g_autofree LcSetSize *sizes = g_new(LcSetSize, n_all);
        for (size_t i = 0; i < n_all; i++) {
            sizes[i] = (LcSetSize){(uint32_t)exp(g_rand_double_range(random, 0, 10))};
            double statistic = sizes[i].n_variants * exp(g_rand_double_range(random, -9, 2));
            statistics[i] = g_rand_boolean(random) ? 0 : (float)statistic;
        }
        LcNullPool pool = {statistics, sizes, N_SETS, n_permutations};
        LcNullBands bands;
        lc_null_bands(pool, &bands);
        uint64_t n_counted = 0;
        for (size_t b = 0; b < bands.count; b++) {
            check_band(pool, &bands.bands[b]);
            g_assert_cmpuint(bands.bands[b].n_null, >=, 500);
            n_counted += bands.bands[b].n_null;
        }
        g_assert_cmpuint(n_counted, ==, N_SETS * n_permutations);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/null-bands/percentiles", test_percentiles);
    return g_test_run();
}
