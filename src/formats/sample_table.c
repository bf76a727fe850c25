/* Phenotypes, covariates and lists of samples. */
#include "formats/column_names.h"
#include "formats/readers.h"
#include "formats/sample_column.h"

enum {
    OXFORD_MISSING = 2,
    FAM_FIRST_TRAIT = 5,
    MAX_REPORTED_COLUMNS = 200,
};

static const LcRowsFormat FORMAT = {.known_names = LC_FAMILY_NAMES "|" LC_INDIVIDUAL_NAMES,
                                    .has_free_names = true};

typedef struct {
    LcRows *rows;
    LcSampleTable *table;
    size_t family, individual;
    GArray *columns; /* of LcColumnReader */
    LcNames *keys;   /* numbered like the samples */
} Parser;

static bool is_fraction(const char *text)
{
    int64_t integer = 0;
    return lc_is_number(text) && strpbrk(text, ".,") &&
           !(lc_parse_integer(text, '.', &integer) && integer > 1);
}

static bool has_equal_columns(const LcRows *rows)
{
    const char *first = NULL;
    for (size_t row = 0; (first = lc_rows_preview(rows, row, 0)); row++)
        if (strcmp(first, lc_rows_preview(rows, row, 1)) != 0)
            return false;
    return true;
}

/* Without names to go by: PLINK's FID and IID come first, unless the second column holds values. */
static bool starts_with_two_ids(const LcRows *rows, bool is_list)
{
    if (rows->layout.n_required < 2)
        return false;
    if (has_equal_columns(rows))
        return true;
    if (rows->header || lc_rows_mostly(rows, 1, is_fraction))
        return false;
    return is_list || rows->layout.n_required > 2 || !lc_rows_mostly(rows, 1, lc_is_number) ||
           lc_rows_count_distinct(rows, 0) < rows->layout.preview->len;
}

/* Under a header with no known name, the ids come first, or second after the rows' numbers. */
static size_t skip_row_numbers(LcRows *rows)
{
    bool has_row_names = lc_rows_have_row_names(rows);
    bool is_numbered =
        has_row_names ? lc_rows_mostly(rows, 0, lc_is_digits) : lc_rows_are_counted(rows);
    if (!is_numbered || lc_rows_mostly(rows, 1, is_fraction) ||
        lc_rows_count_distinct(rows, 1) < rows->layout.preview->len)
        return 0;
    bool is_text = !lc_rows_mostly(rows, 1, lc_is_number);
    if (has_row_names && is_text)
        return 1;
    if (is_text || rows->layout.n_required > 2)
        lc_lines_fail(rows->lines,
                      "the samples' ids could be in column 1 or, if that numbers the rows, in "
                      "column 2; name the right one IID");
    return 0;
}

static void find_id_columns(Parser *parser, bool is_list)
{
    LcRows *rows = parser->rows;
    if (strcmp(lc_rows_preview(rows, 0, 0), lc_rows_preview(rows, 0, 1)) != 0)
        lc_rows_guess_header(rows);
    /* Oxford's ID_1 and ID_2 mark no line as the header, since samples have such names too. */
    parser->family = lc_rows_column(rows, LC_FAMILY_NAMES "|id1");
    parser->individual = lc_rows_column(rows, "iid|id2|" LC_INDIVIDUAL_NAMES);
    if (parser->individual != LC_NO_COLUMN)
        return;
    if (parser->family != LC_NO_COLUMN)
        lc_rows_require(rows, LC_INDIVIDUAL_NAMES, "the samples' own ids");
    if (starts_with_two_ids(rows, is_list)) {
        parser->family = 0;
        parser->individual = 1;
    } else {
        parser->individual = rows->header ? skip_row_numbers(rows) : 0;
    }
}

/* The .sample that comes with BGEN has a column `missing`, and the columns' types as its first row.
 */
static bool is_oxford(const LcRows *rows)
{
    return lc_rows_column(rows, "id1") == 0 && lc_rows_column(rows, "missing") == OXFORD_MISSING &&
           strcmp(lc_rows_preview(rows, 0, 1), "0") == 0;
}

static bool holds_values(const Parser *parser, size_t field)
{
    const LcRows *rows = parser->rows;
    if (field == parser->family || field == parser->individual ||
        (field == OXFORD_MISSING && is_oxford(rows)))
        return false;
    if (!rows->header)
        return field >= FAM_FIRST_TRAIT || !lc_file_has_suffix(rows->lines->stream->file, ".fam");
    return (field > 0 || !lc_rows_have_row_names(rows)) &&
           !lc_is_named(rows->header[field], LC_INDIVIDUAL_NAMES) &&
           (parser->family == LC_NO_COLUMN || field > parser->individual + 2 ||
            !lc_is_named(rows->header[field], LC_PARENT_NAMES));
}

static void find_value_columns(Parser *parser)
{
    LcRows *rows = parser->rows;
    if (!lc_lines_check_limit(rows->lines, rows->layout.n_columns, LC_MAX_TABLE_COLUMNS, "columns"))
        return;
    g_autoptr(LcNames) names = lc_names_new();
    for (size_t field = 0; field < rows->layout.n_columns; field++) {
        if (!holds_values(parser, field)) {
            if (field != parser->family && field != parser->individual && rows->header &&
                *rows->header[field])
                lc_report_drop(rows->report, "columns_that_are_no_trait", "%.60s",
                               rows->header[field]);
            continue;
        }
        g_autofree char *numbered = g_strdup_printf("column%zu", field + 1);
        const char *name = rows->header && *rows->header[field] ? rows->header[field] : numbered;
        if (lc_lines_add_name(rows->lines, names, name) != parser->columns->len) {
            lc_lines_fail(rows->lines, "two columns are named '%.60s'", name);
            return;
        }
        LcColumnReader reader = {
            .field = field, .column.name = g_string_chunk_insert(parser->table->strings, name)};
        g_array_append_val(parser->columns, reader);
    }
}

static bool add_sample(Parser *parser)
{
    LcRows *rows = parser->rows;
    LcSamples *samples = &parser->table->samples;
    const char *individual = lc_rows_field(rows, parser->individual);
    const char *family =
        *lc_rows_field(rows, parser->family) ? lc_rows_field(rows, parser->family) : "0";
    if (!*individual || strcmp(individual, "-") == 0 || (rows->count == 1 && is_oxford(rows))) {
        lc_rows_drop(rows, "rows_without_id");
        return false;
    }
    g_autofree char *key = g_strjoin("\t", family, individual, NULL);
    if (lc_lines_add_name(rows->lines, parser->keys, key) != samples->count) {
        if (parser->columns->len > 0)
            return lc_lines_fail(rows->lines,
                                 "the sample '%.60s' has a row already; expected one row for each "
                                 "sample, with its id in column %zu",
                                 individual, parser->individual + 1);
        lc_rows_drop(rows, "repeated_samples");
        return false;
    }
    size_t count = (size_t)samples->count + 1;
    if (!lc_lines_check_limit(rows->lines, count, LC_MAX_SAMPLES, "samples") ||
        !lc_lines_check_limit(rows->lines, count * parser->columns->len, LC_MAX_TABLE_CELLS,
                              "values") ||
        !LC_GROW(rows->lines, samples->ids, samples->count))
        return false;
    GStringChunk *strings = parser->table->strings;
    samples->ids[samples->count++] = (LcSampleId){
        .family = parser->family == LC_NO_COLUMN ? NULL : g_string_chunk_insert(strings, family),
        .individual = g_string_chunk_insert(strings, individual),
    };
    return true;
}

static void finish_columns(Parser *parser, LcReport *report)
{
    LcSampleTable *table = parser->table;
    g_autoptr(LcReport) unshown = lc_report_new();
    table->columns = g_new(LcSampleColumn, parser->columns->len);
    for (guint i = 0; i < parser->columns->len; i++) {
        LcColumnReader *reader = &g_array_index(parser->columns, LcColumnReader, i);
        /* A separator at the end of each row makes no column. */
        if (reader->field >= parser->rows->layout.n_required &&
            reader->n_numbers + reader->n_texts == 0)
            continue;
        LcReport *section =
            i < MAX_REPORTED_COLUMNS
                ? lc_report_section(lc_report_section(report, "by_column"), reader->column.name)
                : unshown;
        table->columns[table->n_columns++] =
            lc_column_finish(reader, &table->samples, table->strings, section);
    }
}

static LcSampleTable *read_table(const LcFile *file, bool is_list, LcReport *report, GError **error)
{
    g_autoptr(LcRows) rows = lc_rows_open(file, &FORMAT, report, error);
    if (!rows)
        return NULL;
    g_autoptr(LcSampleTable) table = g_new0(LcSampleTable, 1);
    table->strings = g_string_chunk_new(4096);
    table->samples.source = g_string_chunk_insert(table->strings, file->name);
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(LcColumnReader));
    g_array_set_clear_func(columns, lc_column_clear);
    g_autoptr(LcNames) keys = lc_names_new();
    Parser parser = {.rows = rows, .table = table, .columns = columns, .keys = keys};
    find_id_columns(&parser, is_list);
    if (!is_list)
        find_value_columns(&parser);
    lc_report_text(report, "format", columns->len ? "sample table" : "sample list");
    while (lc_rows_next(rows))
        for (guint i = add_sample(&parser) ? 0 : columns->len; i < columns->len; i++)
            lc_column_read(&g_array_index(columns, LcColumnReader, i), rows,
                           table->samples.count - 1);
    if (table->samples.count == 0)
        lc_lines_fail(rows->lines, "found no row with a sample's id");
    if (!lc_rows_finish(rows, error))
        return NULL;
    lc_report_flag(report, "header", rows->header != NULL);
    lc_report_text(report, "ids", parser.family == LC_NO_COLUMN ? "IID" : "FID and IID");
    lc_report_count(report, "samples", table->samples.count);
    finish_columns(&parser, report);
    lc_report_count(report, "columns", table->n_columns);
    return g_steal_pointer(&table);
}

LcSampleTable *lc_read_sample_table(const LcFile *file, LcReport *report, GError **error)
{
    return read_table(file, false, report, error);
}

LcSampleTable *lc_read_sample_list(const LcFile *file, LcReport *report, GError **error)
{
    return read_table(file, true, report, error);
}
