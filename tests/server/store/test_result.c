#include "fixture.h"
#include "result/memory_source.h"
#include "server/store/result_source.h"
#include "server/store/selection.h"

#include <float.h>
#include <math.h>

static const LcColumn COLUMNS[] = {
    {"gene", LC_CELL_TEXT, .is_key = true},
    {"end", LC_CELL_INTEGER, .is_key = true}, /* a word of SQL's */
    {"p", LC_CELL_NUMBER},
    {"significant", LC_CELL_FLAG},
};

static const LcCell ROWS[][G_N_ELEMENTS(COLUMNS)] = {
    {{.text = "007"}, {.integer = INT64_MAX}, {.number = 0.1 + 0.2}, {.integer = 0}},
    {{.text = NULL},
     {.integer = LC_MISSING_INTEGER},
     {.number = NAN},
     {.integer = LC_MISSING_INTEGER}},
    {{.text = "a_b"}, {.integer = 5}, {.number = -0.0}, {.integer = 1}},
    {{.text = "A%B"}, {.integer = 5}, {.number = DBL_TRUE_MIN}, {.integer = 1}},
    {{.text = ""}, {.integer = -1}, {.number = INFINITY}, {.integer = 0}},
};

static LcResult *store_rows(const LcStore *store)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)lc_table_free);
    g_ptr_array_add(tables, lc_table_new("results", COLUMNS, G_N_ELEMENTS(COLUMNS)));
    g_ptr_array_add(tables, lc_table_new("empty", COLUMNS, 1));
    for (size_t r = 0; r < G_N_ELEMENTS(ROWS); r++)
        g_assert_true(lc_table_add(tables->pdata[0], ROWS[r], NULL));
    g_assert_true(lc_result_write(store, "job", tables, NULL, NULL));
    return lc_result_open(store, "job", NULL);
}

/* `expected` has a digit for each row, which must come back bit for bit. */
static void assert_selects(const LcResult *result, const char *filter_text, const char *expected)
{
    g_autoptr(json_t) filter = json_loads(filter_text, 0, NULL);
    g_autoptr(LcSelection) selection = lc_selection_new(result, &result->tables[0], filter, NULL);
    const LcCell *row = NULL;
    for (; *expected; expected++) {
        const LcCell *original = ROWS[*expected - '0'];
        g_assert_true(lc_selection_next(selection, &row, NULL));
        g_assert_nonnull(row);
        g_assert_cmpstr(row[0].text, ==, original[0].text);
        for (size_t c = 1; c < G_N_ELEMENTS(COLUMNS); c++)
            g_assert_cmpint(row[c].integer, ==, original[c].integer);
    }
    g_assert_true(lc_selection_next(selection, &row, NULL));
    g_assert_null(row);
}

static void test_selections(void)
{
    g_autoptr(LcStore) store = open_test_store(&(LcUser){0});
    g_autoptr(LcResult) result = store_rows(store);
    lc_store_remove(store, LC_AREA_RESULTS, "job");
    assert_selects(result, "{}", "01234");
    assert_selects(result, "{\"offset\": 3}", "34");
    assert_selects(result, "{\"sort\": [\"p\"]}", "23041");
    assert_selects(result, "{\"sort\": [\"-end\"], \"limit\": 4, \"offset\": 1}", "2341");
    assert_selects(result, "{\"max_p\": 0.3}", "023");
    assert_selects(result, "{\"max_p\": 0.2999999999}", "23");
    assert_selects(result, "{\"max_p\": 0.0}", "2");
    assert_selects(result, "{\"significant\": false}", "04");
    assert_selects(result, "{\"search\": \"A_\"}", "2");
    assert_selects(result, "{\"search\": \"%\"}", "3");
    assert_selects(result, "{\"search\": \"A b\"}", "2");
}

static void test_chromosomes_sort_as_in_the_genome(void)
{
    static const LcColumn CHROM[] = {{"chrom", LC_CELL_TEXT}};
    static const char *const GENOMES[][6] = {{"chr1", "chr2", "chr10", "chrX", "chrM", "contig7"},
                                             {"IV", "V", "IX", "X", "XI", "Mito"}};
    enum {
        N_ROWS = G_N_ELEMENTS(*GENOMES)
    };
    g_autoptr(json_t) filter = json_pack("{s:[s]}", "sort", "chrom");
    for (size_t g = 0; g < G_N_ELEMENTS(GENOMES); g++) {
        g_autoptr(LcStore) store = open_test_store(&(LcUser){0});
        g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)lc_table_free);
        g_ptr_array_add(tables, lc_table_new("results", CHROM, 1));
        for (size_t r = N_ROWS; r-- > 0;)
            g_assert_true(lc_table_add(tables->pdata[0], &(LcCell){.text = GENOMES[g][r]}, NULL));
        g_assert_true(lc_result_write(store, "job", tables, NULL, NULL));
        g_autoptr(LcResult) result = lc_result_open(store, "job", NULL);
        g_autoptr(LcSelection) selection = lc_selection_new(result, result->tables, filter, NULL);
        for (size_t r = 0; r < N_ROWS; r++) {
            const LcCell *row = NULL;
            g_assert_true(lc_selection_next(selection, &row, NULL));
            g_assert_cmpstr(row->text, ==, GENOMES[g][r]);
        }
    }
}

static LcResult *store_random_rows(const LcStore *store, GRand *random)
{
    static const char *const TEXTS[] = {NULL, "", "a", "B", "ab", "é", "10", "9"};
    static const int64_t INTEGERS[] = {LC_MISSING_INTEGER, INT64_MIN + 1, -1, 0, 1, INT64_MAX};
    static const double NUMBERS[] = {NAN, -INFINITY, -2, -DBL_MIN, -0.0, 0, 0.5, 2, INFINITY};
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)lc_table_free);
    g_ptr_array_add(tables, lc_table_new("results", COLUMNS, G_N_ELEMENTS(COLUMNS)));
    for (int r = 0; r < 300; r++) {
        LcCell row[] = {
            {.text = TEXTS[g_rand_int(random) % G_N_ELEMENTS(TEXTS)]},
            {.integer = INTEGERS[g_rand_int(random) % G_N_ELEMENTS(INTEGERS)]},
            {.number = NUMBERS[g_rand_int(random) % G_N_ELEMENTS(NUMBERS)]},
            {.integer = r + 1}, /* tells the rows apart */
        };
        g_assert_true(lc_table_add(tables->pdata[0], row, NULL));
    }
    g_assert_true(lc_result_write(store, "job", tables, NULL, NULL));
    return lc_result_open(store, "job", NULL);
}

static void assert_sorts_as_sqlite(const LcResult *result, GRand *random)
{
    int offset = g_rand_int_range(random, 0, 320), limit = g_rand_int_range(random, 0, 100);
    g_autoptr(json_t) filter =
        json_pack("{s:i, s:i, s:[]}", "offset", offset, "limit", limit, "sort");
    g_autoptr(GString) query = g_string_new("SELECT rowid FROM results ORDER BY");
    for (int n_keys = g_rand_int_range(random, 0, 4); n_keys > 0; n_keys--) {
        const char *column = COLUMNS[g_rand_int_range(random, 0, 3)].name;
        bool is_descending = g_rand_boolean(random);
        json_array_append_new(json_object_get(filter, "sort"),
                              json_sprintf("%s%s", is_descending ? "-" : "", column));
        lc_sql_append(query, " \"%w\" %s NULLS LAST,", column, is_descending ? "DESC" : "ASC");
    }
    lc_sql_append(query, " rowid LIMIT %d OFFSET %d", limit, offset);
    g_autoptr(json_t) expected = lc_sql_rows(result->sql, query->str, NULL, NULL);
    g_autoptr(LcSelection) selection = lc_selection_new(result, &result->tables[0], filter, NULL);
    for (size_t i = 0; i <= json_array_size(expected); i++) {
        const LcCell *row = NULL;
        g_assert_true(lc_selection_next(selection, &row, NULL));
        g_assert_cmpint(row ? row[3].integer : 0, ==,
                        lc_integer_at(json_array_get(expected, i), "rowid"));
    }
}

static void test_sorting_agrees_with_sqlite(void)
{
    g_autoptr(LcStore) store = open_test_store(&(LcUser){0});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(LcResult) result = store_random_rows(store, random);
    for (int i = 0; i < 500; i++)
        assert_sorts_as_sqlite(result, random);
}

static void test_filter_without_its_column(void)
{
    g_autoptr(LcStore) store = open_test_store(&(LcUser){0});
    g_autoptr(LcResult) result = store_rows(store);
    g_autoptr(json_t) filter = json_pack("{s:f}", "max_q", 0.5);
    g_autoptr(GError) error = NULL;
    g_assert_null(lc_selection_new(result, &result->tables[0], filter, &error));
    g_assert_error(error, LC_ERROR, LC_ERROR_USAGE);
}

static void check_source(const LcTableSource *source)
{
    g_autoptr(json_t) all = lc_read_json_rows(source, "results", LC_WHERE({"trait", NULL}), NULL);
    g_assert_cmpuint(json_array_size(all), ==, G_N_ELEMENTS(ROWS));
    g_autoptr(json_t) one = lc_read_rows_with_id(source, "A%B", NULL, NULL);
    g_assert_cmpuint(json_array_size(one), ==, 1);
    g_assert_true(lc_text_is(json_array_get(one, 0), "gene", "A%B"));
    g_assert_cmpint(lc_integer_at(json_array_get(one, 0), "end"), ==, 5);
    g_autoptr(json_t) none =
        lc_read_json_rows(source, "results", LC_WHERE({"gene", "007"}, {"gene", "A%B"}), NULL);
    g_assert_true(none && json_array_size(none) == 0);

    static const LcColumn ONLY_P[] = {{"p", LC_CELL_NUMBER}};
    g_autoptr(LcTable) p = LC_READ_ROWS(source, "results", ONLY_P, LC_WHERE({"gene", "007"}), NULL);
    g_assert_cmpuint(p->n_rows, ==, 1);
    g_assert_cmpfloat(p->cells[0].number, ==, ROWS[0][2].number);

    g_autoptr(GError) error = NULL;
    g_assert_null(lc_read_rows_with_id(source, "007", "height", &error));
    g_assert_error(error, LC_ERROR, LC_ERROR_USAGE);
    g_assert_true(lc_source_has_table(source, "results"));
    g_assert_false(lc_source_has_table(source, "other"));
}

static void test_find_rows(void)
{
    g_autoptr(LcStore) store = open_test_store(&(LcUser){0});
    g_autoptr(LcResult) result = store_rows(store);
    LcTableSource stored = lc_result_source(result);
    check_source(&stored);

    g_autoptr(LcTable) table = LC_READ_ROWS(&stored, "results", COLUMNS, LC_ALL_ROWS, NULL);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_ptr_array_add(tables, table);
    g_autoptr(LcTableSource) in_memory = lc_memory_source_new(tables);
    check_source(in_memory);
}

static void test_other_version_is_refused(void)
{
    g_autoptr(LcStore) store = open_test_store(&(LcUser){0});
    lc_result_close(store_rows(store));
    g_autofree char *path = lc_store_path(store, LC_AREA_RESULTS, "job");
    g_autoptr(sqlite3) sql = lc_sql_open(path, SQLITE_OPEN_READWRITE, NULL);
    g_assert_true(lc_sql_script(sql, "PRAGMA user_version = 999", NULL));
    g_autoptr(GError) error = NULL;
    g_assert_null(lc_result_open(store, "job", &error));
    g_assert_nonnull(strstr(error->message, "newer"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/result/selections", test_selections);
    g_test_add_func("/result/chromosomes", test_chromosomes_sort_as_in_the_genome);
    g_test_add_func("/result/sorting-agrees-with-sqlite", test_sorting_agrees_with_sqlite);
    g_test_add_func("/result/filter-without-its-column", test_filter_without_its_column);
    g_test_add_func("/result/find-rows", test_find_rows);
    g_test_add_func("/result/other-version-is-refused", test_other_version_is_refused);
    return g_test_run();
}
