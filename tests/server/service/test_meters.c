#include "server/service/meters.h"

#include <glib.h>

/* Whatever the times, no stretch holds more than a minute's worth beyond the rate, and whoever
 * waits as long as they are told gets through. */
static void test_rate_is_kept_and_waiting_helps(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int per_minute = 1; per_minute < 2000; per_minute *= 7) {
        LcMeters *meters = lc_meters_new(per_minute);
        int64_t now = 0;
        int n_refused = 0;
        for (int n_allowed = 1; n_allowed <= 5 * per_minute; n_allowed++) {
            now += g_rand_int_range(random, 0, (int)(G_TIME_SPAN_MINUTE / per_minute / 2));
            unsigned seconds = lc_meters_count_request(meters, 1, now);
            if (seconds > 0) {
                g_assert_cmpint(n_allowed, >, per_minute);
                now += seconds * G_TIME_SPAN_SECOND + 1;
                g_assert_cmpuint(lc_meters_count_request(meters, 1, now), ==, 0);
                n_refused++;
            }
            g_assert_cmpint((n_allowed - per_minute) * G_TIME_SPAN_MINUTE, <=, now * per_minute);
        }
        g_assert_cmpint(n_refused, >, 0);
        g_assert_cmpuint(lc_meters_count_request(meters, 2, now), ==, 0);
        lc_meters_free(meters);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/meters/rate", test_rate_is_kept_and_waiting_helps);
    return g_test_run();
}
