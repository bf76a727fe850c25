#include "formats/sample_column.h"

#include <math.h>

enum {
    MAX_MEASURE_LEVELS = 10, /* "18-25" and "2nd" are categories, but not if there are many such */
};

static const double PLINK_MISSING = -9;
static const double NEAR_PLINK_MISSING = -7;

static bool starts_like_number(const char *text)
{
    return g_ascii_isdigit(text[strspn(text, "+-.<>~($ ")]);
}

static uint32_t read_text(LcColumnReader *reader, LcRows *rows, const char *text, uint32_t row)
{
    if (!reader->column.levels) {
        reader->column.levels = lc_names_new();
        reader->first_text_row = row;
        reader->first_text_line = rows->lines->number;
    }
    reader->n_texts++;
    reader->n_measures += starts_like_number(text);
    return lc_lines_add_name(rows->lines, reader->column.levels, text);
}

void lc_column_read(LcColumnReader *reader, LcRows *rows, uint32_t row)
{
    const char *text = lc_rows_field(rows, reader->field);
    double value = NAN;
    uint32_t level = LC_NONE;
    if (strcmp(text, "TRUE") == 0 || strcmp(text, "True") == 0)
        text = "1";
    else if (strcmp(text, "FALSE") == 0 || strcmp(text, "False") == 0)
        text = "0";
    if (lc_parse_number(text, rows->layout.decimal_mark, &value) == LC_NUMBER) {
        reader->n_numbers++;
        if (!reader->minus_nine_line && strcmp(text, "-9") == 0)
            reader->minus_nine_line = rows->lines->number;
        if (value < reader->lowest) {
            reader->lowest = value;
            reader->lowest_line = rows->lines->number;
        }
    } else {
        value = NAN;
        if (!lc_is_missing(text) && strcmp(text, "NONE") != 0)
            level = read_text(reader, rows, text, row);
    }
    if (LC_GROW(rows->lines, reader->column.values, row))
        reader->column.values[row] = value;
    if (reader->column.levels &&
        LC_GROW(rows->lines, reader->level_of, row - reader->first_text_row))
        reader->level_of[row - reader->first_text_row] = level;
}

/* -9 means missing, except among values near it. Returns false where that cannot be told. */
static bool resolve_minus_nine(LcColumnReader *reader, uint32_t n_rows)
{
    double *values = reader->column.values;
    for (uint32_t row = 0; row < n_rows; row++)
        if (values[row] <= NEAR_PLINK_MISSING && values[row] != PLINK_MISSING)
            return !reader->minus_nine_line;
    for (uint32_t row = 0; row < n_rows; row++) {
        if (values[row] == PLINK_MISSING) {
            values[row] = NAN;
            reader->n_numbers--;
        }
    }
    return true;
}

/* Whether -99, TASSEL's -999 or -9999 lies so far below all else that it must stand for a missing
 * value. */
static bool has_missing_code(const LcColumnReader *reader, uint32_t n_rows)
{
    double code = reader->lowest;
    if (code != -99 && code != -999 && code != -9999)
        return false;
    for (uint32_t row = 0; row < n_rows; row++)
        if (reader->column.values[row] != code && reader->column.values[row] < code / 2)
            return false;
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

/* Merges the levels that have the same level_key(), and returns each old level's new number. */
static uint32_t *merge_levels(LcSampleColumn *column)
{
    g_autoptr(LcNames) typed = g_steal_pointer(&column->levels);
    g_autoptr(LcNames) keys = lc_names_new();
    column->levels = lc_names_new();
    uint32_t *merged = g_new(uint32_t, lc_names_count(typed));
    for (uint32_t level = 0; level < lc_names_count(typed); level++) {
        g_autofree char *key = level_key(lc_names_get(typed, level));
        merged[level] = lc_names_add(keys, key);
        if (merged[level] == lc_names_count(column->levels))
            lc_names_add(column->levels, lc_names_get(typed, level));
    }
    return merged;
}

/* Gives every value a level, the few numbers among the text too. */
static void turn_into_levels(LcColumnReader *reader, uint32_t n_rows)
{
    g_autofree uint32_t *merged = merge_levels(&reader->column);
    double *values = reader->column.values;
    for (uint32_t row = 0; row < n_rows; row++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        uint32_t level =
            row < reader->first_text_row ? LC_NONE : reader->level_of[row - reader->first_text_row];
        if (level != LC_NONE)
            values[row] = merged[level];
        else if (!isnan(values[row]))
            values[row] = lc_names_add(reader->column.levels,
                                       g_ascii_formatd(text, sizeof text, "%.15g", values[row]));
    }
}

static bool holds_categories(const LcColumnReader *reader)
{
    uint32_t n_levels = lc_names_count(reader->column.levels);
    bool is_like_numbers =
        2 * (reader->n_measures + reader->n_numbers) > reader->n_texts + reader->n_numbers;
    bool is_varied = n_levels > MAX_MEASURE_LEVELS || n_levels == reader->n_texts;
    return reader->n_texts > reader->n_numbers && !(is_like_numbers && is_varied) &&
           !lc_is_number(lc_names_get(reader->column.levels, 0));
}

/* Why a column cannot be used as numbers. */
typedef struct {
    size_t line;
    const char *summary; /* what it holds, without the value, which is private */
    char *detail;        /* the value, and what to write instead; NULL if all is well */
} Fault;

static Fault find_fault(LcColumnReader *reader, uint32_t n_rows)
{
    bool is_minus_nine_clear = resolve_minus_nine(reader, n_rows);
    if (reader->column.levels) {
        const char *text = lc_names_get(reader->column.levels, 0);
        return (Fault){
            reader->first_text_line, "something that is not clearly a number",
            g_strdup_printf("'%.60s'; expected %s", text,
                            lc_is_number(text)
                                ? "a number whose mark cannot be one that groups thousands"
                                : "a number, or NA for a missing value")};
    }
    if (has_missing_code(reader, n_rows))
        return (Fault){reader->lowest_line, "what looks like a code for a missing value",
                       g_strdup_printf("%.0f far below its other values; write NA if it is missing",
                                       reader->lowest)};
    if (!is_minus_nine_clear)
        return (Fault){
            reader->minus_nine_line, "PLINK's code for a missing value, beside values near it",
            g_strdup(
                "-9 beside values near it; write NA if it is missing, or -9.0 if it is a value")};
    return (Fault){0};
}

static void report_column(const LcColumnReader *reader, Fault found, const LcSamples *samples,
                          LcReport *report)
{
    const LcSampleColumn *column = &reader->column;
    const char *usable_type = column->levels ? "text" : "numbers";
    bool is_ambiguous = column->fault && !column->levels;
    lc_report_text(report, "type", is_ambiguous ? "ambiguous" : usable_type);
    lc_report_count(report, "missing", samples->count - reader->n_numbers - reader->n_texts);
    if (column->levels)
        lc_report_count(report, "levels", lc_names_count(column->levels));
    if (is_ambiguous)
        lc_report_warn(report, "unusable_column",
                       "%s, line %zu: column %.60s cannot be used, since it holds %s",
                       samples->source, found.line, column->name, found.summary);
}

LcSampleColumn lc_column_finish(LcColumnReader *reader, const LcSamples *samples,
                                GStringChunk *strings, LcReport *report)
{
    LcSampleColumn *column = &reader->column;
    Fault found = find_fault(reader, samples->count);
    g_autofree char *detail = found.detail;
    if (detail) {
        g_autofree char *fault = g_strdup_printf("%s, line %zu: column %.60s holds %s",
                                                 samples->source, found.line, column->name, detail);
        g_autofree char *valid = g_utf8_make_valid(fault, -1);
        column->fault = g_string_chunk_insert(strings, valid);
    }
    if (column->levels && holds_categories(reader))
        turn_into_levels(reader, samples->count);
    else
        g_clear_pointer(&column->levels, lc_names_free);
    report_column(reader, found, samples, report);
    LcSampleColumn finished = *column;
    *column = (LcSampleColumn){0};
    return finished;
}

void lc_column_clear(void *reader)
{
    LcColumnReader *held = reader;
    g_free(held->column.values);
    lc_names_free(held->column.levels);
    g_free(held->level_of);
}
