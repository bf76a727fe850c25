#include "result/table_format.h"

#include "result/digits.h"

#include <string.h>

double lc_shown_number(double number)
{
    LcDigits digits = lc_number_digits(number);
    return g_ascii_strtod(digits.text, NULL);
}

static bool is_plain_word(const char *text)
{
    return text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._")] == '\0';
}

static const char *after_blanks(const char *text)
{
    while (*text == ' ' || (*text && g_ascii_iscntrl(*text)))
        text++;
    return text;
}

/* Whether a spreadsheet would run the cell, or take it for the start of a quoted field. A sign
 * before one plain word (the strand "-", the medium "-Leu") can call nothing, and scripts need such
 * names unchanged. */
static bool needs_apostrophe(const char *text)
{
    text = after_blanks(text);
    if (*text == '+' || *text == '-')
        return !is_plain_word(text + 1);
    return *text == '=' || *text == '@' || *text == '"';
}

static void append_tsv_text(GString *out, const char *text)
{
    if (needs_apostrophe(text))
        g_string_append_c(out, '\'');
    for (; *text; text++)
        g_string_append_c(out, g_ascii_iscntrl(*text) ? ' ' : *text);
}

/* Spreadsheets in East Asian languages also take the full-width signs. */
static bool begins_formula(const char *text)
{
    static const char *const SIGNS[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    text = after_blanks(text);
    while (*text == '"')
        text = after_blanks(text + 1);
    for (size_t i = 0; !g_ascii_isalnum(*text) && i < G_N_ELEMENTS(SIGNS); i++)
        if (g_str_has_prefix(text, SIGNS[i]))
            return true;
    return false;
}

/* A spreadsheet that is set to a language with decimal commas starts a cell after each semicolon.
 */
static void append_csv_text(GString *out, const char *text)
{
    bool is_quoted = strpbrk(text, ",;\"") != NULL;
    if (is_quoted)
        g_string_append_c(out, '"');
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == ';') && begins_formula(at))
            g_string_append_c(out, '\'');
        if (*at == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, g_ascii_iscntrl(*at) ? ' ' : *at);
    }
    if (is_quoted)
        g_string_append_c(out, '"');
}

static const struct {
    const char *opening;
    char separator;
    const char *line_end, *missing;
    void (*append_text)(GString *out, const char *text);
} FORMATS[] = {
    [LC_TSV] = {"", '\t', "\n", "NA", append_tsv_text},
    [LC_CSV] = {"\ufeff", ',', "\r\n", "", append_csv_text},
};

static void append_cell(GString *out, LcTextFormat format, LcCell cell, LcCellType type)
{
    if (lc_cell_is_missing(cell, type)) {
        g_string_append(out, FORMATS[format].missing);
    } else if (type == LC_CELL_TEXT) {
        FORMATS[format].append_text(out, cell.text);
    } else if (type == LC_CELL_FLAG) {
        g_string_append(out, cell.integer ? "true" : "false");
    } else {
        LcDigits digits = type == LC_CELL_INTEGER ? lc_integer_digits(cell.integer)
                                                  : lc_number_digits(cell.number);
        g_string_append(out, digits.text);
    }
}

static void end_cell(GString *out, LcTextFormat format, bool is_last)
{
    if (is_last)
        g_string_append(out, FORMATS[format].line_end);
    else
        g_string_append_c(out, FORMATS[format].separator);
}

void lc_append_header(GString *out, LcTextFormat format, const LcColumn *columns, size_t n_columns)
{
    g_string_append(out, FORMATS[format].opening);
    for (size_t c = 0; c < n_columns; c++) {
        FORMATS[format].append_text(out, columns[c].name);
        end_cell(out, format, c + 1 == n_columns);
    }
}

void lc_append_row(GString *out, LcTextFormat format, const LcColumn *columns, size_t n_columns,
                   const LcCell *row)
{
    for (size_t c = 0; c < n_columns; c++) {
        append_cell(out, format, row[c], columns[c].type);
        end_cell(out, format, c + 1 == n_columns);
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
