#include "result/source.h"

#include "result/table_format.h"

bool lc_source_has_table(const LcTableSource *source, const char *table)
{
    size_t n_columns = 0;
    return source->columns(source->state, table, &n_columns, NULL) != NULL;
}

static bool check_matches(const LcTableSource *source, const char *table, const LcMatch *where,
                          GError **error)
{
    size_t n_columns = 0;
    const LcColumn *columns = source->columns(source->state, table, &n_columns, error);
    if (!columns)
        return false;
    for (const LcMatch *match = where; match->column; match++) {
        bool is_known = false;
        for (size_t c = 0; c < n_columns; c++)
            is_known |=
                columns[c].type == LC_CELL_TEXT && g_str_equal(columns[c].name, match->column);
        if (is_known || !match->value)
            continue;
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t c = 0; c < n_columns; c++)
            g_string_append_printf(names, "%s%s", c > 0 ? ", " : "", columns[c].name);
        return lc_fail(error, LC_ERROR_USAGE,
                       "look-up: the table %s has no column \"%s\"; it has %s", table,
                       match->column, names->str);
    }
    return true;
}

LcTable *lc_read_rows(const LcTableSource *source, const char *table, const LcColumn *columns,
                      size_t n_columns, const LcMatch *where, GError **error)
{
    if (!check_matches(source, table, where, error))
        return NULL;
    g_autoptr(LcTable) rows = lc_table_new(table, columns, n_columns);
    return source->fill(source->state, rows, where, error) ? g_steal_pointer(&rows) : NULL;
}

json_t *lc_read_json_rows(const LcTableSource *source, const char *table, const LcMatch *where,
                          GError **error)
{
    size_t n_columns = 0;
    const LcColumn *columns = source->columns(source->state, table, &n_columns, error);
    g_autoptr(LcTable) rows =
        columns ? lc_read_rows(source, table, columns, n_columns, where, error) : NULL;
    if (!rows)
        return NULL;
    json_t *objects = json_array();
    for (size_t r = 0; r < rows->n_rows; r++)
        json_array_append_new(objects, lc_row_to_json(columns, n_columns, lc_table_row(rows, r)));
    return objects;
}

size_t lc_id_column(const LcColumn *columns, size_t n_columns)
{
    for (size_t c = 0; c < n_columns; c++)
        if (columns[c].is_key && !g_str_equal(columns[c].name, "trait"))
            return c;
    return 0;
}

json_t *lc_read_rows_with_id(const LcTableSource *source, const char *id, const char *trait,
                             GError **error)
{
    size_t n_columns = 0;
    const LcColumn *columns = source->columns(source->state, LC_MAIN_TABLE, &n_columns, error);
    if (!columns)
        return NULL;
    const char *column = columns[lc_id_column(columns, n_columns)].name;
    g_autoptr(json_t) rows =
        lc_read_json_rows(source, LC_MAIN_TABLE, LC_WHERE({column, id}, {"trait", trait}), error);
    const char *label = g_str_equal(column, "gene")  ? "symbol"
                        : g_str_equal(column, "set") ? "name"
                                                     : NULL;
    if (!rows || json_array_size(rows) > 0 || !label)
        return g_steal_pointer(&rows);
    return lc_read_json_rows(source, LC_MAIN_TABLE, LC_WHERE({label, id}, {"trait", trait}), error);
}
