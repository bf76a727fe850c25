#include "result/gene_lists.h"
#include "result/memory_source.h"

static void test_any_id_survives_a_list(void)
{
    static const char *const IDS[] = {"ARG5,6", "HLA A", "50%", "%20", "é+/", NULL};
    static const LcColumn COLUMNS[] = {{"gene", LC_CELL_TEXT}, {"neighbors", LC_CELL_TEXT}};
    g_autoptr(GString) list = g_string_new(NULL);
    for (const char *const *id = IDS; *id; id++)
        lc_gene_list_append(list, *id);
    g_autoptr(LcTable) table = lc_table_new("neighbors", COLUMNS, G_N_ELEMENTS(COLUMNS));
    g_assert_true(lc_table_add(table, (LcCell[]){{.text = "G"}, {.text = list->str + 1}}, NULL));
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_ptr_array_add(tables, table);
    LcTableSource *source = lc_memory_source_new(tables);
    g_auto(GStrv) read = lc_read_neighbors(source, "G", NULL);
    g_auto(GStrv) none = lc_read_neighbors(source, "H", NULL);
    g_assert_cmpstrv(read, IDS);
    g_assert_cmpuint(g_strv_length(none), ==, 0);
    lc_memory_source_free(source);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gene-lists/any-id", test_any_id_survives_a_list);
    return g_test_run();
}
