#include "formats/sample_column.h"

#include "formats/decimal_mark.h"
#include "locinet/missing_codes.h"

#include <math.h>

enum {
    MAX_MEASURE_LEVELS = 10, /* "18-25" and "2nd" are categories, but not if there are many such */
};

static const double PLINK_MISSING = -9;
static const double NEAR_PLINK_MISSING = -7;

/* The text of a cell that holds no number and is not missing; or NULL. */
static const char *text_at(const LcSampleColumn *column, size_t row)
{
    return column->levels && column->level_of[row] != LC_NONE
               ? lc_names_get(column->levels, column->level_of[row])
               : NULL;
}

static void read_text(LcSampleColumn *column, LcLines *lines, const char *text, uint32_t row)
{
    if (text && !column->levels) {
        column->levels = lc_names_new();
        for (uint32_t above = 0; above < row && LC_GROW(lines, column->level_of, above); above++)
            column->level_of[above] = LC_NONE;
    }
    if (column->levels && LC_GROW(lines, column->level_of, row))
        column->level_of[row] = text ? lc_lines_add_name(lines, column->levels, text) : LC_NONE;
}

void lc_column_read(LcColumnReader *reader, LcRows *rows, uint32_t row)
{
    const char *text = lc_rows_field(rows, reader->field);
    double value = NAN;
    if (strcmp(text, "TRUE") == 0 || strcmp(text, "True") == 0)
        text = "1";
    else if (strcmp(text, "FALSE") == 0 || strcmp(text, "False") == 0)
        text = "0";
    bool is_number = lc_parse_number(text, rows->layout.decimal_mark, &value) == LC_NUMBER;
    if (is_number && !reader->shows_point && strchr(text, '.'))
        reader->shows_point = lc_shown_decimal_mark(text) == '.';
    if (is_number && !reader->shows_comma && strchr(text, ','))
        reader->shows_comma = lc_shown_decimal_mark(text) == ',';
    reader->column.has_plain_minus_nine |= strcmp(text, "-9") == 0;
    if (LC_GROW(rows->lines, reader->column.values, row))
        reader->column.values[row] = is_number ? value : NAN;
    bool is_text = !is_number && !lc_is_missing(text) && strcmp(text, "NONE") != 0;
    read_text(&reader->column, rows->lines, is_text ? text : NULL, row);
}

LcSampleColumn lc_column_finish(LcColumnReader *reader, uint32_t n_rows)
{
    LcSampleColumn column = reader->column;
    reader->column = (LcSampleColumn){0};
    /* The column's own numbers say what -1,743 is, whatever mark the table has otherwise. */
    for (uint32_t row = 0; reader->shows_point != reader->shows_comma && row < n_rows; row++) {
        const char *text = text_at(&column, row);
        double value = 0;
        if (text && lc_parse_number(text, reader->shows_comma ? ',' : '.', &value) == LC_NUMBER) {
            column.values[row] = value;
            column.level_of[row] = LC_NONE;
        }
    }
    return column;
}

void lc_column_clear(void *reader)
{
    lc_sample_column_clear(&((LcColumnReader *)reader)->column);
}

LcSampleColumn lc_column_of_row(const LcSampleTable *table, uint32_t row)
{
    LcSampleColumn column = {.name = table->samples.ids[row].individual,
                             .values = g_new(double, table->n_columns),
                             .line = table->lines[row]};
    for (size_t c = 0; c < table->n_columns; c++) {
        const LcSampleColumn *from = &table->columns[c];
        const char *text = text_at(from, row);
        column.values[c] = from->values[row];
        column.has_plain_minus_nine |=
            from->has_plain_minus_nine && from->values[row] == PLINK_MISSING;
        if (text && !column.levels) {
            column.levels = lc_names_new();
            column.level_of = g_new(uint32_t, table->n_columns);
            for (size_t i = 0; i < table->n_columns; i++)
                column.level_of[i] = LC_NONE;
        }
        if (text)
            column.level_of[c] = lc_names_add(column.levels, text);
    }
    return column;
}

/* A column that is being settled. */
typedef struct {
    LcSampleColumn *column;
    const LcSampleTable *table;
    uint32_t n_rows;
    const GArray *codes;
    LcReport *report;
} Settling;

static double number_in(const LcValueCode *code)
{
    double number = 0;
    return lc_parse_number(code->code, '.', &number) == LC_NUMBER ? number : NAN;
}

/* What the user says of a number or a text. A word on this column goes before one on all. */
static const LcValueCode *find_code(const Settling *settling, double number, const char *text)
{
    const LcValueCode *found = NULL;
    for (guint i = 0; settling->codes && i < settling->codes->len; i++) {
        const LcValueCode *code = &g_array_index(settling->codes, LcValueCode, i);
        bool applies =
            code->column ? g_ascii_strcasecmp(code->column, settling->column->name) == 0 : !found;
        if (applies && (text ? g_str_equal(text, code->code) : number == number_in(code)))
            found = code;
    }
    return found;
}

static void remove_declared(const Settling *settling)
{
    LcSampleColumn *column = settling->column;
    uint32_t n_removed = 0;
    for (guint i = 0; settling->codes && i < settling->codes->len; i++) {
        const LcValueCode *code = &g_array_index(settling->codes, LcValueCode, i);
        double number = number_in(code);
        if (!code->is_missing ||
            find_code(settling, number, isnan(number) ? code->code : NULL) != code)
            continue;
        for (uint32_t row = 0; row < settling->n_rows; row++) {
            if (column->values[row] != number && g_strcmp0(text_at(column, row), code->code) != 0)
                continue;
            column->values[row] = NAN;
            if (column->levels)
                column->level_of[row] = LC_NONE;
            n_removed++;
        }
    }
    if (n_removed > 0)
        lc_report_count(settling->report, "declared_missing", n_removed);
}

/* -9 means missing, except among values near it. Returns false where that cannot be told. */
static bool resolve_minus_nine(const Settling *settling)
{
    double *values = settling->column->values;
    if (find_code(settling, PLINK_MISSING, NULL))
        return true;
    for (uint32_t row = 0; row < settling->n_rows; row++)
        if (values[row] <= NEAR_PLINK_MISSING && values[row] != PLINK_MISSING)
            return !settling->column->has_plain_minus_nine;
    for (uint32_t row = 0; row < settling->n_rows; row++)
        values[row] = values[row] == PLINK_MISSING ? NAN : values[row];
    return true;
}

/* "Urban" and "urban." are one word, and so are M and m; but AA, Aa and aa are three genotypes. */
static char *level_key(const char *level)
{
    size_t length = strlen(level);
    if (length <= 2 && !lc_is_named(level, "m|f|y|n|no"))
        return g_strdup(level);
    g_autofree char *normal =
        g_utf8_normalize(level, (gssize)length - (level[length - 1] == '.'), G_NORMALIZE_NFKC);
    return g_utf8_casefold(normal, -1);
}

/* Gives every value a level, the few numbers among the text too. Texts with the same level_key()
 * share one. */
static void turn_into_levels(LcSampleColumn *column, uint32_t n_rows)
{
    g_autoptr(LcNames) keys = lc_names_new();
    LcNames *levels = lc_names_new();
    for (uint32_t row = 0; row < n_rows; row++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        const char *text =
            isnan(column->values[row])
                ? text_at(column, row)
                : g_ascii_formatd(number, sizeof number, "%.15g", column->values[row]);
        if (!text)
            continue;
        g_autofree char *key = level_key(text);
        uint32_t level = lc_names_add(keys, key);
        if (level == lc_names_count(levels))
            lc_names_add(levels, text);
        column->values[row] = level;
    }
    lc_names_free(column->levels);
    column->levels = levels;
}

typedef struct {
    uint32_t n_numbers, n_texts;
    uint32_t n_measures; /* texts that start like a number, such as "12 cm" */
    uint32_t first_text; /* its row */
} Tally;

static Tally count_cells(const LcSampleColumn *column, uint32_t n_rows)
{
    Tally tally = {0};
    for (uint32_t row = 0; row < n_rows; row++) {
        const char *text = text_at(column, row);
        tally.n_numbers += isnan(column->values[row]) ? 0 : 1;
        if (text && tally.n_texts++ == 0)
            tally.first_text = row;
        tally.n_measures += text && g_ascii_isdigit(text[strspn(text, "+-.<>~($ ")]);
    }
    return tally;
}

static bool holds_categories(const LcSampleColumn *column, Tally tally)
{
    if (tally.n_texts <= tally.n_numbers)
        return false;
    uint32_t n_levels = lc_names_count(column->levels);
    bool is_like_numbers =
        2 * (tally.n_measures + tally.n_numbers) > tally.n_texts + tally.n_numbers;
    bool is_varied = n_levels > MAX_MEASURE_LEVELS || n_levels == tally.n_texts;
    return !(is_like_numbers && is_varied) && !lc_is_number(text_at(column, tally.first_text));
}

/* Why a column cannot be used as numbers. */
typedef struct {
    uint32_t row;
    const char *summary; /* what it holds, without the value, which is private */
    char *detail;        /* the value, and what to do; NULL if all is well */
} Fault;

static Fault fault_of_text(const LcSampleColumn *column, uint32_t row)
{
    const char *text = text_at(column, row);
    return (Fault){row, "something that is not clearly a number",
                   g_strdup_printf("'%.60s'; expected %s", text,
                                   lc_is_number(text)
                                       ? "a number whose mark cannot be one that groups thousands"
                                       : "a number, or NA for a missing value")};
}

static Fault fault_of_code(LcSampleColumn *column, double code, const char *where)
{
    uint32_t row = 0;
    while (column->values[row] != code)
        row++;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", code);
    column->has_doubtful_code = true;
    return (Fault){
        row, "what may be a code for a missing value; a job's value_codes can settle that",
        g_strdup_printf("%s %s, which may be a code for a missing value; set value_codes "
                        "to '%.60s:%s=missing' or '%.60s:%s=real'",
                        text, where, column->name, text, column->name, text)};
}

static Fault find_doubtful_code(const Settling *settling, bool is_minus_nine_clear)
{
    double codes[LC_MAX_MISSING_CODES];
    size_t count = lc_find_missing_codes(settling->column->values, settling->n_rows, codes);
    for (size_t i = 0; i < count; i++)
        if (!find_code(settling, codes[i], NULL))
            return fault_of_code(settling->column, codes[i], "apart from its other values");
    return is_minus_nine_clear
               ? (Fault){0}
               : fault_of_code(settling->column, PLINK_MISSING, "beside values near it");
}

static void note_fault(const Settling *settling, Fault found)
{
    LcSampleColumn *column = settling->column;
    const char *source = settling->table->samples.source;
    size_t line = column->line ? column->line : settling->table->lines[found.row];
    g_autofree char *fault = g_strdup_printf("%s, line %zu: column %.60s holds %s", source, line,
                                             column->name, found.detail);
    g_autofree char *valid = g_utf8_make_valid(fault, -1);
    column->fault = g_string_chunk_insert(settling->table->strings, valid);
    /* A job refuses a doubtful code where it matters. A sample may well have text and numbers. */
    if (!column->levels && !(column->has_doubtful_code && settling->codes) &&
        !settling->table->columns_may_be_samples)
        lc_report_warn(settling->report, "unusable_column",
                       "%s, line %zu: column %.60s cannot be used, since it holds %s", source, line,
                       column->name, found.summary);
}

/* More than two whole numbers under a name such as replicate_id or PlotID. */
static bool holds_ids(const LcSampleColumn *column, uint32_t n_rows)
{
    size_t length = strlen(column->name);
    if (length < 3 || g_ascii_strcasecmp(column->name + length - 2, "id") != 0 ||
        !g_regex_match_simple("[^A-Za-z][iI][dD]$|[a-z]I[dD]$", column->name, G_REGEX_RAW, 0))
        return false;
    double seen[2] = {NAN, NAN};
    bool has_more = false;
    for (uint32_t row = 0; row < n_rows; row++) {
        double value = column->values[row];
        if (value > floor(value))
            return false;
        if (isnan(value) || value == seen[0] || value == seen[1])
            continue;
        has_more |= !isnan(seen[1]);
        seen[!isnan(seen[0])] = value;
    }
    return has_more;
}

void lc_column_settle(LcSampleColumn *column, const LcSampleTable *table, const GArray *codes,
                      LcReport *report)
{
    uint32_t n_rows = table->samples.count;
    Settling settling = {column, table, n_rows, codes, report};
    remove_declared(&settling);
    bool is_minus_nine_clear = resolve_minus_nine(&settling);
    Tally tally = count_cells(column, n_rows);
    Fault found = tally.n_texts > 0 ? fault_of_text(column, tally.first_text)
                                    : find_doubtful_code(&settling, is_minus_nine_clear);
    if (holds_categories(column, tally))
        turn_into_levels(column, n_rows);
    else
        g_clear_pointer(&column->levels, lc_names_free);
    g_clear_pointer(&column->level_of, g_free);
    if (found.detail)
        note_fault(&settling, found);
    g_free(found.detail);
    if (column->role == LC_COLUMN_ANY && !column->levels && holds_ids(column, n_rows))
        column->role = LC_COLUMN_ID;
    lc_report_text(report, "type",
                   column->levels  ? "text"
                   : column->fault ? "ambiguous"
                                   : "numbers");
    lc_report_count(report, "missing", n_rows - tally.n_numbers - tally.n_texts);
    if (column->levels)
        lc_report_count(report, "levels", lc_names_count(column->levels));
}
