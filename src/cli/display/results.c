#include "cli/display/results.h"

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
        g_autoptr(json_t) object =
            lc_row_to_json(table->columns, table->n_columns, lc_table_row(table, row));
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
    g_autoptr(json_t) account = lc_outcome_to_json(outcome);
    g_autofree char *account_text = lc_json_text(account);
    const char *after_brace = account_text + 1;
    return g_string_append(g_string_append(text, table ? "," : ""), after_brace);
}
