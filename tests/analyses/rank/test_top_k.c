#include "analyses/rank/top_k.h"
#include "locinet/random.h"

#include <glib.h>

enum {
    N_VALUES = 100
};

static void test_keeps_the_largest_in_order(void)
{
    for (size_t capacity = 1; capacity < 2 * N_VALUES; capacity += 1 + capacity / 2) {
        LcRandom random = lc_random_new(1, "top k", capacity);
        double values[N_VALUES];
        LcTopEntry entries[2 * N_VALUES];
        LcTopK top = {entries, capacity};
        for (uint32_t i = N_VALUES; i-- > 0;) {
            values[i] = (double)lc_random_below(&random, 10);
            lc_top_k_offer(&top, (LcTopEntry){values[i], i});
        }
        lc_top_k_sort(&top);
        size_t count = 0;
        for (int value = 9; value > 0; value--)
            for (uint32_t i = 0; i < N_VALUES && count < capacity; i++)
                if (values[i] == value)
                    g_assert_cmpuint(entries[count++].item, ==, i);
        g_assert_cmpuint(top.count, ==, count);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/top-k/keeps-the-largest-in-order", test_keeps_the_largest_in_order);
    return g_test_run();
}
