#include "request/parameters.h"

#include <math.h>
#include <string.h>

static const LcParameter TABLE[] = {
    {"permutations", LC_PARAMETER_INTEGER, "300", 0, 100000},
    {"seed", LC_PARAMETER_INTEGER, "1", 0, INFINITY},
    {"min_maf", LC_PARAMETER_NUMBER, "0", 0, 0.5},
    {"lone_genes", LC_PARAMETER_FLAG, "false"},
    {"kernel", LC_PARAMETER_CHOICE, "linear",
     .choices = (const char *const[]){"linear", "poly", NULL}},
    {"tissue", LC_PARAMETER_TEXT},
    {"traits", LC_PARAMETER_LIST},
    {0},
};

/* With ' for ", so that the cases can be read. */
static json_t *load(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    json_t *value = json_loads(json, JSON_DECODE_ANY, NULL);
    g_assert_nonnull(value);
    return value;
}

static void assert_json(const json_t *value, const char *expected_text)
{
    g_autoptr(json_t) expected = load(expected_text);
    g_autofree char *got = json_dumps(value, JSON_ENCODE_ANY);
    g_autofree char *wanted = json_dumps(expected, JSON_ENCODE_ANY);
    g_assert_cmpstr(got, ==, wanted);
}

static void test_defaults_are_filled_in(void)
{
    g_autoptr(json_t) resolved = lc_parameters_resolve(TABLE, NULL, NULL);
    assert_json(resolved, "{'permutations': 300, 'seed': 1, 'min_maf': 0.0, 'lone_genes': false, "
                          "'kernel': 'linear', 'tissue': null, 'traits': null}");
    g_autoptr(json_t) again = lc_parameters_resolve(TABLE, resolved, NULL);
    g_assert_true(json_equal(resolved, again));
}

static void test_values_take_one_form(void)
{
    g_autoptr(json_t) given = load("{'traits': 'height', 'kernel': 'Poly', 'min_maf': 0, "
                                   "'permutations': 1e3, 'seed': null}");
    g_autoptr(json_t) resolved = lc_parameters_resolve(TABLE, given, NULL);
    assert_json(resolved, "{'permutations': 1000, 'seed': 1, 'min_maf': 0.0, 'lone_genes': false, "
                          "'kernel': 'poly', 'tissue': null, 'traits': ['height']}");
}

static void test_bad_json_values_are_named(void)
{
    static const char *const CASES[][2] = {
        {"[1]", "'parameters' must be an object"},
        {"{'permutatoins': 1}", "unknown parameter 'permutatoins'; did you mean 'permutations'?"},
        {"{'perm': 1}", "did you mean 'permutations'?"},
        {"{'MIN-MAF': 1}", "did you mean 'min_maf'?"},
        {"{'colour': 1}", "unknown parameter 'colour'; expected one of permutations, seed, "},
        {"{'permutations': -1}", "'permutations' must be a whole number from 0 to 100000, not -1"},
        {"{'permutations': 2.5}", "not 2.5"},
        {"{'permutations': '3'}", "not \"3\""},
        {"{'seed': 1e300}", "'seed' must be a whole number of at least 0"},
        {"{'min_maf': 0.51}", "'min_maf' must be a number from 0 to 0.5, not 0.51"},
        {"{'lone_genes': 1}", "true or false"},
        {"{'kernel': 'rbf'}", "one of linear, poly, not \"rbf\""},
        {"{'tissue': ''}", "'tissue' must be a text"},
        {"{'traits': ['a', 2]}", "'traits' must be a list of texts"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(json_t) given = load(CASES[i][0]);
        g_autoptr(GError) error = NULL;
        g_assert_null(lc_parameters_resolve(TABLE, given, &error));
        g_assert_error(error, LC_ERROR, LC_ERROR_USAGE);
        if (!strstr(error->message, CASES[i][1]))
            g_assert_cmpstr(error->message, ==, CASES[i][1]);
    }
}

static void test_command_line_spellings(void)
{
    static const struct {
        size_t parameter;
        const char *text, *value; /* no value: refused */
    } CASES[] = {
        {0, "1e3", "1000"},
        {0, "010", "10"},
        {0, "1,000"},
        {0, "3x"},
        {0, ""},
        {1, "9007199254740993", "9007199254740993"},
        {1, "99999999999999999999"},
        {2, ".25", "0.25"},
        {2, "0,25"},
        {2, "nan"},
        {3, "TRUE", "true"},
        {3, "maybe"},
        {5, "\xff"},
        {6, "a, b c,d", "['a', 'b c', 'd']"},
        {6, "a,,b"},
        {6, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) value =
            lc_parameter_parse(&TABLE[CASES[i].parameter], CASES[i].text, &error);
        if (CASES[i].value)
            assert_json(value, CASES[i].value);
        else
            g_assert_error(error, LC_ERROR, LC_ERROR_USAGE);
    }
}

static void test_a_choice_has_its_place(void)
{
    g_autoptr(json_t) given = load("{'kernel': 'POLY'}");
    g_autoptr(json_t) resolved = lc_parameters_resolve(TABLE, given, NULL);
    g_assert_cmpuint(lc_parameter_choice(TABLE, resolved, "kernel"), ==, 1);
    json_object_set_new(resolved, "kernel", json_null());
    g_assert_cmpuint(lc_parameter_choice(TABLE, resolved, "kernel"), ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/parameters/defaults", test_defaults_are_filled_in);
    g_test_add_func("/parameters/one-form", test_values_take_one_form);
    g_test_add_func("/parameters/bad-json", test_bad_json_values_are_named);
    g_test_add_func("/parameters/command-line", test_command_line_spellings);
    g_test_add_func("/parameters/choice", test_a_choice_has_its_place);
    return g_test_run();
}
