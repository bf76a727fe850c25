#include "result/table_format.h"

#include <math.h>

static const LcColumn COLUMNS[] = {
    {"gene", LC_CELL_TEXT},
    {"start", LC_CELL_INTEGER},
    {"p", LC_CELL_NUMBER},
    {"significant", LC_CELL_FLAG},
};

static void assert_row(const LcCell *row, const char *tsv, const char *json)
{
    g_autoptr(GString) text = g_string_new(NULL);
    lc_append_row(text, LC_TSV, COLUMNS, G_N_ELEMENTS(COLUMNS), row);
    g_assert_cmpstr(text->str, ==, tsv);
    g_autoptr(json_t) object = lc_row_to_json(COLUMNS, G_N_ELEMENTS(COLUMNS), row);
    lc_json_append(g_string_truncate(text, 0), object);
    g_assert_cmpstr(g_strdelimit(text->str, "\"", '\''), ==, json);
}

static void test_header(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    lc_append_header(text, LC_TSV, COLUMNS, G_N_ELEMENTS(COLUMNS));
    g_assert_cmpstr(text->str, ==, "gene\tstart\tp\tsignificant\n");
}

static void test_values(void)
{
    assert_row((LcCell[]){{"PMR1"}, {.integer = 5000000000}, {.number = 0.05}, {.integer = 1}},
               "PMR1\t5000000000\t0.05\ttrue\n",
               "{'gene': 'PMR1', 'start': 5000000000, 'p': 0.05, 'significant': true}");
    assert_row((LcCell[]){{"a"}, {.integer = -1}, {.number = 2e-300 / 3}, {.integer = 0}},
               "a\t-1\t6.666666667e-301\tfalse\n",
               "{'gene': 'a', 'start': -1, 'p': 6.666666667e-301, 'significant': false}");
    assert_row((LcCell[]){{"a"}, {.integer = 0}, {.number = -0.0}, {.integer = 0}},
               "a\t0\t0\tfalse\n", "{'gene': 'a', 'start': 0, 'p': 0.0, 'significant': false}");
}

static void test_missing_values(void)
{
    LcCell none = {.integer = LC_MISSING_INTEGER};
    const char *nulls = "{'gene': null, 'start': null, 'p': null, 'significant': null}";
    assert_row((LcCell[]){{NULL}, none, {.number = NAN}, none}, "NA\tNA\tNA\tNA\n", nulls);
    assert_row((LcCell[]){{NULL}, none, {.number = INFINITY}, none}, "NA\tNA\tinf\tNA\n", nulls);
}

static void test_text_stays_text(void)
{
    static const char *const CASES[][2] = {
        {"a\tb\r\nc", "a b  c\n"},    {"=1+1", "'=1+1\n"},
        {"\t=1+1", "' =1+1\n"},       {"@SUM(A1)", "'@SUM(A1)\n"},
        {"+SUM(A1)", "'+SUM(A1)\n"},  {"-2+3", "'-2+3\n"},
        {"\"open", "'\"open\n"},      {"-", "-\n"},
        {"-Leu", "-Leu\n"},           {"HLA-DRB1", "HLA-DRB1\n"},
        {"tS(AGA)=B", "tS(AGA)=B\n"}, {"größe", "größe\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        LcCell cell = {CASES[i][0]};
        lc_append_row(text, LC_TSV, COLUMNS, 1, &cell);
        g_assert_cmpstr(text->str, ==, CASES[i][1]);
        g_autoptr(json_t) object = lc_row_to_json(COLUMNS, 1, &cell);
        g_assert_cmpstr(json_string_value(json_object_get(object, "gene")), ==, CASES[i][0]);
    }
}

static void test_csv(void)
{
    static const char *const CASES[][2] = {
        {"HLA-DRB1", "HLA-DRB1"},  {"a,\"b\"\n", "\"a,\"\"b\"\" \""},
        {"-Leu", "'-Leu"},         {"\t=1", "' =1"},
        {"\"=1", "\"'\"\"=1\""},   {"＝1", "'＝1"},
        {"a;@b;c", "\"a;'@b;c\""}, {NULL, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        LcCell row[] = {{CASES[i][0]}, {.integer = -1}, {.number = -2.5e-7}};
        lc_append_header(text, LC_CSV, COLUMNS, G_N_ELEMENTS(row));
        lc_append_row(text, LC_CSV, COLUMNS, G_N_ELEMENTS(row), row);
        g_autofree char *expected =
            g_strconcat("\ufeffgene,start,p\r\n", CASES[i][1], ",-1,-2.5e-07\r\n", NULL);
        g_assert_cmpstr(text->str, ==, expected);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/table-format/header", test_header);
    g_test_add_func("/table-format/values", test_values);
    g_test_add_func("/table-format/missing", test_missing_values);
    g_test_add_func("/table-format/text", test_text_stays_text);
    g_test_add_func("/table-format/csv", test_csv);
    return g_test_run();
}
