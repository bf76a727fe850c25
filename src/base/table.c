#include "locinet/table.h"

#include "locinet/memory.h"

#include <math.h>

LcTable *lc_table_new(const char *name, const LcColumn *columns, size_t n_columns)
{
    LcTable *table = g_new(LcTable, 1);
    *table = (LcTable){
        .name = name,
        .columns = columns,
        .n_columns = n_columns,
        .strings = g_string_chunk_new(4096),
    };
    return table;
}

void lc_table_free(LcTable *table)
{
    if (!table)
        return;
    g_string_chunk_free(table->strings);
    g_free(table->cells);
    g_free(table);
}

static bool grow(LcTable *table, GError **error)
{
    size_t capacity = MAX(64, 2 * table->capacity);
    if (!LC_RESIZE(table->cells, capacity * table->n_columns, error))
        return false;
    table->capacity = capacity;
    return true;
}

bool lc_table_add(LcTable *table, const LcCell *row, GError **error)
{
    if (table->n_rows == table->capacity && !grow(table, error))
        return false;
    LcCell *cells = table->cells + table->n_rows++ * table->n_columns;
    for (size_t c = 0; c < table->n_columns; c++) {
        cells[c] = row[c];
        if (table->columns[c].type != LC_CELL_TEXT || !row[c].text)
            continue;
        const char *above = table->n_rows > 1 ? (cells - table->n_columns)[c].text : NULL;
        cells[c].text = g_strcmp0(row[c].text, above) == 0
                            ? above
                            : g_string_chunk_insert_const(table->strings, row[c].text);
    }
    return true;
}

const LcCell *lc_table_row(const LcTable *table, size_t row)
{
    return table->cells + row * table->n_columns;
}

bool lc_cell_is_missing(LcCell cell, LcCellType type)
{
    if (type == LC_CELL_TEXT)
        return cell.text == NULL;
    return type == LC_CELL_NUMBER ? isnan(cell.number) : cell.integer == LC_MISSING_INTEGER;
}

const char *lc_cell_type_name(LcCellType type)
{
    static const char *const names[] = {
        [LC_CELL_TEXT] = "text",
        [LC_CELL_INTEGER] = "integer",
        [LC_CELL_NUMBER] = "number",
        [LC_CELL_FLAG] = "flag",
    };
    return names[type];
}

LcCellType lc_cell_type_named(const char *name)
{
    LcCellType type = LC_CELL_FLAG;
    while (type > LC_CELL_TEXT && g_strcmp0(name, lc_cell_type_name(type)) != 0)
        type--;
    return type;
}
