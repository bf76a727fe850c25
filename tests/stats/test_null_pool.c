#include "locinet/null_pool.h"
#include "locinet/pvalues.h"
#include "locinet/random.h"

#include <math.h>

enum {
    N_SETS = 1000,
    N_PERMUTATIONS = 100,
    N_ALL = N_SETS * (1 + N_PERMUTATIONS),
    CLUMP = 10
};

typedef struct {
    float statistics[N_ALL];
    LcSetSize sizes[N_ALL];
    double p[N_SETS];
} Scan;

/* Statistics grow with effective size, and are correlated within clumps of sets. The observed sets
 * have a larger effective size than the null ones with as many variants, and are otherwise just
 * like them. */
static LcNullPool draw_scan(uint64_t seed, Scan *scan)
{
    LcRandom random = lc_random_new(seed, "test", 0);
    double shared = 0;
    for (size_t i = 0; i < N_ALL; i++) {
        if (i % CLUMP == 0)
            shared = -log(1 - lc_random_uniform(&random)) - 0.7;
        uint32_t n_variants = 1 + (uint32_t)(i % N_SETS) / CLUMP;
        double broadness = pow(lc_random_uniform(&random), i < N_SETS ? 0.3 : 1);
        double effective_size = (1 + n_variants / 2.0) * (0.5 + broadness);
        scan->sizes[i] = (LcSetSize){n_variants, (float)effective_size};
        scan->statistics[i] =
            (float)(effective_size * fmax(0, shared + 0.1 * lc_random_uniform(&random)));
    }
    return (LcNullPool){scan->statistics, scan->sizes, N_SETS, N_PERMUTATIONS};
}

typedef bool (*Count)(LcNullPool pool, LcExceedances *counts, LcNullPeak *peaks, GError **error);

static bool find_p(Count count, LcNullPool pool, double *p, GError **error)
{
    g_autofree LcExceedances *counts = g_new0(LcExceedances, pool.n_sets);
    if (!count(pool, counts, NULL, error))
        return false;
    size_t n_null = pool.n_sets * (pool.n_later > 0 ? pool.n_later : pool.n_permutations);
    for (size_t set = 0; set < pool.n_sets; set++)
        p[set] = lc_empirical_p(counts[set].count, n_null);
    return true;
}

static void test_pooled_p_is_a_count(void)
{
    float statistics[] = {3, 0, 1, 9, /* null: */ 3, 0, 0.5F, 4, 0, 1, 3, 0};
    LcNullPool pool = {statistics, NULL, 4, 2};
    double p[4];
    g_assert_true(find_p(lc_count_pooled, pool, p, NULL));
    for (size_t set = 0; set < 4; set++)
        g_assert_cmpfloat(p[set], ==, ((double[]){4 / 9.0, 1, 5 / 9.0, 1 / 9.0})[set]);
    statistics[0] = 6;
    g_assert_cmpfloat(lc_inflation(pool), ==, 2);
}

static void test_later_permutations_add_to_the_counts(void)
{
    float statistics[] = {3, 1, /* the reference: */ 3, 4, 0, 1, /* later: */ 2, 5};
    LcExceedances counts[2] = {0};
    LcNullPeak peaks[2] = {0};
    g_assert_true(lc_count_pooled((LcNullPool){statistics, NULL, 2, 2}, counts, peaks, NULL));
    g_assert_true(peaks[0].value == 4 && peaks[1].value == 1 && peaks[1].set == 1);
    g_assert_true(
        lc_count_pooled((LcNullPool){statistics, NULL, 2, 2, .n_later = 1}, counts, NULL, NULL));
    g_assert_cmpuint(counts[0].count, ==, 2 + 0 + 1);
    g_assert_cmpfloat(counts[0].squares, ==, 4 + 0 + 1);
    g_assert_cmpuint(counts[1].count, ==, 2 + 1 + 2);
    g_assert_cmpfloat(counts[1].squares, ==, 4 + 1 + 4);
}

/* The largest sets are few and far apart in size, and their statistics grow with it. */
static void test_the_largest_sets_of_a_bin_are_calibrated(void)
{
    enum {
        N_SCANS = 40,
        N_FEW = 10,
        N_LARGEST = 10
    };
    g_autofree Scan *scan = g_new(Scan, 1);
    double share = 0;
    for (uint64_t seed = 0; seed < N_SCANS; seed++) {
        LcRandom random = lc_random_new(seed, "test", 0);
        for (size_t i = 0; i < (size_t)N_SETS * (1 + N_FEW); i++) {
            double size = 100 / sqrt((double)(1 + i % N_SETS));
            scan->sizes[i] = (LcSetSize){(uint32_t)(10 * size), (float)size};
            scan->statistics[i] = (float)pow(size / 10 + 2 * lc_random_uniform(&random), 2);
        }
        LcNullPool pool = {scan->statistics, scan->sizes, N_SETS, N_FEW};
        g_assert_true(find_p(lc_count_size_matched, pool, scan->p, NULL));
        for (size_t set = 0; set < N_LARGEST; set++)
            share += (scan->p[set] <= 0.05) / (double)(N_SCANS * N_LARGEST);
    }
    g_assert_cmpfloat(share, <, 0.09);
}

static void test_size_matched_p_is_calibrated_at_every_size(const void *n_later)
{
    enum {
        N_SCANS = 60,
        N_PARTS = 2
    };
    g_autofree Scan *scan = g_new(Scan, 1);
    double shares[N_PARTS] = {0};
    for (uint64_t seed = 0; seed < N_SCANS; seed++) {
        LcNullPool pool = draw_scan(seed, scan);
        pool.n_later = *(const size_t *)n_later;
        pool.n_permutations -= pool.n_later;
        g_assert_true(find_p(lc_count_size_matched, pool, scan->p, NULL));
        for (size_t set = 0; set < N_SETS; set++) {
            g_assert_true(scan->statistics[set] > 0 || scan->p[set] == 1);
            shares[set * N_PARTS / N_SETS] += (scan->p[set] <= 0.05) * (double)N_PARTS / N_SETS;
        }
    }
    for (size_t part = 0; part < N_PARTS; part++)
        g_assert_cmpfloat_with_epsilon(shares[part] / N_SCANS, 0.05, 0.012);
}

static void test_small_set_can_get_the_smallest_p(void)
{
    g_autofree Scan *scan = g_new(Scan, 1);
    LcNullPool pool = draw_scan(1, scan);
    scan->statistics[0] = 100;
    g_assert_true(find_p(lc_count_size_matched, pool, scan->p, NULL));
    g_assert_cmpfloat(scan->p[0], ==, 1.0 / (1 + N_SETS * N_PERMUTATIONS));
    g_assert_true(find_p(lc_count_pooled, pool, scan->p, NULL));
    g_assert_cmpfloat(scan->p[0], >, 0.005);
}

static void test_cancelling(void)
{
    g_autofree Scan *scan = g_new(Scan, 1);
    LcStop stop = true;
    LcNullPool pool = draw_scan(1, scan);
    pool.stop = &stop;
    g_autoptr(GError) pooled = NULL;
    g_autoptr(GError) matched = NULL;
    g_assert_false(find_p(lc_count_pooled, pool, scan->p, &pooled));
    g_assert_false(find_p(lc_count_size_matched, pool, scan->p, &matched));
    g_assert_cmpint(pooled->code, ==, LC_ERROR_CANCELLED);
    g_assert_cmpint(matched->code, ==, LC_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/null-pool/pooled", test_pooled_p_is_a_count);
    static const size_t N_LATER[] = {0, N_PERMUTATIONS / 2};
    g_test_add_data_func("/null-pool/calibrated", N_LATER,
                         test_size_matched_p_is_calibrated_at_every_size);
    g_test_add_data_func("/null-pool/calibrated-later", N_LATER + 1,
                         test_size_matched_p_is_calibrated_at_every_size);
    g_test_add_func("/null-pool/later", test_later_permutations_add_to_the_counts);
    g_test_add_func("/null-pool/largest", test_the_largest_sets_of_a_bin_are_calibrated);
    g_test_add_func("/null-pool/smallest-p", test_small_set_can_get_the_smallest_p);
    g_test_add_func("/null-pool/cancel", test_cancelling);
    return g_test_run();
}
