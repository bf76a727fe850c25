#include "result/digits.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

static void assert_as_printf(double number)
{
    LcDigits expected, found = lc_number_digits(number);
    g_ascii_formatd(expected.text, sizeof expected.text, "%.10g", number);
    g_assert_cmpstr(found.text, ==, expected.text);
}

static void assert_neighbors_as_printf(double number)
{
    assert_as_printf(number);
    assert_as_printf(-nextafter(number, 0));
    assert_as_printf(nextafter(number, INFINITY));
}

static void test_edges(void)
{
    static const char *const SIGNIFICANDS[] = {
        "1", "9.999999999", "9.9999999995", "9.9999999994", "1.0000000005", "2.5"};
    for (int exponent = -320; exponent <= 307; exponent++) {
        for (size_t i = 0; i < G_N_ELEMENTS(SIGNIFICANDS); i++) {
            g_autofree char *text = g_strdup_printf("%se%d", SIGNIFICANDS[i], exponent);
            assert_neighbors_as_printf(g_ascii_strtod(text, NULL));
        }
    }
    assert_neighbors_as_printf(DBL_MAX);
    LcDigits zero = lc_number_digits(-0.0);
    g_assert_cmpstr(zero.text, ==, "0");
}

static void test_random_numbers(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 30000; i++) {
        double scale = pow(10, i % 2 ? g_rand_int_range(random, -300, 290) : i / 2 % 30 - 20);
        double whole = floor(pow(10, g_rand_double_range(random, 0, 10)));
        assert_as_printf(g_rand_double_range(random, -1, 1) * scale);
        assert_as_printf(whole * scale);
        assert_as_printf((whole + 0.5) * scale);
    }
}

static void test_integers(void)
{
    static const int64_t INTEGERS[] = {0, 7, -1, 10, -1000, 1234567890123, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < G_N_ELEMENTS(INTEGERS); i++) {
        g_autofree char *expected = g_strdup_printf("%" PRId64, INTEGERS[i]);
        LcDigits found = lc_integer_digits(INTEGERS[i]);
        g_assert_cmpstr(found.text, ==, expected);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/digits/edges", test_edges);
    g_test_add_func("/digits/random-numbers", test_random_numbers);
    g_test_add_func("/digits/integers", test_integers);
    return g_test_run();
}
