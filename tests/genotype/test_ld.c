#include "locinet/calls.h"
#include "locinet/ld.h"
#include "locinet/random.h"

#include <math.h>
#include <string.h>

enum {
    N_VARIANTS = 600,
    MAX_SAMPLES = 200
};

static void set_call(uint8_t *row, size_t sample, uint64_t call)
{
    size_t shift = 2 * (sample % 4);
    row[sample / 4] = (uint8_t)((row[sample / 4] & ~(3U << shift)) | call << shift);
}

/* Each row is an earlier one, often from beyond the window, with some calls drawn again. */
static LcCalls *make_calls(LcRandom *random, size_t n_samples, bool has_missing)
{
    LcCalls *calls = lc_calls_new(n_samples, N_VARIANTS, NULL);
    memset(calls->packed, 0x55, N_VARIANTS * calls->stride);
    for (uint32_t v = 0; v < N_VARIANTS; v++) {
        uint8_t *row = lc_calls_row(calls, v);
        memmove(row, lc_calls_row(calls, (uint32_t)lc_random_below(random, v + 1)), calls->stride);
        double redrawn = lc_random_uniform(random);
        for (size_t i = 0; i < n_samples; i++) {
            if (lc_call_at(row, i) == LC_CALL_MISSING || lc_random_uniform(random) < redrawn)
                set_call(row, i, (4 - lc_random_below(random, has_missing && v % 2 ? 4 : 3)) % 4);
        }
        set_call(row, 0, LC_CALL_TWO);
        set_call(row, 1, LC_CALL_ONE);
        calls->scores[v] = lc_call_scores(lc_count_calls(row, n_samples));
    }
    return calls;
}

static double plain_r2(const LcCalls *calls, uint32_t a, uint32_t b)
{
    double xy = 0;
    double xx = 0;
    double yy = 0;
    for (size_t i = 0; i < calls->n_samples; i++) {
        double x = calls->scores[a].of[lc_call_at(lc_calls_row(calls, a), i)];
        double y = calls->scores[b].of[lc_call_at(lc_calls_row(calls, b), i)];
        xy += x * y;
        xx += x * x;
        yy += y * y;
    }
    return xy * xy / (xx * yy);
}

static size_t check_thinning(const LcCalls *calls, LcPruner *pruner, double max_r2)
{
    uint32_t admitted[N_VARIANTS];
    size_t n_admitted = 0;
    for (uint32_t v = 0; v < N_VARIANTS; v++) {
        double largest = 0;
        for (size_t back = 1; back <= MIN(n_admitted, LC_PRUNE_WINDOW); back++)
            largest = fmax(largest, plain_r2(calls, v, admitted[n_admitted - back]));
        bool is_admitted = lc_pruner_admit(pruner, lc_calls_row(calls, v));
        g_assert_cmpint(is_admitted, ==, largest <= max_r2 + 1e-12);
        if (is_admitted)
            admitted[n_admitted++] = v;
    }
    return n_admitted;
}

static void test_thinning_matches_plain_correlations(void)
{
    size_t n_past_window = 0;
    for (uint64_t seed = 0; seed < 16; seed++) {
        LcRandom random = lc_random_new(seed, "test", 0);
        size_t n_samples = 3 + lc_random_below(&random, MAX_SAMPLES);
        double max_r2 = lc_random_uniform(&random);
        g_autoptr(LcCalls) calls = make_calls(&random, n_samples, seed % 2);
        g_autoptr(LcPruner) pruner = lc_pruner_new(n_samples, max_r2, NULL);
        size_t n_admitted = check_thinning(calls, pruner, max_r2);
        n_past_window += n_admitted > LC_PRUNE_WINDOW && n_admitted < N_VARIANTS;
    }
    g_assert_cmpuint(n_past_window, >, 0);
}

static void test_a_copy_is_refused_until_a_reset(void)
{
    LcRandom random = lc_random_new(1, "test", 0);
    g_autoptr(LcCalls) calls = make_calls(&random, 77, true);
    g_autoptr(LcPruner) pruner = lc_pruner_new(77, 0.99, NULL);
    g_autoptr(LcPruner) lenient = lc_pruner_new(77, 1, NULL);
    for (uint32_t v = 0; v < N_VARIANTS; v++) {
        const uint8_t *row = lc_calls_row(calls, v);
        lc_pruner_reset(pruner);
        g_assert_true(lc_pruner_admit(pruner, row));
        g_assert_false(lc_pruner_admit(pruner, row));
        g_assert_true(lc_pruner_admit(lenient, row));
        g_assert_true(lc_pruner_admit(lenient, row));
    }
}

static void test_clumps_match_plain_correlations(void)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        LcRandom random = lc_random_new(seed, "test", 0);
        g_autoptr(LcCalls) calls = make_calls(&random, 50 + 31 * seed, seed % 2);
        g_autofree uint32_t *leaders = lc_ld_clump(calls, 0.2, NULL, NULL);
        uint32_t n_clumps = 0;
        for (uint32_t v = 0; v < N_VARIANTS; v++) {
            g_assert_cmpuint(leaders[leaders[v]], ==, leaders[v]);
            g_assert_cmpfloat(plain_r2(calls, v, leaders[v]), >, 0.2);
            for (uint32_t earlier = 0; earlier < leaders[v]; earlier++)
                g_assert_true(leaders[earlier] != earlier ||
                              plain_r2(calls, v, earlier) <= 0.2 + 1e-12);
            n_clumps += leaders[v] == v;
        }
        g_assert_true(n_clumps > 1 && n_clumps < N_VARIANTS);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ld/plain-correlations", test_thinning_matches_plain_correlations);
    g_test_add_func("/ld/copies", test_a_copy_is_refused_until_a_reset);
    g_test_add_func("/ld/clumps", test_clumps_match_plain_correlations);
    return g_test_run();
}
