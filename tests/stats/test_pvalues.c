#include "locinet/pvalues.h"
#include "locinet/random.h"

#include <float.h>
#include <math.h>

static void test_benjamini_hochberg(void)
{
    double p[] = {0.04, 0.001, 1, 0.03, 0.04};
    double expected[] = {0.05, 0.005, 1, 0.05, 0.05};
    double q[5];
    lc_benjamini_hochberg(p, 5, q);
    for (size_t i = 0; i < 5; i++)
        g_assert_cmpfloat_with_epsilon(q[i], expected[i], 1e-15);
}

static double choose(unsigned n, unsigned k)
{
    double ways = k <= n;
    for (unsigned i = 0; i < k && k <= n; i++)
        ways = ways * (n - i) / (i + 1);
    return ways;
}

static void test_hypergeometric_tail(void)
{
    enum {
        POPULATION = 17
    };
    for (unsigned successes = 0; successes <= POPULATION; successes++) {
        for (unsigned draws = 0; draws <= POPULATION; draws++) {
            double tail = 0;
            for (unsigned k = draws + 1; k-- > 0;) {
                tail += choose(successes, k) * choose(POPULATION - successes, draws - k) /
                        choose(POPULATION, draws);
                double got = exp(lc_log_hypergeometric_tail(POPULATION, successes, draws, k));
                g_assert_cmpfloat(fabs(got - tail), <=, 1e-12 * tail);
            }
        }
    }
    /* One way in (2000 choose 1000), far below the smallest double. */
    g_assert_cmpfloat_with_epsilon(lc_log_hypergeometric_tail(2000, 1000, 1000, 1000),
                                   -1382.2679935374800, 1e-8);
}

/* With one and with two degrees of freedom the tail has a closed form. */
static void test_student(void)
{
    for (int power = -20; power <= 60; power++) {
        double t = pow(1.3, power);
        double root = sqrt(2 + t * t);
        g_assert_cmpfloat_with_epsilon(lc_student_p(-t, 1) / (2 * atan(1 / t) / G_PI), 1, 1e-12);
        g_assert_cmpfloat_with_epsilon(lc_student_p(t, 2) * root * (root + t) / 2, 1, 1e-12);
    }
    for (int t = 0; t <= 5; t++)
        g_assert_cmpfloat_with_epsilon(lc_student_p(t, 1e7) / erfc(t / G_SQRT2), 1, 1e-4);
    g_assert_cmpfloat(lc_student_p(100, 1e5), ==, DBL_MIN);
}

static void test_shuffle_is_uniform(void)
{
    enum {
        ROUNDS = 24000
    };
    unsigned counts[4][4] = {0};
    for (uint64_t round = 0; round < ROUNDS; round++) {
        LcRandom random = lc_random_new(1, "test", round);
        uint32_t items[] = {0, 1, 2, 3};
        lc_random_shuffle(&random, items, 4, 4);
        for (size_t place = 0; place < 4; place++)
            counts[place][items[place]]++;
    }
    for (size_t cell = 0; cell < 16; cell++) {
        unsigned count = counts[cell / 4][cell % 4];
        g_assert_cmpfloat_with_epsilon(count, ROUNDS / 4.0, 270);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pvalues/benjamini-hochberg", test_benjamini_hochberg);
    g_test_add_func("/pvalues/hypergeometric", test_hypergeometric_tail);
    g_test_add_func("/pvalues/student", test_student);
    g_test_add_func("/pvalues/shuffle", test_shuffle_is_uniform);
    return g_test_run();
}
