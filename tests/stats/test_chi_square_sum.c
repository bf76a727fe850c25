/* The tail of a sum of chi-squares, against the cases that have a closed form. */
#include "locinet/chi_square_sum.h"
#include "locinet/random.h"

#include <glib.h>
#include <math.h>

static const double TOLERANCE = 1e-3; /* on ln p */

/* With 2k degrees of freedom, the tail is P(Poisson(x / 2) < k). */
static double log_even_tail(int k, double x)
{
    double log_sum = 0, log_term = 0;
    for (int i = 1; i < k; i++) {
        log_term += log(x / 2 / i);
        log_sum = fmax(log_sum, log_term) + log1p(exp(-fabs(log_sum - log_term)));
    }
    return log_sum - x / 2;
}

static void test_one_weight(void)
{
    LcChiSquare term = {3, 1};
    for (int power = -120; power <= 31; power++) {
        double x = pow(10, power / 10.0);
        double found = lc_log_chi_square_sum_tail((LcChiSquareSum){&term, 1}, term.weight * x);
        g_assert_cmpfloat_with_epsilon(found, log(erfc(sqrt(x / 2))), TOLERANCE);
    }
    g_assert_cmpfloat(lc_log_chi_square_sum_tail((LcChiSquareSum){&term, 1}, 0), ==, 0);
}

/* The degrees of freedom are split at random between terms of one and a last term. */
static void test_equal_weights(void)
{
    enum {
        MAX_K = 1000
    };
    g_autofree LcChiSquare *terms = g_new(LcChiSquare, (size_t)2 * MAX_K);
    LcRandom random = lc_random_new(1, "test", 0);
    for (int trial = 0; trial < 2000; trial++) {
        int k = (int)pow(MAX_K, lc_random_uniform(&random));
        size_t count = lc_random_below(&random, (uint64_t)2 * (uint64_t)k);
        double weight = exp(10 * lc_random_uniform(&random) - 5);
        for (size_t i = 0; i < count; i++)
            terms[i] = (LcChiSquare){weight, 1};
        terms[count] = (LcChiSquare){weight, 2.0 * k - (double)count};
        double spread = trial % 2 ? 8 : 4 / sqrt(k);
        double x = 2 * k * exp(spread * (2 * lc_random_uniform(&random) - 1));
        LcChiSquareSum sum = {terms, count + 1};
        g_assert_cmpfloat_with_epsilon(lc_log_chi_square_sum_tail(sum, weight * x),
                                       log_even_tail(k, x), TOLERANCE);
    }
}

/* Weights in pairs make a sum of exponentials with distinct rates. */
static void test_paired_weights(void)
{
    enum {
        PAIRS = 5
    };
    LcRandom random = lc_random_new(2, "test", 0);
    for (int trial = 0; trial < 2000; trial++) {
        LcChiSquare terms[2 * PAIRS];
        double weight = 1;
        for (size_t i = 0; i < PAIRS; i++) {
            terms[2 * i] = terms[2 * i + 1] = (LcChiSquare){weight, 1};
            weight /= 1.2 * pow(30, lc_random_uniform(&random));
        }
        double x = exp(14 * lc_random_uniform(&random) - 3), total = 0;
        for (size_t i = 0; i < PAIRS; i++) {
            double term = exp(x / 2 - x / (2 * terms[2 * i].weight));
            for (size_t j = 0; j < PAIRS; j++)
                term *=
                    i == j ? 1 : terms[2 * i].weight / (terms[2 * i].weight - terms[2 * j].weight);
            total += term;
        }
        LcChiSquareSum sum = {terms, G_N_ELEMENTS(terms)};
        g_assert_cmpfloat_with_epsilon(lc_log_chi_square_sum_tail(sum, x), log(total) - x / 2,
                                       TOLERANCE);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chi_square_sum/one_weight", test_one_weight);
    g_test_add_func("/chi_square_sum/equal_weights", test_equal_weights);
    g_test_add_func("/chi_square_sum/paired_weights", test_paired_weights);
    return g_test_run();
}
