#include "locinet/sorting.h"

#include <math.h>

static void test_order_is_ascending_and_stable(void)
{
    static const double SPECIAL[] = {0.0, -0.0, INFINITY, -INFINITY, 5e-324, 1, 1 + 0x1p-52, -1};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t count = 0; count < 3000; count = 3 * count + 1) {
        g_autofree double *values = g_new(double, count);
        for (uint32_t i = 0; i < count; i++)
            values[i] = g_rand_boolean(random) ? SPECIAL[g_rand_int(random) % G_N_ELEMENTS(SPECIAL)]
                                               : sinh(g_rand_double_range(random, -700, 700));
        g_autofree uint32_t *order = lc_ascending_order(values, count, NULL);
        for (uint32_t rank = 1; rank < count; rank++) {
            uint32_t a = order[rank - 1], b = order[rank];
            g_assert_cmpuint(MAX(a, b), <, count);
            g_assert_true(values[a] < values[b] || (values[a] == values[b] && a < b));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sorting/order", test_order_is_ascending_and_stable);
    return g_test_run();
}
