#include "result/source.h"

LcTable *lc_read_rows(const LcTableSource *source, LcTable *empty, const char *key,
                      const char *value, GError **error)
{
    g_autoptr(LcTable) rows = empty;
    return source->fill(source->state, rows, key, value, error) ? g_steal_pointer(&rows) : NULL;
}

typedef struct {
    const GPtrArray *tables;
    GHashTable *indexes; /* "TABLE KEY" to a map from each value to a GArray of its rows */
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

static bool has_table(void *memory, const char *name)
{
    return find_table(memory, name) != NULL;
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

static const GArray *look_up(Memory *memory, const LcTable *table, const char *key,
                             const char *value)
{
    g_autofree char *name = g_strjoin(" ", table->name, key, NULL);
    GHashTable *index = g_hash_table_lookup(memory->indexes, name);
    if (!index) {
        index = new_index(table, column_of(table, key));
        g_hash_table_insert(memory->indexes, g_steal_pointer(&name), index);
    }
    return g_hash_table_lookup(index, value);
}

static bool fill(void *memory, LcTable *rows, const char *key, const char *value, GError **error)
{
    const LcTable *table = find_table(memory, rows->name);
    g_assert(table);
    const GArray *found = key ? look_up(memory, table, key, value) : NULL;
    size_t count = !key ? table->n_rows : found ? found->len : 0;
    g_autofree size_t *columns = g_new0(size_t, rows->n_columns);
    g_autofree LcCell *cells = g_new(LcCell, rows->n_columns);
    for (size_t c = 0; c < rows->n_columns; c++)
        columns[c] = column_of(table, rows->columns[c].name);
    for (size_t i = 0; i < count; i++) {
        const LcCell *row = lc_table_row(table, found ? g_array_index(found, size_t, i) : i);
        for (size_t c = 0; c < rows->n_columns; c++)
            cells[c] = row[columns[c]];
        if (!lc_table_add(rows, cells, error))
            return false;
    }
    return true;
}

LcTableSource lc_memory_source(const GPtrArray *tables)
{
    Memory *memory = g_new(Memory, 1);
    *memory = (Memory){tables, g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                     (GDestroyNotify)g_hash_table_unref)};
    return (LcTableSource){memory, has_table, fill};
}

void lc_memory_source_clear(LcTableSource *source)
{
    Memory *memory = source->state;
    g_hash_table_unref(memory->indexes);
    g_clear_pointer(&source->state, g_free);
}
