#include "analyses/scan/stopping.h"

enum {
    N_SETS = 500,
    USUAL = 300,
    MOST = 100000
};

/* As without any signal, but for `n_top` sets that `count` null values reach, in clumps. */
static LcExceedances *make_counts(size_t n_permutations, size_t n_top, uint64_t count, double clump)
{
    LcExceedances *counts = g_new(LcExceedances, N_SETS);
    for (size_t set = 0; set < N_SETS; set++) {
        double mean = (double)set + 1;
        counts[set] = set < n_top ? (LcExceedances){count, (double)count * clump}
                                  : (LcExceedances){(set + 1) * n_permutations,
                                                    (double)n_permutations * mean * (mean + clump)};
    }
    return counts;
}

/* For the first of the traits. */
static bool goes_on(LcStopping *stopping, size_t n_permutations, size_t n_top, uint64_t count,
                    double clump)
{
    g_autofree LcExceedances *counts = make_counts(n_permutations, n_top, count, clump);
    LcCandidate candidate = {0, counts};
    LcWaveEnd wave = {N_SETS, n_permutations, USUAL, MOST};
    g_assert_true(lc_stopping_decide(stopping, &candidate, 1, wave, NULL));
    return candidate.goes_on;
}

static LcStopping *among_others(size_t n_traits, double their_simes_p)
{
    LcStopping *stopping = lc_stopping_new(n_traits, 0.05, 0.05);
    for (size_t trait = 1; trait < n_traits; trait++)
        lc_stopping_close(stopping, trait, their_simes_p);
    return stopping;
}

static void test_one_trait(void)
{
    g_autoptr(LcStopping) alone = among_others(1, 0);
    g_assert_false(goes_on(alone, 10, 0, 0, 1));
    g_assert_true(goes_on(alone, 10, 1, 1, 1));    /* beaten once: it may yet be a hit */
    g_assert_true(goes_on(alone, 80, 1, 0, 1));    /* q is 0.0125, but may be 0.057 */
    g_assert_false(goes_on(alone, 160, 1, 0, 1));  /* now at most 0.029 */
    g_assert_true(goes_on(alone, 160, 1, 8, 1));   /* at the threshold */
    g_assert_false(goes_on(alone, 300, 1, 15, 1)); /* still there, but with enough */
}

static void test_a_clump_counts_as_one_event(void)
{
    g_autoptr(LcStopping) alone = among_others(1, 0);
    g_assert_false(goes_on(alone, 10, 1, 8, 1));
    g_assert_true(goes_on(alone, 10, 1, 8, 8));
    g_assert_false(goes_on(alone, 20, 10, 0, 1));
    g_assert_true(goes_on(alone, 20, 10, 0, 10));
}

static void test_a_lone_hit_goes_as_far_as_the_other_traits_make_it(void)
{
    g_autoptr(LcStopping) without_hits = among_others(1000, 1);
    g_assert_cmpfloat(lc_permutations_for_lone_hit(1000, N_SETS, 0.05, 0.05), ==, 20000);
    g_assert_true(goes_on(without_hits, 19800, 1, 0, 1));
    g_assert_false(goes_on(without_hits, 20100, 1, 0, 1));
    g_assert_false(goes_on(without_hits, 300, 1, 3, 1));
    g_autoptr(LcStopping) with_hits = among_others(1000, 0.001);
    g_assert_false(goes_on(with_hits, 160, 1, 0, 1));
}

static void test_traits_to_come_may_have_hits(void)
{
    g_autoptr(LcStopping) known = among_others(20, 1);
    g_autoptr(LcStopping) unknown = lc_stopping_new(20, 0.05, 0.05);
    g_assert_false(goes_on(known, 80, 1, 8, 1));
    g_assert_true(goes_on(unknown, 80, 1, 8, 1));
    for (size_t trait = 1; trait < 15; trait++)
        lc_stopping_close(unknown, trait, 1);
    g_assert_false(goes_on(unknown, 80, 1, 8, 1));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stopping/one-trait", test_one_trait);
    g_test_add_func("/stopping/clumps", test_a_clump_counts_as_one_event);
    g_test_add_func("/stopping/lone-hit", test_a_lone_hit_goes_as_far_as_the_other_traits_make_it);
    g_test_add_func("/stopping/to-come", test_traits_to_come_may_have_hits);
    return g_test_run();
}
