#include "plot/text.h"

static const LcFont FONT = {10};

static char *random_bytes(GRand *random)
{
    static const char *const PIECES[] = {"a", "W",  " ",  "-",    "é",        "遺",          "<",
                                         "&", "\"", "\n", "\xff", "\xe9\x81", "\xef\xbf\xbe"};
    GString *text = g_string_new(NULL);
    for (int n = g_rand_int_range(random, 0, 60); n > 0; n--)
        g_string_append(text, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
    return g_string_free(text, false);
}

static void test_any_bytes_wrap_within_the_width(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < 2000; i++) {
        g_autofree char *text = random_bytes(random);
        double width = g_rand_double_range(random, 25, 200);
        g_auto(GStrv) lines = lc_text_wrap(text, FONT, width, 1 + i % 3);
        g_assert_cmpuint(g_strv_length(lines) - 1, <=, i % 3);
        for (char **line = lines; *line; line++) {
            g_assert_true(g_utf8_validate(*line, -1, NULL));
            g_assert_cmpfloat(lc_text_width(*line, FONT), <=, width + 1e-9);
        }
    }
}

static void test_lines_break_between_words(void)
{
    g_auto(GStrv) lines = lc_text_wrap("Signaling by TGF-beta_family members", FONT, 90, 2);
    g_assert_cmpstrv(lines, ((const char *[]){"Signaling by TGF-", "beta_family mem…", NULL}));
}

static void test_xml_holds_only_text(void)
{
    g_autoptr(GString) out = g_string_new(NULL);
    lc_xml_append(out, "<a b=\"&\">\x01\xff\xef\xbf\xbf\té");
    g_assert_cmpstr(out->str, ==, "&lt;a b=&quot;&amp;&quot;&gt;\ufffd\ufffd\ufffd\ufffdé");
}

static void assert_numeral(LcNumeral numeral, const char *expected)
{
    g_assert_cmpstr(numeral.text, ==, expected);
}

static void test_numerals(void)
{
    assert_numeral(lc_whole_text(1234567), "1,234,567");
    assert_numeral(lc_whole_text(999), "999");
    assert_numeral(lc_rounded_text(0.04567), "0.046");
    assert_numeral(lc_rounded_text(456.7), "457");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/wrap-any-bytes", test_any_bytes_wrap_within_the_width);
    g_test_add_func("/text/wrap-words", test_lines_break_between_words);
    g_test_add_func("/text/xml", test_xml_holds_only_text);
    g_test_add_func("/text/numerals", test_numerals);
    return g_test_run();
}
