#include "cli/display/results.h"

static json_t *row_as_json(const LcTable *table, size_t row)
{
    return lc_row_to_json(table->columns, table->n_columns, lc_table_row(table, row));
}

GString *lc_table_as_text(const LcTable *table, LcTextFormat format)
{
    GString *text = g_string_new(NULL);
    lc_append_header(text, format, table->columns, table->n_columns);
    for (size_t row = 0; row < table->n_rows; row++)
        lc_append_row(text, format, table->columns, table->n_columns, lc_table_row(table, row));
    return text;
}

/* Row by row, since a tree of millions of rows would take many times the memory of its text. */
static void append_rows(GString *text, const LcTable *table)
{
    g_string_append_printf(text, "\n  \"total\": %zu,\n  \"rows\": [", table->n_rows);
    for (size_t row = 0; row < table->n_rows; row++) {
        g_autoptr(json_t) object = row_as_json(table, row);
        g_string_append(text, row > 0 ? ",\n    " : "\n    ");
        lc_json_append(text, object);
    }
    g_string_append(text, "\n  ]");
}

GString *lc_result_as_json(const LcTable *table, const LcOutcome *outcome)
{
    GString *text = g_string_new("{");
    if (table)
        append_rows(text, table);
    if (!outcome)
        return g_string_append(text, "\n}\n");
    g_autoptr(json_t) account = lc_outcome_account(outcome);
    g_autofree char *account_text = lc_json_text(account);
    const char *after_brace = account_text + 1;
    return g_string_append(g_string_append(text, table ? "," : ""), after_brace);
}

static bool cell_equals(LcCell cell, LcCellType type, const json_t *value)
{
    if (lc_cell_is_missing(cell, type))
        return false;
    if (type == LC_CELL_TEXT)
        return g_strcmp0(cell.text, json_string_value(value)) == 0;
    if (type == LC_CELL_FLAG)
        return json_is_boolean(value) && cell.integer == json_is_true(value);
    if (type == LC_CELL_INTEGER)
        return json_is_integer(value) && cell.integer == json_integer_value(value);
    return json_is_number(value) && cell.number == json_number_value(value);
}

static bool has_keys(const LcTable *table, size_t row, const json_t *keys)
{
    const LcCell *cells = lc_table_row(table, row);
    for (size_t c = 0; c < table->n_columns; c++) {
        const LcColumn *column = &table->columns[c];
        const json_t *value = json_object_get(keys, column->name);
        if (value && !cell_equals(cells[c], column->type, value))
            return false;
    }
    return true;
}

static json_t *find_rows(void *result, const char *name, const json_t *keys, GError **error)
{
    const GPtrArray *tables = result;
    for (guint i = 0; i < tables->len; i++) {
        const LcTable *table = tables->pdata[i];
        if (!g_str_equal(name, table->name))
            continue;
        json_t *rows = json_array();
        for (size_t row = 0; row < table->n_rows; row++)
            if (has_keys(table, row, keys))
                json_array_append_new(rows, row_as_json(table, row));
        return rows;
    }
    lc_fail(error, LC_ERROR_USAGE, "the result has no table '%s'", name);
    return NULL;
}

GString *lc_details_as_json(const LcJobType *type, const LcOutcome *outcome, const char *id,
                            GError **error)
{
    const LcTable *table = outcome->tables->pdata[0];
    g_autoptr(json_t) rows = lc_rows_with_id(table->columns, table->n_columns, id, NULL, find_rows,
                                             outcome->tables, error);
    if (!rows)
        return NULL;
    g_autoptr(json_t) details = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_t *detail = lc_job_type_detail(type, row, find_rows, outcome->tables, error);
        if (!detail)
            return NULL;
        json_array_append_new(details, detail);
    }
    if (json_array_size(details) == 0) {
        lc_fail(error, LC_ERROR_USAGE, "--detail: no row of the result has the id '%s'", id);
        return NULL;
    }
    g_autofree char *text = lc_json_text(details);
    return g_string_new(text);
}
