#include "formats/signs.h"

#include "formats/link_table.h"
#include "formats/sumstats_columns.h"

/* Not `marker`, `name` or `id`, which tables of samples have too. */
#define SURE_VARIANT_NAMES "variant|variantid|snp|snpid|rsid|rs|markerid|markername"

enum {
    PLINK_WIDTH = 6,
    MIN_CODED_ROWS = 20, /* to tell a column of a few codes from one of ids */
    MIN_GMT_WIDTHS = 4,
};

static size_t n_rows(const LcRows *rows)
{
    return rows->layout.preview->len;
}

static bool has_column(const LcRows *rows, const char *names)
{
    return lc_rows_column(rows, names) != LC_NO_COLUMN;
}

static bool is_column_named(const LcRows *rows, size_t column, const char *names)
{
    return rows->header && column < g_strv_length(rows->header) &&
           lc_is_named(rows->header[column], names);
}

static bool all_hold(const LcRows *rows, size_t column, bool (*test)(const char *text))
{
    for (size_t row = 0; row < n_rows(rows); row++)
        if (!test(lc_rows_preview(rows, row, column)))
            return false;
    return true;
}

/* Whether the columns from `first` on hold numbers. The first few speak for a wide table. */
static bool are_numbers_from(const LcRows *rows, size_t first, bool (*test)(const char *text))
{
    size_t end = MIN(rows->layout.n_required, first + 16);
    for (size_t column = first; column < end; column++)
        if (!lc_rows_mostly(rows, column, test) && !all_hold(rows, column, lc_is_missing))
            return false;
    return first < end;
}

static bool is_bases(const char *text)
{
    return *text && !text[strspn(text, "ACGT")];
}

static bool may_be_variant(const char *text)
{
    return lc_is_rsid(text) ||
           (lc_is_coordinate(text) && (strchr(text, ':') || g_str_has_prefix(text, "chr")));
}

/* Not the gene RS1, nor samples such as rs01 and 2:14. */
static bool is_variant(const char *text)
{
    if (lc_is_rsid(text))
        return *text == 'r' && text[2] != '0' && strlen(text) > strlen("rs99");
    return may_be_variant(text) && lc_is_surely_coordinate(text);
}

bool lc_starts_with_variants(LcRows *rows)
{
    return lc_rows_mostly(rows, 0, may_be_variant);
}

bool lc_shows_variants(LcRows *rows)
{
    if (!rows->header)
        return lc_rows_mostly(rows, 0, is_variant);
    LcSumstatsColumns columns = lc_sumstats_columns_find(rows, &(LcColumnChoices){0});
    int n_signs = has_column(rows, SURE_VARIANT_NAMES) +
                  (columns.of[LC_ROLE_POSITION] != LC_NO_COLUMN) +
                  (columns.of[LC_ROLE_ALLELE] != LC_NO_COLUMN);
    return n_signs >= 2 || lc_rows_mostly(rows, 0, is_variant) ||
           (has_column(rows, LC_LISTED_ID_NAMES) &&
            lc_rows_mostly(rows, columns.of[LC_ROLE_ID], is_variant));
}

/* A column called `name` may hold variants. */
bool lc_shows_genes(LcRows *rows)
{
    size_t column = lc_rows_column(rows, LC_LINKED_GENE_NAMES "|" LC_GENE_NAMES);
    return column != LC_NO_COLUMN && !lc_rows_mostly(rows, column, may_be_variant);
}

bool lc_shows_variants_and_genes(LcRows *rows)
{
    return lc_shows_genes(rows) &&
           (has_column(rows, SURE_VARIANT_NAMES) || lc_shows_variants(rows));
}

bool lc_shows_associations(LcRows *rows)
{
    if (!rows->header || lc_shows_genes(rows) || !lc_shows_variants(rows))
        return false;
    LcSumstatsColumns columns = lc_sumstats_columns_find(rows, &(LcColumnChoices){0});
    return lc_sumstats_columns_give_statistic(&columns);
}

/* Larger than a trait's codes would be. With `are_long`, most are more than a variant's base. */
static bool holds_spans(const LcRows *rows, size_t column, bool are_long)
{
    int64_t start = 0, end = 0, last = 0;
    size_t n_long = 0;
    for (size_t row = 0; row < n_rows(rows); row++) {
        if (!lc_parse_integer(lc_rows_preview(rows, row, column), '.', &start) ||
            !lc_parse_integer(lc_rows_preview(rows, row, column + 1), '.', &end) || start >= end)
            return false;
        last = MAX(last, end);
        n_long += end - start > 1;
    }
    return last >= 100 && (!are_long || 2 * n_long > n_rows(rows));
}

bool lc_may_show_spans(LcRows *rows)
{
    return holds_spans(rows, 1, false) || holds_spans(rows, 2, false);
}

static bool is_strand(const char *text)
{
    return g_str_equal(text, "+") || g_str_equal(text, "-");
}

static bool starts_with_chr(const char *text)
{
    return g_str_has_prefix(text, "chr");
}

bool lc_shows_spans(LcRows *rows)
{
    for (size_t start = 1; start <= 2; start++) {
        bool has_strands = false;
        for (size_t column = start + 2; column <= PLINK_WIDTH; column++)
            has_strands |= all_hold(rows, column, is_strand);
        if (holds_spans(rows, start, true) &&
            (has_strands || lc_rows_mostly(rows, start - 1, starts_with_chr)))
            return true;
    }
    return false;
}

bool lc_shows_nodes(LcRows *rows)
{
    return is_column_named(rows, 0, LC_FIRST_NODE_NAMES) &&
           is_column_named(rows, 1, LC_SECOND_NODE_NAMES) &&
           !lc_rows_mostly(rows, 1, lc_rows_is_fraction);
}

bool lc_shows_two_gene_names(LcRows *rows)
{
    size_t first = lc_rows_first_of_pair(rows);
    return is_column_named(rows, first, "id|" LC_GENE_NAMES) &&
           is_column_named(rows, first + 1, LC_GENE_NAMES);
}

static bool has_twin_ids(const LcRows *rows)
{
    for (size_t row = 0; row < n_rows(rows); row++)
        if (!g_str_equal(lc_rows_preview(rows, row, 0), lc_rows_preview(rows, row, 1)))
            return false;
    return true;
}

bool lc_shows_two_proteins(LcRows *rows)
{
    return lc_rows_mostly(rows, 0, lc_is_string_protein) &&
           lc_rows_mostly(rows, 1, lc_is_string_protein) && !has_twin_ids(rows);
}

bool lc_shows_protein_names(LcRows *rows)
{
    return lc_rows_mostly(rows, 0, lc_is_string_protein) && rows->layout.n_required > 1 &&
           !lc_rows_mostly(rows, 1, lc_is_string_protein);
}

bool lc_shows_recurring_names(LcRows *rows)
{
    g_autoptr(LcNames) names = lc_names_new();
    for (size_t row = 0; row < n_rows(rows); row++) {
        lc_names_add(names, lc_rows_preview(rows, row, 0));
        lc_names_add(names, lc_rows_preview(rows, row, 1));
    }
    size_t n_firsts = lc_rows_count_distinct(rows, 0), n_seconds = lc_rows_count_distinct(rows, 1);
    return lc_names_count(names) < n_firsts + n_seconds ||
           (n_firsts < n_rows(rows) && n_seconds < n_rows(rows));
}

/* The same id twice is FID and IID. A network's loops would all have one score. */
bool lc_shows_samples(LcRows *rows)
{
    return has_twin_ids(rows) && lc_rows_mostly(rows, 2, lc_is_number) &&
           lc_rows_count_distinct(rows, 2) > 1;
}

bool lc_shows_measurements(LcRows *rows)
{
    return !has_column(rows, "iid|" LC_GENE_ID_NAMES "|symbol") &&
           lc_rows_mostly(rows, 1, lc_rows_is_fraction) && are_numbers_from(rows, 1, lc_is_number);
}

static bool is_zero(const char *text)
{
    return g_str_equal(text, "0");
}

bool lc_may_show_samples(LcRows *rows)
{
    return rows->layout.n_required == 1 || has_twin_ids(rows) || all_hold(rows, 0, is_zero) ||
           (lc_rows_count_distinct(rows, 0) == n_rows(rows) &&
            lc_rows_mostly(rows, 1, lc_is_number) && !lc_rows_mostly(rows, 0, lc_is_number));
}

static bool may_be_id(const char *text)
{
    return *text != '-' && !lc_is_missing(text);
}

static bool is_code(const char *text)
{
    return lc_is_named(text, "0|1|2") || lc_is_missing(text);
}

/* Ids such as 12.1 look like measurements, but they are never negative, missing or repeated. */
static bool holds_no_ids(const LcRows *rows, size_t column)
{
    if (lc_rows_mostly(rows, column, lc_rows_is_fraction))
        return lc_rows_count_distinct(rows, column) < n_rows(rows) ||
               !all_hold(rows, column, may_be_id);
    return n_rows(rows) >= MIN_CODED_ROWS && all_hold(rows, column, is_code);
}

bool lc_shows_values_alone(LcRows *rows)
{
    return !rows->header && are_numbers_from(rows, 0, lc_is_number) && holds_no_ids(rows, 0) &&
           (rows->layout.n_required == 1 || holds_no_ids(rows, 1));
}

bool lc_may_show_bed_of_traits(LcRows *rows)
{
    size_t width = rows->layout.n_required;
    return is_column_named(rows, 0, LC_CHROMOSOME_NAMES) &&
           is_column_named(rows, 2, LC_END_NAMES) && width > 4 &&
           are_numbers_from(rows, width - 1, lc_is_number);
}

bool lc_shows_bed_of_traits(LcRows *rows)
{
    size_t width = rows->layout.n_required;
    return lc_may_show_bed_of_traits(rows) && width > PLINK_WIDTH &&
           are_numbers_from(rows, width - 3, lc_rows_is_fraction);
}

static bool is_chromosome_code(const char *text)
{
    return starts_with_chr(text) || strlen(text) <= 2;
}

bool lc_shows_bim(LcRows *rows)
{
    return !rows->header && rows->layout.n_required == PLINK_WIDTH && !has_twin_ids(rows) &&
           all_hold(rows, 0, is_chromosome_code) && all_hold(rows, 2, lc_is_number) &&
           all_hold(rows, 3, lc_is_digits) && lc_rows_mostly(rows, 4, is_bases) &&
           lc_rows_mostly(rows, 5, is_bases);
}

bool lc_shows_fam(LcRows *rows)
{
    return !rows->header && rows->layout.n_required == PLINK_WIDTH && n_rows(rows) > 1 &&
           lc_rows_mostly(rows, 2, is_zero) && lc_rows_mostly(rows, 3, is_zero) &&
           all_hold(rows, 4, is_code);
}

static bool is_dosage(const char *text)
{
    double number = 0;
    return lc_parse_number(text, '.', &number) == LC_NUMBER && number >= 0 && number <= 2;
}

bool lc_shows_bimbam(LcRows *rows)
{
    return !rows->header && lc_rows_mostly(rows, 1, is_bases) &&
           lc_rows_mostly(rows, 2, is_bases) && rows->layout.n_required >= PLINK_WIDTH &&
           are_numbers_from(rows, 3, is_dosage);
}

/* In capitals, PD or CR is more likely a gene or a diagnosis. */
static bool is_interaction_kind(const char *text)
{
    return (strlen(text) > 2 || g_ascii_islower(*text)) && lc_is_named(text, LC_INTERACTION_KINDS);
}

bool lc_shows_sif(LcRows *rows)
{
    return !rows->header && rows->layout.n_required >= 3 &&
           lc_rows_mostly(rows, 1, is_interaction_kind) && !lc_rows_mostly(rows, 2, lc_is_number);
}

/* Rows of many lengths whose second field is empty, a link or a phrase: in SIF it is one word. */
bool lc_is_gmt(const char *text)
{
    g_autoptr(GHashTable) widths = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; *text && i < 2 * MIN_CODED_ROWS; i++, text = strchr(text, '\n') + 1) {
        g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
        g_auto(LcFields) fields = {0};
        lc_fields_split(&fields, line, strlen(line), '\t');
        if (fields.count < 3 || lc_is_comment(line))
            continue;
        const char *description = fields.at[1];
        if (!lc_is_missing(description) && !strpbrk(description, ": "))
            return false;
        g_hash_table_add(widths, GSIZE_TO_POINTER(fields.count));
    }
    return g_hash_table_size(widths) >= MIN_GMT_WIDTHS;
}

/* A gene, its place as in 1:69091:70008, which is no time of day, and its variants. */
bool lc_is_genes_annot(const char *text)
{
    static const char ROW[] =
        "^(?!rs\\d) *[^#\\s,;]+([,;]\\d\\d?)?[\\t ,;\"]+(?!\\d\\d?:\\d\\d:\\d\\d\\b)"
        "[\\w.]+:\\d+:\\d+[\\t ,;\"]+\\w";
    g_autofree char *start = g_utf8_make_valid(text, (gssize)strnlen(text, 4096));
    return g_regex_match_simple(ROW, start, G_REGEX_MULTILINE, 0);
}
