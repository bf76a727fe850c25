#include "server/store/id_names.h"

#include "result/source.h"

static const struct {
    const char *column, *own_names;
    const char *id_column, *name_column;
} KINDS[] = {
    {"gene", "symbol", "gene", "symbol"},
    {"neighbor", "neighbor_symbol", "gene", "symbol"},
    {"pathway", "name", "pathway", "name"},
    {"set", "name", "set", "name"},
};

static LcNameSource find_table_with(const LcResult *result, const char *ids, const char *names)
{
    for (const LcStoredTable *at = result->tables; at < result->tables + result->n_tables; at++)
        if (lc_stored_column(at, ids) && lc_stored_column(at, names))
            return (LcNameSource){at->name, ids, names};
    return (LcNameSource){0};
}

LcNameSource lc_name_source(const LcResult *result, const LcStoredTable *table, const char *column)
{
    bool is_other_row = g_str_equal(column, "redundant_with");
    if (is_other_row)
        column = table->columns[lc_id_column(table->columns, table->n_columns)].name;
    for (size_t k = 0; k < G_N_ELEMENTS(KINDS); k++)
        if (g_str_equal(column, KINDS[k].column) &&
            (is_other_row || !lc_stored_column(table, KINDS[k].own_names)))
            return find_table_with(result, KINDS[k].id_column, KINDS[k].name_column);
    return (LcNameSource){0};
}

static bool add_names(const LcResult *result, LcNameSource source, json_t *ids, json_t *names,
                      GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    lc_sql_append(text,
                  "SELECT DISTINCT \"%w\" AS id, \"%w\" AS name FROM \"%w\""
                  " WHERE \"%w\" IN (SELECT key FROM json_each(:ids)) AND \"%w\" IS NOT NULL",
                  source.id_column, source.name_column, source.table, source.id_column,
                  source.name_column);
    g_autoptr(json_t) found =
        lc_sql_rows(result->sql, text->str, json_pack("{s:O}", "ids", ids), error);
    for (size_t r = 0; r < json_array_size(found); r++) {
        const json_t *pair = json_array_get(found, r);
        json_object_set(names, lc_text_at(pair, "id"), json_object_get(pair, "name"));
    }
    return found != NULL;
}

json_t *lc_names_for_rows(const LcResult *result, const LcStoredTable *table, const json_t *rows,
                          GError **error)
{
    g_autoptr(json_t) names = json_object();
    for (const LcColumn *at = table->columns; at < table->columns + table->n_columns; at++) {
        LcNameSource source = lc_name_source(result, table, at->name);
        g_autoptr(json_t) ids = json_object();
        for (size_t r = 0; source.table && r < json_array_size(rows); r++)
            json_object_set_new(ids, lc_text_at(json_array_get(rows, r), at->name), json_true());
        if (json_object_size(ids) > 0 && !add_names(result, source, ids, names, error))
            return NULL;
    }
    return g_steal_pointer(&names);
}
