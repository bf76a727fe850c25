#include "analyses/rank/leaders.h"
#include "locinet/random.h"

#include <glib.h>

enum {
    N_VALUES = 100
};

static void test_keeps_the_largest_in_order(void)
{
    for (size_t capacity = 1; capacity < 2 * N_VALUES; capacity += 1 + capacity / 2) {
        LcRandom random = lc_random_new(1, "leaders", capacity);
        double values[N_VALUES];
        LcLeader room[2 * N_VALUES];
        LcLeaders leaders = {room, capacity};
        for (uint32_t i = N_VALUES; i-- > 0;) {
            values[i] = (double)lc_random_below(&random, 10);
            lc_leaders_offer(&leaders, (LcLeader){values[i], i});
        }
        lc_leaders_sort(&leaders);
        size_t count = 0;
        for (int value = 9; value > 0; value--)
            for (uint32_t i = 0; i < N_VALUES && count < capacity; i++)
                if (values[i] == value)
                    g_assert_cmpuint(room[count++].item, ==, i);
        g_assert_cmpuint(leaders.count, ==, count);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/leaders/keeps-the-largest-in-order", test_keeps_the_largest_in_order);
    return g_test_run();
}
