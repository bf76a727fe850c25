#include "formats/fields.h"

#include <math.h>

static void test_split(void)
{
    static const struct {
        const char *line;
        char separator;
        const char *expected;
    } CASES[] = {
        {"a\t\t b \t", '\t', "a||b|"},
        {"  a \t b  ", ' ', "a|b"},
        {"\"a b\" c", ' ', "a b|c"},
        {"\"a,\"\"b\"\"\" , \"\",c", ',', "a,\"b\"||c"},
        {"5\" pot\t\"x\" y\t\"open", '\t', "5\" pot|\"x\" y|\"open"},
        {"a\tb;c", ';', "a b|c"},
        {"a line of many bytes\tand padding ", '\t', "a line of many bytes|and padding"},
        {"0123456789abcdefgh \"a b\"", ' ', "0123456789abcdefgh|a b"},
    };
    g_auto(LcFields) fields = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *line = g_strdup(CASES[i].line);
        lc_fields_split(&fields, line, strlen(line), CASES[i].separator);
        g_autoptr(GString) joined = g_string_new(fields.at[0]);
        for (size_t j = 1; j < fields.count; j++)
            g_string_append_printf(joined, "|%s", fields.at[j]);
        g_assert_cmpstr(joined->str, ==, CASES[i].expected);
    }
}

/* Lines of every length around those of the vectors, with separators in every place. */
static void test_split_bare_lines(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(LcFields) fields = {0};
    for (size_t round = 0; round < 4000; round++) {
        size_t length = 1 + round / 2 % 140;
        char separator = round % 2 ? ' ' : '\t';
        const char letters[] = {'a', 'b', '1', '\t', separator};
        g_autofree char *line = g_malloc0(length + 1);
        for (size_t i = 0; i < length; i++)
            line[i] = letters[g_rand_int(random) % sizeof letters];
        g_auto(GStrv) pieces = g_strsplit_set(line, " \t", -1);
        lc_fields_split(&fields, line, length, separator);
        size_t count = 0;
        for (char **piece = pieces; *piece; piece++)
            if (**piece || separator == '\t')
                g_assert_cmpstr(fields.at[count++], ==, *piece);
        g_assert_cmpuint(fields.count, ==, count);
    }
}

static void test_numbers(void)
{
    static const struct {
        const char *text;
        char mark;
        double value;
    } NUMBERS[] = {
        {"007", '.', 7},
        {"-1.5", '.', -1.5},
        {"\u22121,5", '.', -1.5},
        {"6.63E-05", '.', 6.63e-5},
        {"2E-475", '.', 0},
        {".5", '.', 0.5},
        {"1.234", '.', 1.234},
        {"1,234", ',', 1.234},
        {"0,123", '.', 0.123},
        {"1,234.5", ',', 1234.5},
        {"1.234,5", '.', 1234.5},
        {"1 234,5", ',', 1234.5},
        {"1,234,567", '.', 1234567},
        {"1234,567", '.', 1234.567},
        {"1,234E+03", ',', 1234},
    };
    double value = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(NUMBERS); i++) {
        g_assert_cmpint(lc_parse_number(NUMBERS[i].text, NUMBERS[i].mark, &value), ==, LC_NUMBER);
        g_assert_cmpfloat(value, ==, NUMBERS[i].value);
    }
    g_assert_cmpint(lc_parse_number("1,234", '.', &value), ==, LC_AMBIGUOUS_NUMBER);
    g_assert_cmpint(lc_parse_number("-1.234", ',', &value), ==, LC_AMBIGUOUS_NUMBER);
    const char *const others[] = {"",        "-",     ".",     "inf",    "nan",    "1e999",
                                  "0x10",    "1,2,3", "1 2",   "--1",    "1-",     "2024-01-02",
                                  "1.234.5", "5%",    "1.5e-", "1.5e-x", "1.5e-1x"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_cmpint(lc_parse_number(others[i], '.', &value), ==, LC_NOT_A_NUMBER);
}

static void test_decimals_equal_strtod(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100000; i++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        double drawn = g_rand_double_range(random, -1, 1);
        if (i % 5 < 3)
            g_snprintf(text, sizeof text, "%.*f", i % 18, drawn * (1 << i % 23));
        else
            g_snprintf(text, sizeof text, "%.*e", i % 18, ldexp(drawn, 10 - i % 101));
        double value = 0;
        g_assert_cmpint(lc_parse_number(text, '.', &value), ==, LC_NUMBER);
        g_assert_cmpfloat(value, ==, g_ascii_strtod(text, NULL));
    }
}

static void test_integers(void)
{
    const char *const spellings[] = {"100000",  "100000.0", "100,000",
                                     "100 000", "1e+05",    "1.00000E+05"};
    int64_t value = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_assert_true(lc_parse_integer(spellings[i], '.', &value));
        g_assert_cmpint(value, ==, 100000);
    }
    const char *const others[] = {"100.000", "1.5", "1.23457E+07", "99999999999999999999", "NA"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(lc_parse_integer(others[i], '.', &value));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fields/split", test_split);
    g_test_add_func("/fields/split-bare-lines", test_split_bare_lines);
    g_test_add_func("/fields/numbers", test_numbers);
    g_test_add_func("/fields/decimals-equal-strtod", test_decimals_equal_strtod);
    g_test_add_func("/fields/integers", test_integers);
    return g_test_run();
}
