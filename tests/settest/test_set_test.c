/* `-m thorough` runs a hundred times as many cases, and `--verbose` prints the worst errors. */
#include "problem.h"

#include "locinet/numerics.h"
#include "locinet/random.h"
#include "settest/likelihood.h"
#include "settest/paths.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t n_cases;
    ProblemSizes sizes;
    LcKernelKind kernel;
    LcGramPrecision precision;
    bool has_oracle; /* else the exact path stands in, since the oracle is cubic in the samples */
} Family;

typedef struct {
    double worst_error;
    unsigned n_fits, n_fast, n_coarse, n_zero, n_at_bound;
} Tally;

static void solve_exactly(const Problem *problem, LcFit *fits)
{
    LcSet set = problem_set(problem);
    g_auto(LcArena) arena = {0};
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++)
        fits[r].lrt = NAN;
    g_assert_true(lc_exact_path(&set, &arena, fits, NULL));
}

static void check_against_oracle(const Problem *problem, const LcFit *exact)
{
    LcFit expected[PROBLEM_RESPONSES];
    double expected_effective_size = problem_solve(problem, expected);
    g_autoptr(LcSetTester) tester = lc_set_tester_new(problem->context);
    LcFit fits[PROBLEM_RESPONSES];
    double effective_size = 0;
    g_assert_true(lc_set_test(tester, problem->variants, problem->calls->n_variants, NULL, fits,
                              &effective_size, NULL));
    g_assert_cmpfloat_with_epsilon(effective_size, expected_effective_size, 0.02);
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
        g_assert_cmpfloat_with_epsilon(exact[r].lrt, expected[r].lrt, 1e-4 * (1 + expected[r].lrt));
        g_assert_cmpfloat_with_epsilon(fits[r].lrt, expected[r].lrt, 1e-3 * (1 + expected[r].lrt));
        if (expected[r].lrt > 1)
            g_assert_cmpfloat_with_epsilon(exact[r].h2, expected[r].h2, 1e-3);
    }
}

static void check_fast_path(const Problem *problem, LcGramPrecision precision, const LcFit *exact,
                            Tally *tally)
{
    LcSet set = problem_set(problem);
    g_auto(LcArena) arena = {0};
    LcFit fits[PROBLEM_RESPONSES];
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++)
        fits[r].lrt = NAN;
    g_assert_true(lc_fast_path(&set, &precision, &arena, fits, &(double){0}, NULL));
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
        tally->n_fits++;
        tally->n_zero += exact[r].lrt == 0;
        tally->n_at_bound += exact[r].h2 > 0.999989;
        if (isnan(fits[r].lrt))
            continue;
        tally->n_fast++;
        tally->n_coarse += precision == LC_GRAM_COARSE;
        double error = fabs(fits[r].lrt - exact[r].lrt) / (1 + exact[r].lrt);
        g_assert_cmpfloat(error, <=, 1e-3);
        tally->worst_error = fmax(tally->worst_error, error);
    }
}

static void test_family(const void *data)
{
    const Family *family = data;
    g_autoptr(GPtrArray) simds = problem_simds();
    Tally tally = {0};
    for (uint64_t seed = 0; seed < family->n_cases * (g_test_thorough() ? 100 : 1); seed++) {
        g_auto(Problem) problem = problem_new(seed, family->sizes, family->kernel);
        LcFit exact[PROBLEM_RESPONSES];
        solve_exactly(&problem, exact);
        if (family->has_oracle)
            check_against_oracle(&problem, exact);
        for (unsigned c = 0; c < simds->len; c++) {
            problem.context->simd = simds->pdata[c];
            check_fast_path(&problem, family->precision, exact, &tally);
        }
    }
    g_test_message("%u fits, %u fast, %u coarse, %u zero, %u at the bound; worst error %.2g",
                   tally.n_fits, tally.n_fast, tally.n_coarse, tally.n_zero, tally.n_at_bound,
                   tally.worst_error);
    g_assert_cmpuint(tally.n_fast, >, tally.n_fits / 3);
    g_assert_cmpuint(tally.n_zero, >, 0);
    if (family->precision == LC_GRAM_COARSE && simds->len > 1)
        g_assert_cmpuint(tally.n_coarse, >, tally.n_fits / 10);
    g_assert_true(!family->has_oracle || tally.n_at_bound > 0);
}

/* The polynomial kernel's constant feature is rounded far more coarsely than the others, and the
 * projection takes nearly all of it. An error bound from the plain mean of the features' variances
 * would accept a wrong fit of this problem. */
static void test_allows_for_uneven_features(void)
{
    g_auto(Problem) problem = problem_new(3688, (ProblemSizes){8, 120, 1, 60}, LC_KERNEL_POLY);
    LcFit exact[PROBLEM_RESPONSES];
    solve_exactly(&problem, exact);
    check_against_oracle(&problem, exact);
}

static void check_shares(const LcLikelihood *likelihood, int point)
{
    double g = likelihood->g[point], sum = 0, trace = 0, center = 0, spread = 0;
    for (size_t i = 0; i < likelihood->size; i++) {
        double eigenvalue = likelihood->band[i * LC_BAND_ENTRIES];
        sum += g * eigenvalue / (1 + g * eigenvalue);
        center += g * eigenvalue / (1 + g * eigenvalue) * eigenvalue;
        trace += eigenvalue;
    }
    center /= trace;
    for (size_t i = 0; i < likelihood->size; i++) {
        double eigenvalue = likelihood->band[i * LC_BAND_ENTRIES];
        spread += eigenvalue * pow(g * eigenvalue / (1 + g * eigenvalue) - center, 2);
    }
    LcShares shares = likelihood->shares[point];
    g_assert_cmpfloat_with_epsilon(shares.sum, sum, 1e-5 * sum);
    g_assert_cmpfloat_with_epsilon(shares.center, center, 1e-5);
    g_assert_cmpfloat(shares.spread, >=, spread);
    g_assert_cmpfloat(shares.spread, <=, spread + 2e-4 * sum / g);
}

/* The eigenvalues range from all equal to eleven orders of magnitude apart. */
static void test_shares_follow_from_the_log_determinant(void)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        LcRandom random = lc_random_new(seed, "eigenvalues", 0);
        LcTestShape shape = {.n_samples = 1000, .n_variants = 1 + lc_random_below(&random, 200)};
        g_auto(LcArena) arena = {0};
        g_assert_true(lc_arena_reset(&arena, 1 << 21, NULL));
        LcLikelihood likelihood;
        lc_likelihood_lay_out(&likelihood, shape, &arena);
        memset(likelihood.band, 0, likelihood.size * LC_BAND_ENTRIES * sizeof(double));
        for (size_t i = 0; i < likelihood.size; i++)
            likelihood.band[i * LC_BAND_ENTRIES] =
                100 * exp(-0.5 * (double)seed * lc_random_uniform(&random));
        lc_likelihood_start(&likelihood, lc_chosen_simd());
        g_assert_cmpint(likelihood.n_usable, ==, likelihood.n_points);
        for (int p = LC_GRID_MARGIN; p < likelihood.n_points - LC_GRID_MARGIN; p++)
            check_shares(&likelihood, p);
    }
}

static void check_every_path(Problem *problem, Tally *tally)
{
    g_autoptr(GPtrArray) simds = problem_simds();
    LcFit exact[PROBLEM_RESPONSES];
    solve_exactly(problem, exact);
    for (unsigned c = 0; c < simds->len; c++) {
        problem->context->simd = simds->pdata[c];
        check_fast_path(problem, LC_GRAM_COARSE, exact, tally);
        check_fast_path(problem, LC_GRAM_FINE, exact, tally);
    }
}

static void test_lopsided(void)
{
    static const ProblemSizes SIZES[] = {{768, 4000, 24, 80}, {40, 200, 1, 300}, {40, 400, 1, 20}};
    static const ProblemSizes LARGE[] = {
        {768, 1200, 160, 300}, {250, 300, 160, 1500}, {200, 300, 17, 60}};
    Tally tally = {0};
    for (uint64_t seed = 0; seed < (g_test_thorough() ? 6000 : 60); seed++) {
        g_auto(Problem) problem =
            problem_new_lopsided(seed, (seed % 10 ? SIZES : LARGE)[seed % 3],
                                 seed % 3 == 2 ? LC_KERNEL_POLY : LC_KERNEL_LINEAR);
        check_every_path(&problem, &tally);
    }
    g_test_message("worst error %.2g", tally.worst_error);
    g_assert_cmpuint(tally.n_fast, >, tally.n_fits / 3);
}

static void test_sizes_around_blocks(void)
{
    static const size_t SIZES[][2] = {
        {767, 24},  {768, 23},  {768, 24},  {769, 25},  {1023, 31}, {1024, 32},
        {1025, 33}, {2047, 95}, {2048, 96}, {2049, 97}, {4096, 27}, {4097, 26},
        {32, 31},   {32, 32},   {33, 1024}, {31, 1025},
    };
    Tally tally = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(SIZES); i++) {
        ProblemSizes sizes = {SIZES[i][0], SIZES[i][0], SIZES[i][1], SIZES[i][1]};
        g_auto(Problem) problem = problem_new_lopsided(i, sizes, LC_KERNEL_LINEAR);
        check_every_path(&problem, &tally);
    }
    g_assert_cmpuint(tally.n_fast, >, tally.n_fits / 3);
}

typedef struct {
    LcFit fast[PROBLEM_RESPONSES], exact[PROBLEM_RESPONSES];
    double effective_size;
} Outcome;

static Outcome solve_in_memory_of(int byte, const Problem *problem)
{
    LcSet set = problem_set(problem);
    g_auto(LcArena) arena = {0};
    Outcome outcome = {0};
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++)
        outcome.fast[r].lrt = outcome.exact[r].lrt = NAN;
    g_assert_true(lc_arena_reset(&arena, lc_tester_bytes(set.shape), NULL));
    memset(arena.memory, byte, arena.size);
    g_assert_true(lc_fast_path(&set, &(LcGramPrecision){LC_GRAM_COARSE}, &arena, outcome.fast,
                               &outcome.effective_size, NULL));
    memset(arena.memory, byte, arena.size);
    g_assert_true(lc_exact_path(&set, &arena, outcome.exact, NULL));
    return outcome;
}

static void test_fit_ignores_stale_memory(void)
{
    static const ProblemSizes SIZES[] = {
        {768, 2500, 24, 50}, {150, 300, 50, 2000}, {8, 200, 1, 20}};
    g_autoptr(GPtrArray) simds = problem_simds();
    for (uint64_t seed = 0; seed < 30; seed++) {
        g_auto(Problem) problem =
            problem_new(seed, SIZES[seed % 3], seed % 3 == 2 ? LC_KERNEL_POLY : LC_KERNEL_LINEAR);
        for (unsigned c = 0; c < simds->len; c++) {
            problem.context->simd = simds->pdata[c];
            Outcome clean = solve_in_memory_of(0, &problem);
            Outcome stale = solve_in_memory_of(0xff, &problem); /* NAN in either precision */
            g_assert_cmpfloat(stale.effective_size, ==, clean.effective_size);
            for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
                g_assert_cmpfloat(stale.exact[r].lrt, ==, clean.exact[r].lrt);
                g_assert_true(isnan(clean.fast[r].lrt) ? isnan(stale.fast[r].lrt)
                                                       : stale.fast[r].lrt == clean.fast[r].lrt);
            }
        }
    }
}

static void test_memory_covers_smaller_sets(void)
{
    for (LcKernelKind kernel = LC_KERNEL_LINEAR; kernel <= LC_KERNEL_POLY; kernel++) {
        LcTestShape shape = {kernel, .n_samples = 800, .n_fixed_effects = 1, .n_responses = 5000};
        size_t most = 0;
        for (shape.n_variants = 1; shape.n_variants < 1100; shape.n_variants++) {
            most = MAX(most, MAX(lc_fast_path_bytes(shape), lc_exact_path_bytes(shape)));
            g_assert_cmpuint(lc_tester_bytes(shape), ==, most);
        }
    }
}

static void test_all(const Problem *problem, LcSetTester *tester, LcFit *fits)
{
    g_assert_true(lc_set_test(tester, problem->variants, problem->calls->n_variants, NULL, fits,
                              &(double){0}, NULL));
}

static void test_fit_ignores_other_responses(void)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        g_auto(Problem) problem =
            problem_new(seed, (ProblemSizes){10, 2000, 1, 100}, LC_KERNEL_LINEAR);
        const LcDesign *design = problem.design;
        g_autoptr(LcSetTester) tester = lc_set_tester_new(problem.context);
        LcFit together[PROBLEM_RESPONSES];
        test_all(&problem, tester, together);

        g_autoptr(LcTestContext) context =
            lc_test_context_new(problem.calls, design, problem.context->kernel, 1, NULL);
        g_autoptr(LcSetTester) lone_tester = lc_set_tester_new(context);
        for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
            lc_test_context_set_response(
                context, 0, problem.context->sample_vectors + (design->rank + r) * design->stride);
            LcFit alone;
            test_all(&problem, lone_tester, &alone);
            g_assert_cmpfloat(alone.lrt, ==, together[r].lrt);
        }
    }
}

static void test_stops_when_asked(void)
{
    g_auto(Problem) problem = problem_new(1, (ProblemSizes){8, 100, 1, 20}, LC_KERNEL_LINEAR);
    g_autoptr(LcSetTester) tester = lc_set_tester_new(problem.context);
    g_autoptr(GError) error = NULL;
    LcStop stop = true;
    LcFit fits[PROBLEM_RESPONSES];
    g_assert_false(lc_set_test(tester, problem.variants, 1, &stop, fits, &(double){0}, &error));
    g_assert_error(error, LC_ERROR, LC_ERROR_CANCELLED);
}

static void test_self_test_passes_on_each_isa(void)
{
    for (const LcSimd *const *simd = lc_supported_simds(); *simd; simd++) {
        g_autoptr(GError) error = NULL;
        g_setenv("LOCINET_ISA", (*simd)->name, true);
        g_assert_true(lc_numerics_start(&error));
        g_assert_cmpstr(lc_numerics_isa(), ==, (*simd)->name);
    }
    g_autoptr(GError) error = NULL;
    g_setenv("LOCINET_ISA", "abacus", true);
    g_assert_false(lc_numerics_start(&error));
    g_assert_error(error, LC_ERROR, LC_ERROR_USAGE);
    g_unsetenv("LOCINET_ISA");
}

int main(int argc, char **argv)
{
    static const Family small = {200, {8, 120, 1, 200}, LC_KERNEL_LINEAR, LC_GRAM_FINE, true};
    static const Family poly = {80, {8, 120, 1, 60}, LC_KERNEL_POLY, LC_GRAM_FINE, true};
    static const Family square = {20, {16, 500, 1, 700}, LC_KERNEL_LINEAR, LC_GRAM_FINE, false};
    static const Family tall = {30, {400, 12000, 1, 150}, LC_KERNEL_LINEAR, LC_GRAM_FINE, false};
    static const Family tall_poly = {40, {100, 1000, 1, 20}, LC_KERNEL_POLY, LC_GRAM_FINE, false};
    static const Family bytes = {60, {768, 6000, 24, 130}, LC_KERNEL_LINEAR, LC_GRAM_COARSE, false};
    static const Family large = {12, {200, 500, 160, 600}, LC_KERNEL_LINEAR, LC_GRAM_COARSE, false};
    static const Family large_poly = {
        12, {200, 400, 17, 60}, LC_KERNEL_POLY, LC_GRAM_COARSE, false};
    static const Family wide = {8, {300, 400, 768, 2200}, LC_KERNEL_LINEAR, LC_GRAM_COARSE, false};
    g_test_init(&argc, &argv, NULL);
    g_assert_true(lc_numerics_start(NULL));
    g_test_add_data_func("/set-test/small", &small, test_family);
    g_test_add_data_func("/set-test/poly", &poly, test_family);
    g_test_add_data_func("/set-test/square", &square, test_family);
    g_test_add_data_func("/set-test/tall", &tall, test_family);
    g_test_add_data_func("/set-test/tall-poly", &tall_poly, test_family);
    g_test_add_data_func("/set-test/bytes", &bytes, test_family);
    g_test_add_data_func("/set-test/large", &large, test_family);
    g_test_add_data_func("/set-test/large-poly", &large_poly, test_family);
    g_test_add_data_func("/set-test/wide", &wide, test_family);
    g_test_add_func("/set-test/uneven-features", test_allows_for_uneven_features);
    g_test_add_func("/set-test/shares", test_shares_follow_from_the_log_determinant);
    g_test_add_func("/set-test/lopsided", test_lopsided);
    g_test_add_func("/set-test/sizes-around-blocks", test_sizes_around_blocks);
    g_test_add_func("/set-test/fit-ignores-stale-memory", test_fit_ignores_stale_memory);
    g_test_add_func("/set-test/memory-covers-smaller-sets", test_memory_covers_smaller_sets);
    g_test_add_func("/set-test/fit-ignores-other-responses", test_fit_ignores_other_responses);
    g_test_add_func("/set-test/stops-when-asked", test_stops_when_asked);
    g_test_add_func("/set-test/self-test", test_self_test_passes_on_each_isa);
    return g_test_run();
}
