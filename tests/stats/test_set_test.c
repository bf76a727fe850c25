/* `-m thorough` runs a hundred times as many cases, and `--verbose` prints the worst errors. */
#include "problem.h"

#include "locinet/numerics.h"

#include <math.h>

#ifdef LC_EMULATE_AVX512
extern const LcVectorCode lc_emulated_vnni_code;
#endif

/* Every code that can run here, natively or not. */
static GPtrArray *all_codes(void)
{
    GPtrArray *codes = g_ptr_array_new();
    for (const LcVectorCode *const *code = lc_vector_codes(); *code; code++)
        g_ptr_array_add(codes, (void *)*code);
#ifdef LC_EMULATE_AVX512
    if (lc_vector_codes()[0] != &lc_avx512_vnni_code)
        g_ptr_array_add(codes, (void *)&lc_emulated_vnni_code);
#endif
    return codes;
}

typedef struct {
    size_t n_cases;
    ProblemSizes sizes;
    LcKernelKind kernel;
    LcGramPrecision precision;
    bool has_oracle; /* else the exact route stands in, since the oracle is cubic in the samples */
} Family;

typedef struct {
    double worst_error;
    unsigned n_fits, n_fast, n_in_bytes, n_zero, n_at_bound;
} Tally;

static LcSet whole_set(const Problem *problem)
{
    return lc_set_of(problem->model, problem->variants, problem->calls->n_variants);
}

static void solve_exactly(const Problem *problem, LcFit *fits)
{
    LcSet set = whole_set(problem);
    g_auto(LcArena) arena = {0};
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++)
        fits[r].lrt = NAN;
    g_assert_true(lc_exact_route(&set, &arena, fits, NULL));
}

static void check_against_oracle(const Problem *problem, const LcFit *exact)
{
    LcFit expected[PROBLEM_RESPONSES];
    double expected_breadth = problem_solve(problem, expected);
    g_autoptr(LcSetTester) tester = lc_set_tester_new(problem->model);
    LcFit fits[PROBLEM_RESPONSES];
    double breadth = 0;
    g_assert_true(lc_set_test(tester, problem->variants, problem->calls->n_variants, NULL, fits,
                              &breadth, NULL));
    g_assert_cmpfloat_with_epsilon(breadth, expected_breadth, 0.02);
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
        g_assert_cmpfloat_with_epsilon(exact[r].lrt, expected[r].lrt, 1e-4 * (1 + expected[r].lrt));
        g_assert_cmpfloat_with_epsilon(fits[r].lrt, expected[r].lrt, 1e-3 * (1 + expected[r].lrt));
        if (expected[r].lrt > 1)
            g_assert_cmpfloat_with_epsilon(exact[r].h2, expected[r].h2, 1e-3);
    }
}

static void check_fast_route(const Problem *problem, LcGramPrecision precision, const LcFit *exact,
                             Tally *tally)
{
    LcSet set = whole_set(problem);
    g_auto(LcArena) arena = {0};
    LcFit fits[PROBLEM_RESPONSES];
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++)
        fits[r].lrt = NAN;
    g_assert_true(lc_fast_route(&set, &precision, &arena, fits, &(double){0}, NULL));
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
        tally->n_fits++;
        tally->n_zero += exact[r].lrt == 0;
        tally->n_at_bound += exact[r].h2 > 0.999989;
        if (isnan(fits[r].lrt))
            continue;
        tally->n_fast++;
        tally->n_in_bytes += precision == LC_GRAM_BYTES;
        double error = fabs(fits[r].lrt - exact[r].lrt) / (1 + exact[r].lrt);
        g_assert_cmpfloat(error, <=, 1e-3);
        tally->worst_error = fmax(tally->worst_error, error);
    }
}

static void test_family(const void *data)
{
    const Family *family = data;
    g_autoptr(GPtrArray) codes = all_codes();
    Tally tally = {0};
    for (uint64_t seed = 0; seed < family->n_cases * (g_test_thorough() ? 100 : 1); seed++) {
        g_auto(Problem) problem = problem_new(seed, family->sizes, family->kernel);
        LcFit exact[PROBLEM_RESPONSES];
        solve_exactly(&problem, exact);
        if (family->has_oracle)
            check_against_oracle(&problem, exact);
        for (unsigned c = 0; c < codes->len; c++) {
            problem.model->code = codes->pdata[c];
            check_fast_route(&problem, family->precision, exact, &tally);
        }
    }
    g_test_message("%u fits, %u fast, %u in bytes, %u zero, %u at the bound; worst error %.2g",
                   tally.n_fits, tally.n_fast, tally.n_in_bytes, tally.n_zero, tally.n_at_bound,
                   tally.worst_error);
    g_assert_cmpuint(tally.n_fast, >, tally.n_fits / 3);
    g_assert_cmpuint(tally.n_zero, >, 0);
    if (family->precision == LC_GRAM_BYTES && codes->len > 1)
        g_assert_cmpuint(tally.n_in_bytes, >, tally.n_fits / 10);
    g_assert_true(!family->has_oracle || tally.n_at_bound > 0);
}

/* The polynomial kernel's constant feature is rounded far more coarsely than the others, and the
 * projection takes nearly all of it. By the mean noise, this problem's wrong fit looked right. */
static void test_allows_for_uneven_features(void)
{
    g_auto(Problem) problem = problem_new(3688, (ProblemSizes){8, 120, 1, 60}, LC_KERNEL_POLY);
    LcFit exact[PROBLEM_RESPONSES];
    solve_exactly(&problem, exact);
    check_against_oracle(&problem, exact);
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
        g_autoptr(LcSetTester) tester = lc_set_tester_new(problem.model);
        LcFit together[PROBLEM_RESPONSES];
        test_all(&problem, tester, together);

        g_autoptr(LcModel) model =
            lc_model_new(problem.calls, design, problem.model->kernel, 1, NULL);
        g_autoptr(LcSetTester) lone_tester = lc_set_tester_new(model);
        for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
            lc_model_set_response(model, 0,
                                  problem.model->directions + (design->rank + r) * design->stride);
            LcFit alone;
            test_all(&problem, lone_tester, &alone);
            g_assert_cmpfloat(alone.lrt, ==, together[r].lrt);
        }
    }
}

static void test_stops_when_asked(void)
{
    g_auto(Problem) problem = problem_new(1, (ProblemSizes){8, 100, 1, 20}, LC_KERNEL_LINEAR);
    g_autoptr(LcSetTester) tester = lc_set_tester_new(problem.model);
    g_autoptr(GError) error = NULL;
    LcStop stop = true;
    LcFit fits[PROBLEM_RESPONSES];
    g_assert_false(lc_set_test(tester, problem.variants, 1, &stop, fits, &(double){0}, &error));
    g_assert_error(error, LC_ERROR, LC_ERROR_CANCELLED);
}

static void test_self_test_passes_on_each_code(void)
{
    for (const LcVectorCode *const *code = lc_vector_codes(); *code; code++) {
        g_autoptr(GError) error = NULL;
        g_setenv("LOCINET_ISA", (*code)->name, true);
        g_assert_true(lc_numerics_start(&error));
        g_assert_cmpstr(lc_numerics_isa(), ==, (*code)->name);
    }
    g_autoptr(GError) error = NULL;
    g_setenv("LOCINET_ISA", "abacus", true);
    g_assert_false(lc_numerics_start(&error));
    g_assert_error(error, LC_ERROR, LC_ERROR_USAGE);
    g_unsetenv("LOCINET_ISA");
}

int main(int argc, char **argv)
{
    static const Family small = {200, {8, 120, 1, 200}, LC_KERNEL_LINEAR, LC_GRAM_SHORTS, true};
    static const Family poly = {80, {8, 120, 1, 60}, LC_KERNEL_POLY, LC_GRAM_SHORTS, true};
    static const Family square = {20, {16, 500, 1, 700}, LC_KERNEL_LINEAR, LC_GRAM_SHORTS, false};
    static const Family tall = {30, {400, 12000, 1, 150}, LC_KERNEL_LINEAR, LC_GRAM_SHORTS, false};
    static const Family tall_poly = {40, {100, 1000, 1, 20}, LC_KERNEL_POLY, LC_GRAM_SHORTS, false};
    static const Family bytes = {60, {768, 6000, 24, 130}, LC_KERNEL_LINEAR, LC_GRAM_BYTES, false};
    g_test_init(&argc, &argv, NULL);
    g_assert_true(lc_numerics_start(NULL));
    g_test_add_data_func("/set-test/small", &small, test_family);
    g_test_add_data_func("/set-test/poly", &poly, test_family);
    g_test_add_data_func("/set-test/square", &square, test_family);
    g_test_add_data_func("/set-test/tall", &tall, test_family);
    g_test_add_data_func("/set-test/tall-poly", &tall_poly, test_family);
    g_test_add_data_func("/set-test/bytes", &bytes, test_family);
    g_test_add_func("/set-test/uneven-features", test_allows_for_uneven_features);
    g_test_add_func("/set-test/fit-ignores-other-responses", test_fit_ignores_other_responses);
    g_test_add_func("/set-test/stops-when-asked", test_stops_when_asked);
    g_test_add_func("/set-test/self-test", test_self_test_passes_on_each_code);
    return g_test_run();
}
