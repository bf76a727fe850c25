#include "result/gene_lists.h"

void lc_gene_list_append(GString *list, const char *id)
{
    g_string_append_c(list, ' ');
    for (; *id; id++) {
        if (*id == ' ' || *id == '%')
            g_string_append(list, *id == ' ' ? "%20" : "%25");
        else
            g_string_append_c(list, *id);
    }
}

static void add_listed(GStrvBuilder *ids, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, " ", -1);
    for (char **item = items; *item; item++) {
        g_autofree char *id = g_uri_unescape_string(*item, NULL);
        g_strv_builder_add(ids, id ? id : *item);
    }
}

static char **read_ids(const LcTableSource *source, const char *table, const char *column,
                       const LcMatch *where, void (*add)(GStrvBuilder *ids, const char *cell),
                       GError **error)
{
    const LcColumn columns[] = {{column, LC_CELL_TEXT}};
    g_autoptr(LcTable) rows = LC_READ_ROWS(source, table, columns, where, error);
    if (!rows)
        return NULL;
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (size_t r = 0; r < rows->n_rows; r++)
        if (lc_table_row(rows, r)->text)
            add(ids, lc_table_row(rows, r)->text);
    return g_strv_builder_end(ids);
}

char **lc_read_gene_list(const LcTableSource *source, const char *table, const char *column,
                         const LcMatch *where, GError **error)
{
    return read_ids(source, table, column, where, add_listed, error);
}

char **lc_read_neighbors(const LcTableSource *source, const char *gene, GError **error)
{
    const LcMatch *of_gene = LC_WHERE({"gene", gene});
    if (lc_source_has_table(source, "neighbors"))
        return lc_read_gene_list(source, "neighbors", "neighbors", of_gene, error);
    return read_ids(source, "edges", "neighbor", of_gene, g_strv_builder_add, error);
}
