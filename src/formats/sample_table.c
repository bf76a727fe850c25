/* Phenotypes, covariates and lists of samples. */
#include "formats/sample_table.h"

#include "formats/column_names.h"
#include "formats/readers.h"
#include "formats/sample_column.h"

#include <math.h>

enum {
    OXFORD_MISSING = 2,
    FAM_FIRST_TRAIT = 5,
    BED_NAME = 3,
    BED_STRAND = 5,
    MAX_REPORTED_COLUMNS = 200,
    FEWEST_SAMPLES_ACROSS = 25, /* more than the usual principal components */
};

/* TASSEL's types of columns, in the order of LcColumnUse. */
#define TASSEL_TYPES "taxa|data|covariate|factor"

static const LcRowsFormat FORMAT = {.known_names = LC_FAMILY_NAMES "|" LC_INDIVIDUAL_NAMES
                                                                   "|taxa|chr|chrom|chromosome",
                                    .has_free_names = true};

typedef struct {
    LcRows *rows;
    LcSampleTable *table;
    size_t family, individual;
    size_t n_bed_columns; /* before the samples of a BED; or 0 */
    GStrv types;          /* TASSEL's; or NULL */
    GArray *columns;      /* of LcColumnReader */
    LcNames *keys;        /* numbered like the samples */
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

/* TASSEL has a row of the columns' types above their names. */
static void take_tassel_types(Parser *parser)
{
    LcRows *rows = parser->rows;
    size_t n_types = 0;
    for (size_t field = 0; rows->header && rows->header[field]; field++) {
        if (lc_is_number(lc_rows_preview(rows, 0, field)))
            return;
        n_types += lc_is_named(rows->header[field], TASSEL_TYPES);
    }
    size_t taxa = lc_rows_column(rows, "taxa");
    GPtrArray *preview = rows->layout.preview;
    if (taxa == LC_NO_COLUMN || n_types < 2 || preview->len < 2 ||
        g_strv_length(preview->pdata[0]) < rows->layout.n_columns || !lc_rows_next(rows))
        return;
    rows->count = 0;
    parser->types = rows->header;
    parser->individual = taxa;
    rows->header = rows->layout.header = g_ptr_array_steal_index(preview, 0);
}

/* The phenotypes of QTLtools and tensorQTL: a row for each, with its place and name, perhaps a
 * group and a strand, and then a column for each sample. */
static void find_bed_columns(Parser *parser)
{
    LcRows *rows = parser->rows;
    if (lc_rows_column(rows, LC_CHROMOSOME_NAMES) != 0 ||
        lc_rows_column(rows, LC_START_NAMES) != 1 || lc_rows_column(rows, LC_END_NAMES) != 2 ||
        rows->layout.n_columns <= BED_NAME + 1)
        return;
    parser->individual = BED_NAME;
    parser->n_bed_columns =
        1 + (lc_rows_column(rows, "strand|strd") == BED_STRAND ? BED_STRAND : BED_NAME);
}

static void find_id_columns(Parser *parser, bool is_list)
{
    LcRows *rows = parser->rows;
    take_tassel_types(parser);
    find_bed_columns(parser);
    if (parser->individual != LC_NO_COLUMN)
        return;
    if (strcmp(lc_rows_preview(rows, 0, 0), lc_rows_preview(rows, 0, 1)) != 0)
        lc_rows_guess_header(rows);
    /* Oxford's ID_1 and ID_2 mark no line as the header, since samples have such names too. */
    parser->family = lc_rows_column(rows, LC_FAMILY_NAMES "|id1");
    parser->individual = lc_rows_column(rows, "iid|id2|" LC_INDIVIDUAL_NAMES);
    if (parser->individual != LC_NO_COLUMN)
        return;
    /* An FID alone stands for the IID too. But a bare list of FIDs may mean whole families. */
    if (parser->family != LC_NO_COLUMN && rows->layout.n_required == 1)
        lc_rows_require(rows, LC_INDIVIDUAL_NAMES, "the samples' own ids");
    if (parser->family != LC_NO_COLUMN) {
        parser->individual = parser->family;
    } else if (starts_with_two_ids(rows, is_list)) {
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

/* PLINK's PAT and MAT follow the IID. Without an FID, a lone MAT may be a plant's maturity. */
static bool is_parent(const Parser *parser, size_t field)
{
    const LcRows *rows = parser->rows;
    bool is_pedigree =
        parser->family != LC_NO_COLUMN || lc_rows_column(rows, "pat") == parser->individual + 1;
    return is_pedigree && field <= parser->individual + 2 &&
           lc_is_named(rows->header[field], LC_PARENT_NAMES);
}

static bool holds_values(const Parser *parser, size_t field)
{
    const LcRows *rows = parser->rows;
    if (field == parser->family || field == parser->individual || field < parser->n_bed_columns ||
        (field == OXFORD_MISSING && is_oxford(rows)))
        return false;
    if (!rows->header)
        return field >= FAM_FIRST_TRAIT || !lc_file_has_suffix(rows->lines->stream->file, ".fam");
    return (field > 0 || !lc_rows_have_row_names(rows)) &&
           !lc_is_named(rows->header[field], LC_INDIVIDUAL_NAMES) && !is_parent(parser, field);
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
        if (parser->types && lc_is_named(parser->types[field], TASSEL_TYPES))
            reader.column.role = (LcColumnUse)lc_name_rank(parser->types[field], TASSEL_TYPES);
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
                                 "the %s '%.60s' has a row already; expected one row for each, "
                                 "with its id in column %zu",
                                 parser->n_bed_columns ? "trait" : "sample", individual,
                                 parser->individual + 1);
        lc_rows_drop(rows, "repeated_samples");
        return false;
    }
    size_t count = (size_t)samples->count + 1;
    if (!lc_lines_check_limit(rows->lines, count, LC_MAX_SAMPLES, "samples") ||
        (parser->n_bed_columns &&
         !lc_lines_check_limit(rows->lines, count, LC_MAX_TABLE_COLUMNS, "traits")) ||
        !LC_GROW(rows->lines, parser->table->lines, samples->count) ||
        !lc_lines_check_limit(rows->lines, count * parser->columns->len, LC_MAX_TABLE_CELLS,
                              "values") ||
        !LC_GROW(rows->lines, samples->ids, samples->count))
        return false;
    GStringChunk *strings = parser->table->strings;
    parser->table->lines[samples->count] = rows->lines->number;
    samples->ids[samples->count++] = (LcSampleId){
        .family = parser->family == LC_NO_COLUMN ? NULL : g_string_chunk_insert(strings, family),
        .individual = g_string_chunk_insert(strings, individual),
    };
    return true;
}

static bool is_blank(const LcSampleColumn *column, uint32_t n_rows)
{
    for (uint32_t row = 0; row < n_rows; row++)
        if (!isnan(column->values[row]))
            return false;
    return !column->levels;
}

static void finish_columns(Parser *parser)
{
    LcSampleTable *table = parser->table;
    table->columns = g_new(LcSampleColumn, parser->columns->len);
    for (guint i = 0; i < parser->columns->len; i++) {
        LcColumnReader *reader = &g_array_index(parser->columns, LcColumnReader, i);
        /* A separator at the end of each row makes no column. */
        if (reader->field < parser->rows->layout.n_required ||
            !is_blank(&reader->column, table->samples.count))
            table->columns[table->n_columns++] = lc_column_finish(reader, table->samples.count);
    }
    if (!parser->rows->header || parser->family != LC_NO_COLUMN || table->n_columns == 0 ||
        table->samples.count > LC_MAX_TABLE_COLUMNS)
        return;
    LcSamples *across = table->samples.across = g_new(LcSamples, 1);
    *across = (LcSamples){table->samples.source, g_new(LcSampleId, table->n_columns)};
    for (; across->count < table->n_columns; across->count++)
        across->ids[across->count] = (LcSampleId){NULL, table->columns[across->count].name};
}

/* Makes the columns the samples, and the rows the columns. */
static void turn(LcSampleTable *table, LcReport *report)
{
    LcSampleColumn *columns = g_new(LcSampleColumn, table->samples.count);
    for (uint32_t row = 0; row < table->samples.count; row++)
        columns[row] = lc_column_of_row(table, row);
    for (size_t i = 0; i < table->n_columns; i++)
        lc_sample_column_clear(&table->columns[i]);
    g_free(table->columns);
    g_free(table->samples.ids);
    g_autofree LcSamples *across = table->samples.across;
    table->columns = columns;
    table->n_columns = table->samples.count;
    table->samples = *across;
    lc_report_flag(report, "samples_in_columns", true);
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
    Parser parser = {rows, table, LC_NO_COLUMN, LC_NO_COLUMN, .columns = columns, .keys = keys};
    find_id_columns(&parser, is_list);
    if (!is_list || parser.n_bed_columns)
        find_value_columns(&parser);
    g_strfreev(parser.types);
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
    table->has_iid_column = lc_rows_column(rows, "iid") != LC_NO_COLUMN;
    finish_columns(&parser);
    if (parser.n_bed_columns && table->samples.across)
        turn(table, report);
    while (is_list && table->n_columns > 0)
        lc_sample_column_clear(&table->columns[--table->n_columns]);
    return g_steal_pointer(&table);
}

static bool look_like_samples(const LcSamples *names)
{
    uint32_t n_numbered = 0;
    for (uint32_t i = 0; names && i < names->count; i++)
        n_numbered += strpbrk(names->ids[i].individual, "0123456789") != NULL;
    return n_numbered >= FEWEST_SAMPLES_ACROSS && n_numbered > names->count / 2;
}

void lc_sample_table_settle(LcSampleTable *table, const LcSamples *genotyped, const GArray *codes,
                            LcReport *report)
{
    if (table->is_settled)
        return;
    table->is_settled = true;
    if (genotyped && lc_samples_lie_across(genotyped, &table->samples))
        turn(table, report);
    table->columns_may_be_samples = !genotyped && look_like_samples(table->samples.across);
    if (table->columns_may_be_samples)
        lc_report_flag(report, "columns_may_be_samples", true);
    lc_report_count(report, "samples", table->samples.count);
    g_autoptr(LcReport) unshown = lc_report_new();
    for (size_t i = 0; i < table->n_columns; i++) {
        LcSampleColumn *column = &table->columns[i];
        lc_column_settle(
            column, table, codes,
            i < MAX_REPORTED_COLUMNS
                ? lc_report_section(lc_report_section(report, "by_column"), column->name)
                : unshown);
    }
    lc_report_count(report, "columns", table->n_columns);
}

static LcSampleTable *settled(LcSampleTable *table, LcReport *report)
{
    if (table)
        lc_sample_table_settle(table, NULL, NULL, report);
    return table;
}

LcSampleTable *lc_read_sample_cells(const LcFile *file, LcReport *report, GError **error)
{
    return read_table(file, false, report, error);
}

LcSampleTable *lc_read_sample_table(const LcFile *file, LcReport *report, GError **error)
{
    return settled(read_table(file, false, report, error), report);
}

LcSampleTable *lc_read_sample_list(const LcFile *file, LcReport *report, GError **error)
{
    return settled(read_table(file, true, report, error), report);
}
