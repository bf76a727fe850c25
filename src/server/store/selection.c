#include "server/store/selection.h"

#include "result/table_format.h"
#include "server/store/id_names.h"
#include "server/store/row_order.h"

#include <string.h>

enum {
    MAX_PHRASE_BYTES = 200 /* a longer search is taken literally, which takes linear time */
};

struct LcSelection {
    const LcResult *result;
    const LcStoredTable *table;
    json_t *arguments;
    GString *conditions; /* " AND ..." for each */
    LcSortKey *keys;
    size_t n_keys;

    LcRowOrder order;    /* it has no rowids where the rows are a run of the table's */
    int64_t first_rowid; /* of such a run */
    size_t n_given;
    sqlite3_stmt *rows; /* those from some rowid on */
    int64_t next_rowid; /* that `rows` would step to */
    LcCell *cells;
};

static const struct {
    const char *name;
    const char *column;
    const char *condition;
} filters[] = {
    {"trait", "trait", "trait = :trait"},
    {"kind", "kind", "kind = :kind"},
    {"max_p", "p", "p <= :max_p"},
    {"max_q", "q", "q <= :max_q"},
    {"significant", "significant", "significant = :significant"},
    {"distinct", "redundant_with", "redundant_with IS NULL"},
};

/* A search is for what a row is about, which these columns do not say. */
static const char *const unsearched[] = {"trait", "kind", "chrom", "redundant_with", NULL};

void lc_selection_free(LcSelection *selection)
{
    if (!selection)
        return;
    sqlite3_finalize(selection->rows);
    json_decref(selection->arguments);
    g_string_free(selection->conditions, true);
    g_free(selection->keys);
    g_free(selection->order.rowids);
    g_free(selection->cells);
    g_free(selection);
}

static bool require_column(const LcStoredTable *table, const char *column, const char *purpose,
                           GError **error)
{
    if (lc_stored_column(table, column))
        return true;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t c = 0; c < table->n_columns; c++)
        g_string_append_printf(names, "%s%s", c > 0 ? ", " : "", table->columns[c].name);
    return lc_fail(error, LC_ERROR_USAGE, "%s: the table %s has no column \"%.200s\"; it has %s",
                   purpose, table->name, column, names->str);
}

/* Users judge a row by its rounded numbers: max_q=0.05 must keep a q that is shown as 0.05. */
static double largest_shown_within(double bound)
{
    double within = 0;
    double beyond = 2 * bound;
    for (;;) {
        double middle = (within + beyond) / 2;
        if (middle == within || middle == beyond)
            return within;
        if (lc_shown_number(middle) <= bound)
            within = middle;
        else
            beyond = middle;
    }
}

static bool add_filters(LcSelection *selection, GError **error)
{
    if (json_is_false(json_object_get(selection->arguments, "distinct")))
        json_object_del(selection->arguments, "distinct");
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
        json_t *value = json_object_get(selection->arguments, filters[i].name);
        if (!value || json_is_null(value))
            continue;
        if (!require_column(selection->table, filters[i].column, filters[i].name, error))
            return false;
        if (json_is_real(value))
            json_real_set(value, largest_shown_within(json_real_value(value)));
        lc_sql_append(selection->conditions, " AND %s", filters[i].condition);
    }
    return true;
}

/* Pathways' names often have hyphens or underscores in place of spaces, and positions have either
 * a colon or an underscore. */
static bool starts_with_words(const char *text, const char *sought)
{
    for (; *text && *sought; text++, sought++) {
        const char *alike = *sought == ' ' ? "-_" : strchr(":_", *sought) ? ":_" : "";
        if (g_ascii_tolower(*text) != g_ascii_tolower(*sought) && !strchr(alike, *text))
            return false;
    }
    return !*sought;
}

static bool holds_words(const char *text, const char *sought)
{
    if (g_ascii_strncasecmp(sought, "chr", 3) == 0 && starts_with_words(text, sought + 3))
        return true;
    for (; *text; text++)
        if (starts_with_words(text, sought))
            return true;
    return false;
}

/* The SQL function holds(SOUGHT, TEXT...). SQLite's own would copy each text to change its case. */
static void holds(sqlite3_context *context, int n_values, sqlite3_value **values)
{
    const char *sought = (const char *)sqlite3_value_text(values[0]);
    int length = sqlite3_value_bytes(values[0]);
    bool has_words = sought && length <= MAX_PHRASE_BYTES && strpbrk(sought, " :_");
    bool is_found = false;
    for (int i = 1; sought && !is_found && i < n_values; i++) {
        const char *text = (const char *)sqlite3_value_text(values[i]);
        is_found = text && sqlite3_value_bytes(values[i]) >= length &&
                   (has_words ? holds_words(text, sought) : strcasestr(text, sought) != NULL);
    }
    sqlite3_result_int(context, is_found);
}

static bool add_search(LcSelection *selection, GError **error)
{
    g_autoptr(GString) by_name = g_string_new(NULL);
    g_string_append(selection->conditions, " AND (holds(:search");
    for (size_t c = 0; c < selection->table->n_columns; c++) {
        const LcColumn *column = &selection->table->columns[c];
        if (column->type != LC_CELL_TEXT || g_strv_contains(unsearched, column->name))
            continue;
        lc_sql_append(selection->conditions, ", \"%w\"", column->name);
        LcNameSource named = lc_name_source(selection->result, selection->table, column->name);
        if (named.table)
            lc_sql_append(by_name,
                          " OR \"%w\" IN (SELECT \"%w\" FROM \"%w\" WHERE holds(:search, \"%w\"))",
                          column->name, named.id_column, named.table, named.name_column);
    }
    g_string_append_printf(selection->conditions, ")%s)", by_name->str);
    return sqlite3_create_function(selection->result->sql, "holds", -1, SQLITE_UTF8, NULL, holds,
                                   NULL, NULL) == SQLITE_OK ||
           lc_sql_fail(selection->result->sql, error);
}

static bool add_order(LcSelection *selection, const json_t *sort, GError **error)
{
    if (json_array_size(sort) > selection->table->n_columns)
        return lc_fail(error, LC_ERROR_USAGE, "sort names more columns than the table has");
    for (size_t i = 0; i < json_array_size(sort); i++) {
        const char *term = json_string_value(json_array_get(sort, i));
        bool is_descending = term[0] == '-';
        const char *column = is_descending ? term + 1 : term;
        if (!require_column(selection->table, column, "sort", error))
            return false;
        selection->keys[selection->n_keys++] =
            (LcSortKey){lc_stored_column(selection->table, column), is_descending};
    }
    return true;
}

/* One pass over the table both counts and orders the matching rows. */
static bool find_order(LcSelection *selection, size_t offset, size_t limit, GError **error)
{
    g_autoptr(GString) text = g_string_new("SELECT rowid");
    for (size_t k = 0; k < selection->n_keys; k++)
        lc_sql_append(text, ", \"%w\"", selection->keys[k].column->name);
    lc_sql_append(text, " FROM \"%w\" WHERE 1%s ORDER BY rowid", selection->table->name,
                  selection->conditions->str);
    g_autoptr(sqlite3_stmt) select =
        lc_sql_prepare(selection->result->sql, text->str, json_incref(selection->arguments), error);
    return select && lc_order_rows(select, selection->keys, selection->n_keys, offset, limit,
                                   &selection->order, error);
}

static bool start(LcSelection *selection, GError **error)
{
    const json_t *given_limit = json_object_get(selection->arguments, "limit");
    size_t limit =
        json_is_integer(given_limit) ? (size_t)json_integer_value(given_limit) : SIZE_MAX;
    size_t n_rows = (size_t)selection->table->n_rows;
    size_t offset = MIN((size_t)lc_integer_at(selection->arguments, "offset"), n_rows);
    selection->order = (LcRowOrder){n_rows, MIN(limit, n_rows - offset)};
    selection->first_rowid = (int64_t)offset + 1;
    bool is_run = selection->conditions->len == 0 && selection->n_keys == 0;
    if (!is_run && !find_order(selection, offset, limit, error))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    lc_sql_append(text, "SELECT * FROM \"%w\" WHERE rowid >= ? ORDER BY rowid",
                  selection->table->name);
    selection->rows = lc_sql_prepare(selection->result->sql, text->str, NULL, error);
    return selection->rows != NULL;
}

LcSelection *lc_selection_new(const LcResult *result, const LcStoredTable *table,
                              const json_t *filter, GError **error)
{
    g_autoptr(LcSelection) selection = g_new(LcSelection, 1);
    *selection = (LcSelection){
        .result = result,
        .table = table,
        .arguments = json_deep_copy(filter),
        .conditions = g_string_new(NULL),
        .keys = g_new(LcSortKey, table->n_columns),
        .cells = g_new(LcCell, table->n_columns),
    };
    if (!add_filters(selection, error) ||
        !add_order(selection, json_object_get(filter, "sort"), error))
        return NULL;
    if (lc_text_at(filter, "search") && !add_search(selection, error))
        return NULL;
    return start(selection, error) ? g_steal_pointer(&selection) : NULL;
}

bool lc_selection_next(LcSelection *selection, const LcCell **row, GError **error)
{
    *row = NULL;
    if (selection->n_given == selection->order.count)
        return true;
    size_t index = selection->n_given++;
    int64_t rowid = selection->order.rowids ? selection->order.rowids[index]
                                            : selection->first_rowid + (int64_t)index;
    if (rowid != selection->next_rowid) {
        sqlite3_reset(selection->rows);
        sqlite3_bind_int64(selection->rows, 1, rowid);
    }
    selection->next_rowid = rowid + 1;
    if (sqlite3_step(selection->rows) != SQLITE_ROW)
        return lc_sql_fail(selection->result->sql, error);
    lc_stored_cells(selection->rows, selection->table->columns, selection->table->n_columns,
                    selection->cells);
    *row = selection->cells;
    return true;
}

json_t *lc_selection_page(LcSelection *selection, GError **error)
{
    const LcStoredTable *table = selection->table;
    g_autoptr(json_t) rows = json_array();
    const LcCell *row = NULL;
    while (lc_selection_next(selection, &row, error)) {
        if (!row)
            return json_pack("{s:I, s:O}", "total", (json_int_t)selection->order.n_matching, "rows",
                             rows);
        json_array_append_new(rows, lc_row_to_json(table->columns, table->n_columns, row));
    }
    return NULL;
}
