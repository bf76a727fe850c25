#include "locinet/normal.h"

#include <glib.h>
#include <math.h>

/* Long doubles reach down to 1e-4900. */
static double log_p_of(double z)
{
    return (double)logl(erfcl(z / sqrtl(2)));
}

static void test_quantiles_invert_the_tail(void)
{
    for (int step = 0; step < 1200; step++) {
        double z = 0.001 * pow(1.01, step), log_p = log_p_of(z);
        if (!isfinite(log_p))
            break;
        g_assert_cmpfloat_with_epsilon(lc_chi_square_of_log_p(log_p) / (z * z), 1, 1e-10);
        if (log_p > -700)
            g_assert_cmpfloat_with_epsilon(lc_chi_square_of_p(exp(log_p)) / (z * z), 1, 1e-10);
    }
    g_assert_cmpfloat(lc_chi_square_of_p(1), ==, 0);
    g_assert_cmpfloat(lc_chi_square_of_log_p(0), ==, 0);
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void test_lambda_is_that_of_the_median(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    float values[40];
    for (size_t count = 1; count <= G_N_ELEMENTS(values); count++) {
        g_autofree LcInflation *inflation = g_new0(LcInflation, 1);
        g_assert_true(isnan(lc_inflation_lambda(inflation)));
        for (size_t i = 0; i < count; i++) {
            values[i] = (float)exp(g_rand_double_range(random, -8, 8));
            lc_inflation_add(inflation, values[i]);
        }
        lc_inflation_add(inflation, 0);
        lc_inflation_add(inflation, INFINITY);
        qsort(values, count, sizeof *values, compare_floats);
        double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
        g_assert_cmpfloat_with_epsilon(lc_inflation_lambda(inflation) * 0.454936423 / median, 1,
                                       5e-4);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/normal/quantiles", test_quantiles_invert_the_tail);
    g_test_add_func("/normal/lambda", test_lambda_is_that_of_the_median);
    return g_test_run();
}
