#include "formats/rows.h"

#include <math.h>

enum {
    MAX_LINES_IN_ROW = 100
};

static const char *separator_name(char separator)
{
    switch (separator) {
    case '\t':
        return "tabs";
    case ',':
        return "commas";
    case ';':
        return "semicolons";
    default:
        return "spaces";
    }
}

static void skip_to_first_row(LcRows *rows)
{
    size_t n_above = rows->layout.n_above;
    for (char *line; rows->lines->number < n_above && (line = lc_lines_next(rows->lines));) {
        bool is_header = rows->lines->number == rows->layout.header_line;
        if (!is_header && !lc_is_comment(line) && line[strspn(line, " \t,;\"")])
            lc_rows_drop(rows, "title_lines");
    }
}

static void fail_without_rows(LcRows *rows, GError **error)
{
    LcLines *lines = rows->lines;
    if (lc_rows_next(rows))
        lc_fail(error, LC_ERROR_LIMIT, "%s has no row in its first megabyte, which is the limit",
                lines->name);
    else if (lc_lines_finish(lines, error))
        lc_fail(error, LC_ERROR_INPUT, "%s %s", lines->name,
                rows->header ? "has a header but no rows" : "is empty");
}

LcRows *lc_rows_new(LcLines *lines, const LcRowsFormat *format, LcReport *report, GError **error)
{
    g_autoptr(LcRows) rows = g_new(LcRows, 1);
    *rows = (LcRows){
        .lines = lines,
        .format = *format,
        .layout = lc_layout_detect(lc_lines_peek(lines), format),
        .report = report,
        .joined = g_string_new(NULL),
    };
    rows->header = rows->layout.header;
    skip_to_first_row(rows);
    if (rows->layout.preview->len == 0) {
        fail_without_rows(rows, error);
        return NULL;
    }
    lc_lines_check_limit(lines, rows->layout.n_columns, LC_MAX_FIELDS, "fields in a line");
    return lc_lines_finish(lines, error) ? g_steal_pointer(&rows) : NULL;
}

LcRows *lc_rows_open(const LcFile *file, const LcRowsFormat *format, LcReport *report,
                     GError **error)
{
    LcLines *lines = lc_lines_open(file, error);
    return lines ? lc_rows_new(lines, format, report, error) : NULL;
}

void lc_rows_free(LcRows *rows)
{
    if (!rows)
        return;
    lc_lines_free(rows->lines);
    g_strfreev(rows->layout.header);
    g_ptr_array_unref(rows->layout.preview);
    lc_fields_clear(&rows->fields);
    g_string_free(rows->joined, true);
    g_free(rows);
}

size_t lc_rows_column(const LcRows *rows, const char *names)
{
    size_t best = LC_NO_COLUMN;
    int best_rank = INT_MAX;
    for (size_t column = 0; rows->header && rows->header[column]; column++) {
        int rank = lc_name_rank(rows->header[column], names);
        if (rank >= 0 && rank < best_rank) {
            best = column;
            best_rank = rank;
        }
    }
    return best;
}

size_t lc_rows_require(LcRows *rows, const char *names, const char *what)
{
    size_t column = lc_rows_column(rows, names);
    if (column == LC_NO_COLUMN) {
        g_autofree char *header = rows->header ? g_strjoinv(", ", rows->header) : NULL;
        lc_lines_fail(rows->lines,
                      "no column holds %s; expected one named '%.*s', but found %.200s", what,
                      (int)strcspn(names, "|"), names, header ? header : "no header");
    }
    return column;
}

const char *lc_rows_preview(const LcRows *rows, size_t row, size_t column)
{
    if (row >= rows->layout.preview->len)
        return NULL;
    char **fields = rows->layout.preview->pdata[row];
    for (; *fields && column > 0; column--)
        fields++;
    return *fields ? *fields : "";
}

bool lc_rows_mostly(const LcRows *rows, size_t column, bool (*test)(const char *text))
{
    int balance = 0;
    const char *text = NULL;
    for (size_t row = 0; (text = lc_rows_preview(rows, row, column)); row++)
        if (!lc_is_missing(text))
            balance += test(text) ? 1 : -1;
    return balance > 0;
}

bool lc_rows_is_fraction(const char *text)
{
    int64_t integer = 0;
    return lc_is_number(text) && strpbrk(text, ".,-") && !lc_parse_integer(text, '.', &integer);
}

size_t lc_rows_count_distinct(const LcRows *rows, size_t column)
{
    g_autoptr(LcNames) values = lc_names_new();
    const char *text = NULL;
    for (size_t row = 0; (text = lc_rows_preview(rows, row, column)); row++)
        lc_names_add(values, text);
    return lc_names_count(values);
}

bool lc_rows_are_counted(const LcRows *rows)
{
    size_t n_rows = rows->layout.preview->len;
    size_t first = g_strcmp0(lc_rows_preview(rows, 0, 0), "0") == 0 ? 0 : 1;
    for (size_t row = 0; row < n_rows; row++) {
        const char *text = lc_rows_preview(rows, row, 0);
        if (!lc_is_digits(text) || g_ascii_strtoull(text, NULL, 10) != first + row)
            return false;
    }
    return n_rows > 1;
}

bool lc_rows_have_row_names(const LcRows *rows)
{
    /* What the nameless column is called once pandas, readr or R has read and saved it again. */
    static const char *const NAMES[] = {"Unnamed: 0", "index", "...1", "X", NULL};
    if (!rows->header)
        return rows->layout.n_required > 2 && lc_rows_are_counted(rows) &&
               !lc_rows_mostly(rows, 1, lc_is_number);
    return !*rows->header[0] ||
           (g_strv_contains(NAMES, rows->header[0]) && lc_rows_mostly(rows, 0, lc_is_digits) &&
            lc_rows_count_distinct(rows, 0) == rows->layout.preview->len);
}

size_t lc_rows_first_of_pair(const LcRows *rows)
{
    return rows->layout.n_required > 2 && lc_rows_have_row_names(rows) ? 1 : 0;
}

/* Whether the first row has no number, and a name above a column that is mostly numbers. */
static bool starts_with_names(const GPtrArray *preview)
{
    char **names = preview->pdata[0];
    size_t n_names = g_strv_length(names);
    g_autofree int *balance = g_new0(int, n_names);
    for (size_t column = 0; column < n_names; column++)
        if (lc_is_number(names[column]))
            return false;
    for (size_t row = 1; row < preview->len; row++) {
        char **fields = preview->pdata[row];
        for (size_t column = 0; column < n_names && fields[column]; column++)
            if (!lc_is_missing(fields[column]))
                balance[column] += lc_is_number(fields[column]) ? 1 : -1;
    }
    for (size_t column = 0; column < n_names; column++)
        if (balance[column] > 0 && !lc_is_missing(names[column]))
            return true;
    return false;
}

void lc_rows_guess_header(LcRows *rows)
{
    GPtrArray *preview = rows->layout.preview;
    if (rows->header || !starts_with_names(preview) || !lc_rows_next(rows))
        return;
    rows->count = 0;
    rows->header = rows->layout.header = g_ptr_array_steal_index(preview, 0);
    rows->layout.n_columns = g_strv_length(rows->header);
}

static size_t count_in_line(const char *text, char byte)
{
    size_t count = 0;
    for (; *text && *text != '\n'; text++)
        count += *text == byte;
    return count;
}

/* A spreadsheet's cell may hold line breaks. The sign of one is a quote that stays open while this
 * line or the next is short of fields; between full lines, such a quote is data. */
static bool is_broken(LcRows *rows, char *line)
{
    char separator = rows->layout.separator;
    lc_fields_split(&rows->fields, line, rows->lines->length, separator);
    bool opens_field = false;
    for (size_t i = 0; i < rows->fields.count; i++)
        opens_field |= rows->fields.at[i][0] == '"';
    if (!opens_field || rows->fields.count < rows->layout.n_required)
        return opens_field;
    const char *next = lc_lines_peek(rows->lines);
    return *next && count_in_line(next, separator) + 1 < rows->layout.n_required &&
           count_in_line(next, '"') % 2 == 1;
}

static char *join_broken_row(LcRows *rows, char *line)
{
    LcLines *lines = rows->lines;
    size_t n_quotes = count_in_line(line, '"');
    if (n_quotes % 2 == 0 || rows->format.is_ragged || rows->format.has_only_rows)
        return line;
    g_string_assign(rows->joined, line);
    for (size_t i = 0, goes_on = is_broken(rows, line); goes_on && n_quotes % 2 == 1; i++) {
        if (i == MAX_LINES_IN_ROW || rows->joined->len > LC_MAX_LINE_BYTES ||
            !(line = lc_lines_next(lines))) {
            lines->number -= i;
            lc_lines_fail(lines, "a quote is opened and never closed");
            break;
        }
        n_quotes += count_in_line(line, '"');
        g_string_append(g_string_append_c(rows->joined, ' '), line);
    }
    lines->length = rows->joined->len;
    return rows->joined->str;
}

static bool is_totals_row(const LcRows *rows)
{
    const char *first = rows->fields.at[0];
    return (*first | ' ') == 't' && (first[1] | ' ') == 'o' && !rows->format.is_ragged &&
           !rows->format.has_only_rows && lc_is_named(first, "total|totals");
}

static bool repeats_header(const LcRows *rows)
{
    if (!rows->header || rows->fields.at[0][0] != rows->header[0][0])
        return false;
    for (size_t i = 0; strcmp(lc_rows_field(rows, i), rows->header[i]) == 0;)
        if (!rows->header[++i])
            return true;
    return false;
}

static bool check_width(LcRows *rows, size_t extent)
{
    const LcRowsLayout *layout = &rows->layout;
    if (!lc_lines_check_limit(rows->lines, rows->fields.count, LC_MAX_FIELDS, "fields in a line"))
        return false;
    if (rows->format.is_ragged ||
        (rows->fields.count >= layout->n_required && extent <= layout->n_columns))
        return true;
    return lc_lines_fail(rows->lines, "found %zu fields separated by %s, where %s %zu",
                         rows->fields.count, separator_name(layout->separator),
                         rows->header ? "the header has" : "other rows have", layout->n_columns);
}

bool lc_rows_next(LcRows *rows)
{
    for (char *line; (line = lc_lines_next(rows->lines));) {
        if (!rows->format.has_only_rows && lc_is_comment(line)) {
            if (rows->count > 0 || rows->header)
                lc_rows_drop(rows, "comment_lines");
            continue;
        }
        if (memchr(line, '"', rows->lines->length))
            line = join_broken_row(rows, line);
        lc_fields_split(&rows->fields, line, rows->lines->length, rows->layout.separator);
        size_t extent = rows->fields.count;
        while (extent > 0 && !*rows->fields.at[extent - 1])
            extent--;
        if (extent == 0)
            continue;
        if (repeats_header(rows) || is_totals_row(rows)) {
            lc_rows_drop(rows, repeats_header(rows) ? "repeated_headers" : "totals_rows");
            continue;
        }
        rows->count++;
        return check_width(rows, extent) && !rows->lines->failure;
    }
    return false;
}

static bool fail_field(LcRows *rows, size_t column, const char *expected)
{
    g_autofree char *label = rows->header && column < rows->layout.n_columns
                                 ? g_strdup_printf("%.60s", rows->header[column])
                                 : g_strdup_printf("%zu", column + 1);
    return lc_lines_fail(rows->lines, "column %s holds '%.60s'; expected %s", label,
                         lc_rows_field(rows, column), expected);
}

bool lc_rows_number(LcRows *rows, size_t column, double *number)
{
    const char *text = lc_rows_field(rows, column);
    LcNumberKind kind = lc_parse_number(text, rows->layout.decimal_mark, number);
    if (kind == LC_NUMBER)
        return true;
    *number = NAN;
    if (kind == LC_AMBIGUOUS_NUMBER)
        return fail_field(rows, column, "a number whose mark cannot be one that groups thousands");
    return lc_is_missing(text) || fail_field(rows, column, "a number");
}

bool lc_rows_integer(LcRows *rows, size_t column, int64_t *integer)
{
    return lc_parse_integer(lc_rows_field(rows, column), rows->layout.decimal_mark, integer) ||
           fail_field(rows, column, "a whole number, in plain digits and not rounded");
}

const char *lc_rows_label(LcRows *rows, size_t column)
{
    return column < rows->fields.count
               ? lc_plain_label(rows->fields.at[column], rows->layout.decimal_mark)
               : "";
}

void lc_rows_drop(LcRows *rows, const char *reason)
{
    lc_report_drop(rows->report, reason, "line %zu", rows->lines->number);
}

bool lc_rows_finish(LcRows *rows, GError **error)
{
    lc_report_count(rows->report, "rows", rows->count);
    return lc_lines_finish(rows->lines, error);
}
