#include "store/selection.h"

#include "jobs/table_format.h"

struct LcSelection {
    sqlite3 *sql;
    const LcStoredTable *table;
    json_t *arguments;
    GString *conditions; /* " AND ..." for each */
    GString *order;      /* "..., " for each column that comes before the table's own order */
    sqlite3_stmt *rows;
    LcCell *cells;
};

static const struct {
    const char *name;
    const char *column;
    const char *condition;
} filters[] = {
    {"trait", "trait", "trait = :trait"},
    {"max_p", "p", "p <= :max_p"},
    {"max_q", "q", "q <= :max_q"},
    {"significant", "significant", "significant = :significant"},
    {"distinct", "redundant_with", "redundant_with IS NULL"},
};

/* A search is for what a row is about, which these columns do not say. */
static const char *const unsearched[] = {"trait", "chrom", "redundant_with", NULL};

static LcSelection *select_all(const LcResult *result, const LcStoredTable *table,
                               json_t *arguments)
{
    LcSelection *selection = g_new(LcSelection, 1);
    *selection = (LcSelection){
        .sql = result->sql,
        .table = table,
        .arguments = arguments,
        .conditions = g_string_new(NULL),
        .order = g_string_new(NULL),
        .cells = g_new(LcCell, table->n_columns),
    };
    return selection;
}

void lc_selection_free(LcSelection *selection)
{
    if (!selection)
        return;
    sqlite3_finalize(selection->rows);
    json_decref(selection->arguments);
    g_string_free(selection->conditions, true);
    g_string_free(selection->order, true);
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

static void add_search(LcSelection *selection)
{
    g_string_append(selection->conditions, " AND (0");
    for (size_t c = 0; c < selection->table->n_columns; c++) {
        const LcColumn *column = &selection->table->columns[c];
        if (column->type == LC_CELL_TEXT && !g_strv_contains(unsearched, column->name))
            lc_sql_append(selection->conditions, " OR instr(lower(\"%w\"), lower(:search))",
                          column->name);
    }
    g_string_append_c(selection->conditions, ')');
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
        lc_sql_append(selection->order, "\"%w\" %s NULLS LAST, ", column,
                      is_descending ? "DESC" : "ASC");
    }
    return true;
}

/* The inner query sorts and skips only row numbers, which is far quicker than whole rows. */
static bool start(LcSelection *selection, GError **error)
{
    const char *table = selection->table->name;
    const char *order = selection->order->str;
    bool is_cut = json_is_integer(json_object_get(selection->arguments, "limit"));
    g_autoptr(GString) text = g_string_new(NULL);
    if (is_cut)
        lc_sql_append(
            text,
            "SELECT * FROM \"%w\" WHERE rowid IN (SELECT rowid FROM \"%w\" WHERE 1%s"
            " ORDER BY %s rowid LIMIT :limit OFFSET coalesce(:offset, 0)) ORDER BY %s rowid",
            table, table, selection->conditions->str, order, order);
    else
        lc_sql_append(text,
                      "SELECT * FROM \"%w\" WHERE 1%s ORDER BY %s rowid"
                      " LIMIT -1 OFFSET coalesce(:offset, 0)",
                      table, selection->conditions->str, order);
    selection->rows =
        lc_sql_prepare(selection->sql, text->str, json_incref(selection->arguments), error);
    return selection->rows != NULL;
}

LcSelection *lc_selection_new(const LcResult *result, const LcStoredTable *table,
                              const json_t *filter, GError **error)
{
    g_autoptr(LcSelection) selection = select_all(result, table, json_deep_copy(filter));
    if (!add_filters(selection, error) ||
        !add_order(selection, json_object_get(filter, "sort"), error))
        return NULL;
    if (lc_text_at(filter, "search"))
        add_search(selection);
    return start(selection, error) ? g_steal_pointer(&selection) : NULL;
}

bool lc_selection_next(LcSelection *selection, const LcCell **row, GError **error)
{
    *row = NULL;
    int status = sqlite3_step(selection->rows);
    if (status != SQLITE_ROW)
        return status == SQLITE_DONE || lc_sql_fail(selection->sql, error);
    lc_stored_cells(selection->rows, selection->table->columns, selection->table->n_columns,
                    selection->cells);
    *row = selection->cells;
    return true;
}

static json_t *read_rows(LcSelection *selection, GError **error)
{
    const LcStoredTable *table = selection->table;
    g_autoptr(json_t) rows = json_array();
    const LcCell *row = NULL;
    while (lc_selection_next(selection, &row, error)) {
        if (!row)
            return g_steal_pointer(&rows);
        json_array_append_new(rows, lc_row_to_json(table->columns, table->n_columns, row));
    }
    return NULL;
}

json_t *lc_selection_page(LcSelection *selection, GError **error)
{
    int64_t total = selection->table->n_rows;
    g_autoptr(GString) count = g_string_new(NULL);
    lc_sql_append(count, "SELECT count(*) FROM \"%w\" WHERE 1%s", selection->table->name,
                  selection->conditions->str);
    if (selection->conditions->len > 0 &&
        !lc_sql_integer(selection->sql, count->str, json_incref(selection->arguments), &total,
                        error))
        return NULL;
    json_t *rows = total > 0 ? read_rows(selection, error) : json_array();
    return rows ? json_pack("{s:I, s:o}", "total", (json_int_t)total, "rows", rows) : NULL;
}

json_t *lc_selection_find_rows(void *result, const char *table, const json_t *keys, GError **error)
{
    const LcStoredTable *stored = lc_result_table(result, table, error);
    if (!stored)
        return NULL;
    g_autoptr(LcSelection) selection = select_all(result, stored, json_object());
    g_autoptr(json_t) wanted = json_deep_copy(keys);
    const char *column = NULL;
    json_t *value = NULL;
    json_object_foreach (wanted, column, value) {
        if (!require_column(stored, column, "look-up", error))
            return NULL;
        g_autofree char *key = g_strdup_printf("key%zu", json_object_size(selection->arguments));
        json_object_set(selection->arguments, key, value);
        lc_sql_append(selection->conditions, " AND \"%w\" IS :%s", column, key);
    }
    return start(selection, error) ? read_rows(selection, error) : NULL;
}
