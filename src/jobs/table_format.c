#include "jobs/table_format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} Digits;

/* TSV and JSON round alike, so they hold the same numbers. */
static Digits digits_of(double number)
{
    Digits digits;
    g_ascii_formatd(digits.text, sizeof digits.text, "%.10g", number == 0 ? 0 : number);
    return digits;
}

double lc_shown_number(double number)
{
    Digits digits = digits_of(number);
    return g_ascii_strtod(digits.text, NULL);
}

static bool is_plain_word(const char *text)
{
    return text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._")] == '\0';
}

/* Whether a spreadsheet would run the cell, or take it for the start of a quoted field. A sign
 * before one plain word (the strand "-", the medium "-Leu") can call nothing, and scripts need such
 * names unchanged. */
static bool needs_apostrophe(const char *text)
{
    while (*text == ' ' || (*text && g_ascii_iscntrl(*text)))
        text++;
    if (*text == '+' || *text == '-')
        return !is_plain_word(text + 1);
    return *text == '=' || *text == '@' || *text == '"';
}

static void append_text(GString *out, const char *text)
{
    if (needs_apostrophe(text))
        g_string_append_c(out, '\'');
    for (; *text; text++)
        g_string_append_c(out, g_ascii_iscntrl(*text) ? ' ' : *text);
}

static void append_cell(GString *out, LcCell cell, LcCellType type)
{
    if (lc_cell_is_missing(cell, type))
        g_string_append(out, "NA");
    else if (type == LC_CELL_TEXT)
        append_text(out, cell.text);
    else if (type == LC_CELL_INTEGER)
        g_string_append_printf(out, "%" PRId64, cell.integer);
    else if (type == LC_CELL_FLAG)
        g_string_append(out, cell.integer ? "true" : "false");
    else {
        Digits digits = digits_of(cell.number);
        g_string_append(out, digits.text);
    }
}

void lc_tsv_append_header(GString *out, const LcColumn *columns, size_t n_columns)
{
    for (size_t c = 0; c < n_columns; c++) {
        append_text(out, columns[c].name);
        g_string_append_c(out, c + 1 < n_columns ? '\t' : '\n');
    }
}

void lc_tsv_append_row(GString *out, const LcColumn *columns, size_t n_columns, const LcCell *row)
{
    for (size_t c = 0; c < n_columns; c++) {
        append_cell(out, row[c], columns[c].type);
        g_string_append_c(out, c + 1 < n_columns ? '\t' : '\n');
    }
}

static json_t *cell_to_json(LcCell cell, LcCellType type)
{
    if (lc_cell_is_missing(cell, type))
        return json_null();
    if (type == LC_CELL_INTEGER)
        return json_integer(cell.integer);
    if (type == LC_CELL_FLAG)
        return json_boolean(cell.integer);
    if (type == LC_CELL_NUMBER) {
        json_t *number = json_real(lc_shown_number(cell.number));
        return number ? number : json_null(); /* JSON has no infinity */
    }
    g_autofree char *valid = g_utf8_make_valid(cell.text, -1);
    return json_string(valid);
}

json_t *lc_row_to_json(const LcColumn *columns, size_t n_columns, const LcCell *row)
{
    json_t *object = json_object();
    for (size_t c = 0; c < n_columns; c++)
        json_object_set_new(object, columns[c].name, cell_to_json(row[c], columns[c].type));
    return object;
}

static int append_chunk(const char *chunk, size_t size, void *out)
{
    g_string_append_len(out, chunk, (gssize)size);
    return 0;
}

static void append_json(GString *out, const json_t *value, size_t layout)
{
    /* Any decimal of 15 digits comes back as it was typed; jansson's 17 would show the binary. */
    json_dump_callback(value, append_chunk, out,
                       layout | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

void lc_json_append(GString *out, const json_t *value)
{
    append_json(out, value, JSON_INDENT(0));
}

char *lc_json_text(const json_t *value)
{
    GString *out = g_string_new(NULL);
    append_json(out, value, JSON_INDENT(2));
    return g_string_free(g_string_append_c(out, '\n'), false);
}
