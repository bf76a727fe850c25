#include "formats/plink_lists.h"

#include "formats/rows.h"

enum {
    FEWEST_COLUMNS = 5 /* a .fam may lack its trait, and a .bim its genetic distance */
};

/* The calls go by the order of their lines, so no line may be taken for a title or a comment. */
static const LcRowsFormat FAM_FORMAT = {
    .known_names = "fid|iid", .min_columns = FEWEST_COLUMNS, .has_only_rows = true};
static const LcRowsFormat BIM_FORMAT = {
    .known_names = "chr|chrom", .min_columns = FEWEST_COLUMNS, .has_only_rows = true};

/* A list of either version. */
typedef struct {
    LcLines *lines;
    LcRows *rows;     /* of PLINK 1; it owns the lines */
    LcFields own;     /* of PLINK 2 */
    size_t n_columns; /* that each row must have */
    char **fields;    /* of the current row, or of PLINK 2's header */
    const char *build;
} List;

static void list_clear(List *list)
{
    if (!list->rows)
        lc_lines_free(list->lines);
    lc_rows_free(list->rows);
    lc_fields_clear(&list->own);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(List, list_clear)

/* Spaces separate fields as tabs do, except in a row that has all its tabs. */
static void split(List *list, char *line)
{
    size_t length = list->lines->length, n_tabs = 0;
    for (size_t i = 0; i < length; i++)
        n_tabs += line[i] == '\t';
    bool has_all_tabs = n_tabs > 0 && n_tabs + 1 == list->n_columns && line[strspn(line, "\t ")];
    lc_fields_split(&list->own, line, length, has_all_tabs ? '\t' : ' ');
    list->fields = list->own.at;
}

/* PLINK 2's header is the first line that starts with one of the format's names. Any number of
 * others may stand above it, as in a VCF. */
static bool find_header(List *list, const LcRowsFormat *format, const char *example)
{
    for (char *line; (line = lc_lines_next(list->lines)) && (*line == '#' || !*line);) {
        list->build = lc_vcf_find_build(line, list->build);
        split(list, line);
        if (list->own.count > 0 && line[1] != '#' && lc_is_named(line, format->known_names)) {
            list->n_columns = list->own.count;
            return true;
        }
    }
    return lc_lines_fail(list->lines, "expected a header such as %s, separated by tabs or spaces",
                         example);
}

static bool open_list(List *list, const LcFile *file, const LcRowsFormat *format,
                      const char *example, const char *columns, LcReport *report, GError **error)
{
    if (!(list->lines = lc_lines_open(file, error)))
        return false;
    const char *start = lc_lines_peek(list->lines);
    if (start[strspn(start, "\n")] == '#' && !lc_file_has_suffix(file, ".fam") &&
        !lc_file_has_suffix(file, ".bim"))
        return find_header(list, format, example) || lc_lines_finish(list->lines, error);
    if (!(list->rows = lc_rows_new(g_steal_pointer(&list->lines), format, report, error)))
        return false;
    list->lines = list->rows->lines;
    list->n_columns = list->rows->layout.n_required;
    if (list->rows->header && lc_file_has_suffix(file, ".pvar"))
        return lc_fail(error, LC_ERROR_INPUT, "%s has a header without its #; expected %s",
                       file->name, example);
    return list->n_columns >= FEWEST_COLUMNS ||
           lc_fail(error, LC_ERROR_INPUT, "%s has %zu columns; expected %s, or a header such as %s",
                   file->name, list->n_columns, columns, example);
}

static bool next_row(List *list)
{
    if (list->rows) {
        bool has_row = lc_rows_next(list->rows);
        list->fields = list->rows->fields.at;
        return has_row;
    }
    for (char *line; (line = lc_lines_next(list->lines));) {
        split(list, line);
        if (list->own.count > 0)
            return list->own.count == list->n_columns ||
                   lc_lines_fail(list->lines,
                                 "found %zu fields separated by tabs or spaces, where the header "
                                 "has %zu",
                                 list->own.count, list->n_columns);
    }
    return false;
}

/* In PLINK 2's header. */
static size_t find_column(const List *list, const char *name)
{
    for (size_t column = 0; column < list->n_columns; column++)
        if (lc_is_named(list->fields[column], name))
            return column;
    return LC_NO_COLUMN;
}

bool lc_read_plink_samples(LcCohort *cohort, const LcFile *file, GError **error)
{
    g_auto(List) list = {0};
    if (!open_list(&list, file, &FAM_FORMAT, "#FID IID or #IID",
                   "FID, IID, father, mother, sex and trait", cohort->report, error))
        return false;
    cohort->part = file->name;
    size_t individual = list.rows ? 1 : find_column(&list, "iid");
    if (list.rows && list.rows->header && lc_is_named(list.rows->header[0], "iid"))
        individual = 0;
    if (individual > 1)
        lc_lines_fail(list.lines, "expected IID in the first column, or after FID");
    while (next_row(&list)) {
        LcSampleId id = {individual > 0 ? list.fields[0] : NULL, list.fields[individual]};
        if (!list.rows && (!*list.fields[0] || !*id.individual))
            lc_lines_fail(list.lines, "a sample's id is empty");
        else if (!lc_cohort_add_sample(cohort, id, error))
            return false;
    }
    return lc_lines_finish(list.lines, error) && lc_cohort_end_samples(cohort, error);
}

/* The chromosome is always first. A .bim's first allele is ALT. */
typedef struct {
    size_t id, position, alt, ref, filter;
} Columns;

static Columns find_variant_columns(List *list)
{
    if (list->rows) {
        size_t position = list->n_columns == FEWEST_COLUMNS ? 2 : 3;
        return (Columns){1, position, position + 1, position + 2, LC_NO_COLUMN};
    }
    Columns at = {find_column(list, "id"), find_column(list, "pos"), find_column(list, "alt"),
                  find_column(list, "ref"), find_column(list, "filter")};
    if (MAX(MAX(at.id, at.position), MAX(at.alt, at.ref)) == LC_NO_COLUMN)
        lc_lines_fail(list->lines, "expected the columns POS, ID, REF and ALT after #CHROM");
    return at;
}

static bool read_position(List *list, size_t column, int64_t *position)
{
    if (list->rows)
        return lc_rows_integer(list->rows, column, position);
    return lc_parse_integer(list->fields[column], '.', position) ||
           lc_lines_fail(list->lines, "expected a whole number in POS, which holds '%.60s'",
                         list->fields[column]);
}

/* Returns how many commas ALT has. By hand, since most alleles have one letter. */
static size_t join_alleles(const char *alt, const char *ref, char *both)
{
    size_t n_commas = 0;
    for (; *alt; alt++) {
        n_commas += *alt == ',';
        *both++ = *alt;
    }
    *both++ = '\t';
    while ((*both++ = *ref++))
        ;
    return n_commas;
}

bool lc_read_plink_variants(LcCohort *cohort, const LcFile *file, GArray *excluded, GError **error)
{
    g_auto(List) list = {0};
    if (!open_list(&list, file, &BIM_FORMAT, "#CHROM POS ID REF ALT",
                   "chromosome, id, cM, position and two alleles", cohort->report, error))
        return false;
    cohort->part = file->name;
    g_autoptr(GString) alleles = g_string_new(NULL);
    Columns at = find_variant_columns(&list);
    int64_t position = 0;
    for (uint32_t row = 0; next_row(&list) && read_position(&list, at.position, &position); row++) {
        char **fields = list.fields;
        if (position < 0) {
            lc_report_drop(cohort->report, "variants_with_negative_position", "%.60s",
                           fields[at.id]);
            g_array_append_val(excluded, row);
            lc_lines_check_limit(list.lines, excluded->len, LC_MAX_VARIANTS, "variants");
            continue;
        }
        if (alleles->len < list.lines->length)
            g_string_set_size(alleles, list.lines->length);
        cohort->counts.of[LC_MULTIALLELIC_RECORDS] +=
            join_alleles(fields[at.alt], fields[at.ref], alleles->str) > 0;
        cohort->counts.of[LC_FILTERED_RECORDS] +=
            at.filter != LC_NO_COLUMN && lc_vcf_fails_filter(fields[at.filter]);
        const char *id = *fields[at.id] ? fields[at.id] : ".";
        if (!lc_cohort_add_variant(cohort, id, fields[0], position, alleles->str, error))
            return false;
    }
    return lc_lines_finish(list.lines, error) && lc_cohort_note_build(cohort, list.build, error);
}
