#include "formats/readers.h"
#include "formats/variant_columns.h"
#include "formats/vcf.h"

enum {
    ENOUGH_FIELDS = 8 /* to tell what a line holds */
};

static const char LIST_MARKS[] = ",; \t[]'\"";

typedef struct {
    LcVariantList *list;
    LcLines *lines;
    LcReport *report;
    uint32_t n_placed;
} Reader;

/* Without the risk allele that the Catalog's web site adds, as in rs12-T. */
static size_t id_length(const char *id)
{
    const char *dash = lc_is_rsid(id) ? strchr(id, '-') : NULL;
    return dash && !dash[1 + strspn(dash + 1, "ACGT?")] ? (size_t)(dash - id) : strlen(id);
}

/* Either `id` or `coordinate` may be missing. */
static void add_variant(Reader *reader, const char *id, const LcCoordinate *coordinate)
{
    LcVariantList *list = reader->list;
    bool has_id = !lc_is_missing(id);
    if (!coordinate && !has_id) {
        lc_report_drop(reader->report, "rows_without_variant", "line %zu", reader->lines->number);
        return;
    }
    g_autofree char *spelled =
        has_id
            ? NULL
            : g_strdup_printf("%s:%" G_GINT64_FORMAT, coordinate->chromosome, coordinate->position);
    if (!lc_lines_check_id(reader->lines, id) ||
        !lc_lines_check_limit(reader->lines, list->count + 1, LC_MAX_VARIANTS, "variants") ||
        !LC_GROW(reader->lines, list->variants, list->count))
        return;
    LcVariant *variant = &list->variants[list->count++];
    id = spelled ? spelled : id;
    *variant =
        (LcVariant){g_string_chunk_insert_len(list->strings, id, (gssize)id_length(id)), LC_NONE};
    if (!coordinate)
        return;
    variant->chromosome =
        lc_lines_add_name(reader->lines, list->chromosomes, coordinate->chromosome);
    variant->position = coordinate->position;
    reader->n_placed++;
    lc_note_build(reader->lines, &list->build, coordinate->build);
}

/* A gVCF also has records for the stretches between variants. */
static bool has_alternative(const char *alt_and_ref)
{
    return !g_str_has_prefix(alt_and_ref, ".\t") && !g_str_has_prefix(alt_and_ref, "<*>\t") &&
           !g_str_has_prefix(alt_and_ref, "<NON_REF>\t") && !g_str_has_prefix(alt_and_ref, "<X>\t");
}

/* Takes over `lines`. */
static bool read_vcf(Reader *reader, LcLines *lines, GError **error)
{
    g_autoptr(LcVcf) vcf = lc_vcf_new(lines, error);
    if (!vcf)
        return false;
    lc_report_text(reader->report, "format", vcf->is_binary ? "BCF" : "VCF");
    vcf->skips_calls = true;
    reader->lines = vcf->lines;
    reader->list->build = vcf->build;
    while (lc_vcf_next(vcf)) {
        if (!has_alternative(vcf->alt_and_ref->str)) {
            lc_report_drop(reader->report, "records_without_alt", "%s %zu", vcf->lines->unit,
                           vcf->lines->number);
            continue;
        }
        LcCoordinate coordinate;
        bool is_placed = lc_set_coordinate(&coordinate, vcf->chromosome, vcf->position);
        g_auto(GStrv) ids = g_strsplit(*vcf->id ? vcf->id : ".", ";", -1);
        for (char **id = ids; *id; id++)
            add_variant(reader, *id, is_placed ? &coordinate : NULL);
    }
    lc_report_count(reader->report, "rows", vcf->counts.of[LC_RECORDS]);
    return lc_lines_finish(vcf->lines, error);
}

/* The Catalog puts "; " between the variants of a haplotype, " x " between those of an interaction,
 * and ", " between others. */
static GPtrArray *split_catalog_field(const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, " x ", ";", 0);
    g_auto(GStrv) parts = g_strsplit_set(plain->str, ";,", -1);
    GPtrArray *tokens = g_ptr_array_new_with_free_func(g_free);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part))
            g_ptr_array_add(tokens, g_strdup(*part));
    return tokens;
}

/* An id such as chr3:100 is the authors' own, on a build that the Catalog does not state, so only
 * the Catalog's columns place a variant. */
static void add_catalog_row(Reader *reader, LcRows *rows, const size_t *columns)
{
    g_autoptr(GPtrArray) ids = split_catalog_field(lc_rows_field(rows, columns[0]));
    g_autoptr(GPtrArray) chromosomes = split_catalog_field(lc_rows_label(rows, columns[1]));
    const char *all_positions = lc_rows_field(rows, columns[2]);
    int64_t position = 0;
    bool is_single = lc_parse_integer(all_positions, rows->layout.decimal_mark, &position);
    g_autoptr(GPtrArray) positions = split_catalog_field(is_single ? "single" : all_positions);
    if (ids->len == 0)
        g_ptr_array_add(ids, g_strdup(""));
    bool lines_up = chromosomes->len == ids->len && positions->len == ids->len;
    if (!lines_up && positions->len > 0 && !lc_is_missing(all_positions))
        lc_rows_drop(rows, "positions_that_do_not_line_up_with_ids");
    for (guint i = 0; i < ids->len; i++) {
        LcCoordinate coordinate;
        bool has_position =
            lines_up && (is_single || lc_parse_integer(positions->pdata[i], '.', &position));
        if (lines_up && !has_position && !lc_is_missing(positions->pdata[i]))
            lc_rows_integer(rows, columns[2], &position);
        bool is_placed =
            has_position && lc_set_coordinate(&coordinate, chromosomes->pdata[i], position);
        add_variant(reader, ids->pdata[i], is_placed ? &coordinate : NULL);
    }
}

static bool read_catalog(Reader *reader, LcRows *rows)
{
    size_t columns[] = {lc_rows_column(rows, "snps"), lc_rows_column(rows, "chrid"),
                        lc_rows_column(rows, "chrpos")};
    if (MAX(columns[0], MAX(columns[1], columns[2])) == LC_NO_COLUMN)
        return false;
    lc_report_text(reader->report, "format", "GWAS Catalog");
    reader->list->build = "GRCh38";
    size_t trait = lc_rows_column(rows, "diseasetrait|mappedtrait");
    g_autoptr(LcNames) traits = lc_names_new();
    while (lc_rows_next(rows)) {
        lc_lines_add_name(rows->lines, traits, lc_rows_field(rows, trait));
        add_catalog_row(reader, rows, columns);
    }
    if (trait != LC_NO_COLUMN)
        lc_report_count(reader->report, "traits", lc_names_count(traits));
    return true;
}

typedef struct {
    size_t n_ids, n_places, n_others;
} Words;

/* Also at the brackets and quotes of a list that is pasted from JSON or Python. Some are empty. */
static GStrv split_words(const char *text)
{
    return g_strsplit_set(text, LIST_MARKS, -1);
}

static void count_words(Words *words, const char *text)
{
    g_auto(GStrv) all = split_words(text);
    for (char **word = all; *word; word++) {
        if (lc_is_rsid(*word))
            words->n_ids++;
        else if (lc_is_coordinate(*word))
            words->n_places++;
        else
            words->n_others += **word != '\0';
    }
}

/* An id beside a position is one variant. */
static bool are_variants(Words words)
{
    bool is_pair = words.n_ids == 1 && words.n_places == 1;
    return words.n_others == 0 && words.n_ids + words.n_places > 0 && !is_pair;
}

static void add_spelled(Reader *reader, const char *text)
{
    LcCoordinate coordinate;
    add_variant(reader, text, lc_parse_coordinate(text, &coordinate) ? &coordinate : NULL);
}

static bool is_list(const char *text)
{
    Words words = {0};
    if (strpbrk(text, LIST_MARKS))
        count_words(&words, text);
    return are_variants(words);
}

/* A field that has one variant or, as in "rs1, rs2", several. */
static void add_field(Reader *reader, const char *text)
{
    if (!is_list(text)) {
        add_spelled(reader, text);
        return;
    }
    g_auto(GStrv) all = split_words(text);
    for (char **word = all; *word; word++)
        if (**word)
            add_spelled(reader, *word);
}

/* Whether the first line has several fields, and nothing but variants in them. */
static bool is_running_list(const LcRows *rows)
{
    Words words = {0};
    size_t n_fields = 0;
    for (const char *text; n_fields < ENOUGH_FIELDS && *(text = lc_rows_preview(rows, 0, n_fields));
         n_fields++) {
        if (lc_is_coordinate(text))
            words.n_places++;
        else
            count_words(&words, text);
    }
    return !rows->header && n_fields > 1 && are_variants(words);
}

static void read_running_list(Reader *reader, LcRows *rows)
{
    lc_report_text(reader->report, "format", "list");
    rows->format.is_ragged = true;
    while (lc_rows_next(rows)) {
        for (size_t i = 0; i < rows->fields.count; i++)
            if (*rows->fields.at[i])
                add_field(reader, rows->fields.at[i]);
    }
}

static void read_table(Reader *reader, LcRows *rows)
{
    lc_rows_guess_header(rows);
    LcVariantColumns columns = lc_variant_columns_find(rows);
    lc_report_text(reader->report, "format", rows->layout.n_required > 1 ? "table" : "list");
    while (lc_rows_next(rows)) {
        LcCoordinate coordinate;
        const char *id = lc_rows_field(rows, columns.id);
        const char *spelled = lc_rows_field(rows, columns.spelled);
        if (columns.position == LC_NO_COLUMN && (columns.spelled == columns.id || is_list(spelled)))
            add_field(reader, spelled);
        else
            add_variant(reader, id,
                        lc_variant_columns_coordinate(&columns, rows, &coordinate) ? &coordinate
                                                                                   : NULL);
    }
}

static bool starts_with_variant(const char *line)
{
    g_autofree char *spaced = g_strstrip(g_strdelimit(g_strdup(line), LIST_MARKS, ' '));
    return lc_is_rsid(spaced) || lc_is_surely_coordinate(spaced);
}

static bool has_line(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_CASELESS, 0);
}

/* In chr1:1,500,000 the commas separate nothing. Nor does the space of "1 1500" in a list that also
 * has variants of one word. */
static bool has_marks_within_variants(const char *text)
{
    return has_line(text, "^[^\\s,]+:\\d{1,3}(,\\d{3})+(\\s|:|$)") ||
           (has_line(text, "^ *(chr)?(\\d+|[XYM]|MT) +\\d+ *$") &&
            has_line(text, "^ *(rs|(chr)?(\\d+|[XYM]|MT)[:_])\\d\\S* *$"));
}

/* Takes over `lines`. */
static bool read_text(Reader *reader, LcLines *lines, GError **error)
{
    LcRowsFormat format = {
        .known_names = LC_VARIANT_COLUMN_NAMES,
        .separator = has_marks_within_variants(lc_lines_peek(lines)) ? '\t' : 0,
        .is_row = starts_with_variant,
    };
    g_autoptr(LcRows) rows = lc_rows_new(lines, &format, reader->report, error);
    if (!rows)
        return false;
    reader->lines = rows->lines;
    if (is_running_list(rows))
        read_running_list(reader, rows);
    else if (!read_catalog(reader, rows))
        read_table(reader, rows);
    return lc_rows_finish(rows, error);
}

LcVariantList *lc_read_variants(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(file, error);
    if (!lines)
        return NULL;
    g_autoptr(LcVariantList) list = g_new(LcVariantList, 1);
    *list = (LcVariantList){g_strdup(file->name), .chromosomes = lc_names_new(),
                            .strings = g_string_chunk_new(1 << 16)};
    Reader reader = {list, .report = report};
    if (lc_is_vcf(lines) ? !read_vcf(&reader, g_steal_pointer(&lines), error)
                         : !read_text(&reader, g_steal_pointer(&lines), error))
        return NULL;
    if (list->count == 0) {
        lc_fail(error, LC_ERROR_INPUT,
                "%s has no variant; expected one a line, such as chr10:1500 or rs123", file->name);
        return NULL;
    }
    lc_report_count(report, "variants", list->count);
    lc_report_count(report, "with_position", reader.n_placed);
    return g_steal_pointer(&list);
}
