#include "plot/graphml.h"

#include "plot/text.h"

#include <inttypes.h>

enum {
    N_ENDS = 2
};

static void declare_keys(GString *out, const char *element, const LcTable *table, size_t first)
{
    static const char *const TYPES[] = {
        [LC_CELL_TEXT] = "string",
        [LC_CELL_INTEGER] = "long",
        [LC_CELL_NUMBER] = "double",
        [LC_CELL_FLAG] = "boolean",
    };
    for (const LcColumn *column = table->columns + first;
         column < table->columns + table->n_columns; column++)
        g_string_append_printf(
            out, "  <key id=\"%s_%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n", element,
            column->name, element, column->name, TYPES[column->type]);
}

static void append_value(GString *out, LcCell cell, LcCellType type)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (type == LC_CELL_TEXT)
        lc_xml_append(out, cell.text);
    else if (type == LC_CELL_INTEGER)
        g_string_append_printf(out, "%" PRId64, cell.integer);
    else if (type == LC_CELL_FLAG)
        g_string_append(out, cell.integer ? "true" : "false");
    else
        g_string_append(out, g_ascii_formatd(digits, sizeof digits, "%.10g", cell.number));
}

static void end_element(GString *out, const char *element, const LcTable *table, size_t row,
                        size_t first)
{
    const LcCell *cells = lc_table_row(table, row);
    for (size_t c = first; c < table->n_columns; c++) {
        if (lc_cell_is_missing(cells[c], table->columns[c].type))
            continue;
        g_string_append_printf(out, "      <data key=\"%s_%s\">", element, table->columns[c].name);
        append_value(out, cells[c], table->columns[c].type);
        g_string_append(out, "</data>\n");
    }
    g_string_append_printf(out, "    </%s>\n", element);
}

GString *lc_graphml(const LcTable *nodes, const LcTable *edges, bool is_directed)
{
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    declare_keys(out, "node", nodes, 0);
    declare_keys(out, "edge", edges, N_ENDS);
    g_string_append_printf(out, "  <graph id=\"network\" edgedefault=\"%s\">\n",
                           is_directed ? "directed" : "undirected");
    for (size_t row = 0; row < nodes->n_rows; row++) {
        g_string_append_printf(out, "    <node id=\"n%zu\">\n", row);
        end_element(out, "node", nodes, row, 0);
    }
    for (size_t row = 0; row < edges->n_rows; row++) {
        const LcCell *ends = lc_table_row(edges, row);
        g_string_append_printf(out, "    <edge source=\"n%" PRId64 "\" target=\"n%" PRId64 "\">\n",
                               ends[0].integer, ends[1].integer);
        end_element(out, "edge", edges, row, N_ENDS);
    }
    return g_string_append(out, "  </graph>\n</graphml>\n");
}
