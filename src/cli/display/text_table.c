#include "cli/display/text_table.h"

#include "cli/display/terminal.h"

#include <inttypes.h>
#include <math.h>

enum {
    GAP = 2
};

typedef struct {
    int width;
    bool has_number;
} Column;

struct LcTextTable {
    GPtrArray *rows; /* each a GPtrArray of texts */
    GArray *columns;
};

LcTextTable *lc_text_table_new(void)
{
    LcTextTable *table = g_new(LcTextTable, 1);
    table->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    table->columns = g_array_new(false, true, sizeof(Column));
    return table;
}

void lc_text_table_free(LcTextTable *table)
{
    g_ptr_array_unref(table->rows);
    g_array_unref(table->columns);
    g_free(table);
}

void lc_text_table_begin_row(LcTextTable *table)
{
    g_ptr_array_add(table->rows, g_ptr_array_new_with_free_func(g_free));
}

/* In a terminal's columns. */
static int width_of(const char *text)
{
    int width = 0;
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        if (!g_unichar_iszerowidth(character))
            width += g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

static void add_cell(LcTextTable *table, const char *text, bool is_number)
{
    GPtrArray *row = table->rows->pdata[table->rows->len - 1];
    if (row->len == table->columns->len)
        g_array_set_size(table->columns, row->len + 1);
    GString *plain = g_string_new(NULL);
    lc_append_plain(plain, text);
    Column *column = &g_array_index(table->columns, Column, row->len);
    column->width = MAX(column->width, width_of(plain->str));
    column->has_number |= is_number;
    g_ptr_array_add(row, g_string_free(plain, false));
}

void lc_text_table_add_text(LcTextTable *table, const char *text)
{
    add_cell(table, text, false);
}

void lc_text_table_add_number(LcTextTable *table, const char *text)
{
    add_cell(table, text, true);
}

static void append_row(const LcTextTable *table, const GPtrArray *row, int indent, GString *out)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint c = 0; c < row->len; c++) {
        Column column = g_array_index(table->columns, Column, c);
        const char *cell = row->pdata[c];
        int padding = column.width - width_of(cell);
        int before = column.has_number ? padding : 0;
        g_string_append_printf(line, "%*s%s%*s", before + (c > 0 ? GAP : indent), "", cell,
                               padding - before, "");
    }
    g_string_append_printf(out, "%s\n", g_strchomp(line->str));
}

void lc_text_table_append_rows(const LcTextTable *table, int indent, GString *out)
{
    for (guint r = 0; r < table->rows->len; r++)
        append_row(table, table->rows->pdata[r], indent, out);
}

void lc_text_table_append(const LcTextTable *table, const char *heading, GString *out)
{
    if (table->rows->len == 0)
        return;
    g_string_append_printf(out, "%s\n", heading);
    lc_text_table_append_rows(table, GAP, out);
    g_string_append_c(out, '\n');
}

char *lc_count_text(int64_t count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRId64, count);
    for (gssize at = (gssize)text->len - 3; at > (count < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, false);
}

char *lc_number_text(const json_t *number)
{
    return json_is_integer(number) ? lc_count_text(json_integer_value(number))
                                   : g_strdup_printf("%.3g", json_real_value(number));
}

char *lc_duration_text(double seconds)
{
    if (seconds < 100)
        return g_strdup_printf("%.0f s", ceil(seconds));
    if (seconds < 100 * 60)
        return g_strdup_printf("%.0f min", seconds / 60);
    return g_strdup_printf("%.1f h", seconds / 3600);
}

char *lc_key_in_words(const char *key)
{
    return g_strdelimit(g_strdup(key), "_", ' ');
}
