#include "result/memory_source.h"

typedef struct {
    LcTableSource source;
    const GPtrArray *tables;
    /* Made on first use. "TABLE COLUMN" gives a map from each value to a GArray of its rows. */
    GHashTable *indexes;
} Memory;

static const LcTable *find_table(const Memory *memory, const char *name)
{
    for (guint t = 0; t < memory->tables->len; t++) {
        const LcTable *table = memory->tables->pdata[t];
        if (g_str_equal(table->name, name))
            return table;
    }
    return NULL;
}

static const LcColumn *list_columns(void *memory, const char *name, size_t *n_columns,
                                    GError **error)
{
    const LcTable *table = find_table(memory, name);
    if (!table) {
        lc_fail(error, LC_ERROR_USAGE, "the result has no table '%s'", name);
        return NULL;
    }
    *n_columns = table->n_columns;
    return table->columns;
}

static size_t column_of(const LcTable *table, const char *name)
{
    size_t c = 0;
    while (c < table->n_columns && !g_str_equal(table->columns[c].name, name))
        c++;
    g_assert(c < table->n_columns);
    return c;
}

static GHashTable *new_index(const LcTable *table, size_t column)
{
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (size_t row = 0; row < table->n_rows; row++) {
        const char *value = lc_table_row(table, row)[column].text;
        if (!value)
            continue;
        GArray *rows = g_hash_table_lookup(index, value);
        if (!rows)
            g_hash_table_insert(index, (char *)value, rows = g_array_new(false, false, sizeof row));
        g_array_append_val(rows, row);
    }
    return index;
}

/* The indexes of the rows that meet one condition, or NULL if none does. */
static const GArray *look_up(Memory *memory, const LcTable *table, const LcMatch *match)
{
    g_autofree char *name = g_strjoin(" ", table->name, match->column, NULL);
    GHashTable *index = g_hash_table_lookup(memory->indexes, name);
    if (!index) {
        index = new_index(table, column_of(table, match->column));
        g_hash_table_insert(memory->indexes, g_steal_pointer(&name), index);
    }
    return g_hash_table_lookup(index, match->value);
}

static bool matches(const LcTable *table, const LcCell *row, const LcMatch *where)
{
    for (const LcMatch *match = where; match->column; match++)
        if (match->value && g_strcmp0(row[column_of(table, match->column)].text, match->value) != 0)
            return false;
    return true;
}

static bool fill(void *memory, LcTable *rows, const LcMatch *where, GError **error)
{
    const LcTable *table = find_table(memory, rows->name);
    /* Only the rows that meet the narrowest condition are looked at. */
    const GArray *candidates = NULL;
    for (const LcMatch *match = where; match->column; match++) {
        if (!match->value)
            continue;
        const GArray *found = look_up(memory, table, match);
        if (!found)
            return true;
        if (!candidates || found->len < candidates->len)
            candidates = found;
    }

    g_autofree size_t *columns = g_new0(size_t, rows->n_columns);
    g_autofree LcCell *cells = g_new(LcCell, rows->n_columns);
    for (size_t c = 0; c < rows->n_columns; c++)
        columns[c] = column_of(table, rows->columns[c].name);
    for (size_t i = 0; i < (candidates ? candidates->len : table->n_rows); i++) {
        const LcCell *row =
            lc_table_row(table, candidates ? g_array_index(candidates, size_t, i) : i);
        if (!matches(table, row, where))
            continue;
        for (size_t c = 0; c < rows->n_columns; c++)
            cells[c] = row[columns[c]];
        if (!lc_table_add(rows, cells, error))
            return false;
    }
    return true;
}

LcTableSource *lc_memory_source_new(const GPtrArray *tables)
{
    Memory *memory = g_new(Memory, 1);
    *memory = (Memory){
        .source = {memory, list_columns, fill},
        .tables = tables,
        .indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify)g_hash_table_unref),
    };
    return &memory->source;
}

void lc_memory_source_free(LcTableSource *source)
{
    Memory *memory = source->state;
    g_hash_table_unref(memory->indexes);
    g_free(memory);
}
