#include "locinet/saddlepoint.h"

#include <math.h>

/* Standardizes the values in place. */
static LcSaddlepoint of_values(double *values, size_t count)
{
    double sum = 0, sum_of_squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
        sum_of_squares += values[i] * values[i];
    }
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - sum / n) / sqrt(sum_of_squares / n - sum * sum / n / n);
    LcSaddlepoint saddlepoint = {0};
    g_assert_true(lc_saddlepoint_init(&saddlepoint, values, count, NULL));
    return saddlepoint;
}

/* Evenly spaced quantiles of the exponential distribution, less its mean of 1. */
static LcSaddlepoint of_exponential(size_t count)
{
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = -log(((double)i + 0.5) / (double)count);
    return of_values(values, count);
}

/* A sum of n exponentials exceeds x as often as a Poisson count of mean x is below n. */
static double gamma_tail(size_t n, double x)
{
    double tail = 0, log_term = -x;
    for (size_t k = 1; k <= n; k++) {
        tail += exp(log_term);
        log_term += log(x / (double)k);
    }
    return tail;
}

static void test_sums_of_exponentials(void)
{
    LcSaddlepoint saddlepoint = of_exponential(200000);
    for (size_t n = 4; n <= 4096; n *= 4) {
        for (int quarter = -6; quarter <= 20; quarter++) {
            /* Further out, it would matter that the quantiles have a largest value. */
            double total = fmin(quarter / 4.0 * sqrt((double)n), 0.75 * (double)n);
            g_assert_cmpfloat_with_epsilon(log10(lc_saddlepoint_tail(&saddlepoint, n, total)),
                                           log10(gamma_tail(n, (double)n + total)), 0.01);
        }
    }
}

static void test_tail_falls_from_one_to_its_floor(void)
{
    LcSaddlepoint saddlepoint = of_exponential(1000);
    for (size_t n = 2; n <= 512; n *= 4) {
        double last = 1;
        for (int step = -200; step <= 600; step++) {
            double p = lc_saddlepoint_tail(&saddlepoint, n, step / 100.0 * (double)n);
            g_assert_cmpfloat(p, <=, last);
            last = p;
        }
        g_assert_cmpfloat(lc_saddlepoint_tail(&saddlepoint, n, -2.0 * (double)n), ==, 1);
        g_assert_cmpfloat_with_epsilon(log10(lc_saddlepoint_tail(&saddlepoint, n, 9.0 * (double)n)),
                                       fmax(-3.0 * (double)n, -300), 1e-9);
    }
}

/* A tenth of the values are near 1, and the others near 0. */
static void test_two_tight_clusters(void)
{
    enum {
        COUNT = 1000,
        N_HIGH = 100,
    };
    double values[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        values[i] = (i < N_HIGH) + 1e-5 * (double)(i % N_HIGH);
    LcSaddlepoint saddlepoint = of_values(values, COUNT);
    for (size_t draws = 2; draws <= 32; draws *= 2) {
        double n = (double)draws;
        /* One high draw is enough to exceed any sum of low ones. */
        for (size_t i = N_HIGH; i < 2 * (size_t)N_HIGH; i++)
            g_assert_cmpfloat(lc_saddlepoint_tail(&saddlepoint, draws, n * values[i]), >,
                              0.9 * (1 - pow(0.9, n)));
        /* A sum of high draws alone is about as rare as drawing only those. */
        double p = lc_saddlepoint_tail(&saddlepoint, draws, n * values[N_HIGH * 3 / 5]);
        g_assert_cmpfloat_with_epsilon(log10(p), -n, 0.1 * n);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/saddlepoint/exponentials", test_sums_of_exponentials);
    g_test_add_func("/saddlepoint/falls", test_tail_falls_from_one_to_its_floor);
    g_test_add_func("/saddlepoint/clusters", test_two_tight_clusters);
    return g_test_run();
}
