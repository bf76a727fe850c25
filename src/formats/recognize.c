/* Telling what kind of input a file is, where the user has not said. */
#include "formats/annotation.h"
#include "formats/cohort.h"
#include "formats/column_names.h"
#include "formats/link_table.h"
#include "formats/readers.h"
#include "formats/sumstats.h"
#include "formats/sumstats_vcf.h"

/* A header that has a column of each of the two lists. The first rule that holds decides. */
static const struct {
    const char *kind, *one, *other;
} HEADER_RULES[] = {
    {"table", "iid", "iid"},
    {"table", "id2", "missing"},    /* Oxford's .sample */
    {"variants", "snps", "chrpos"}, /* the GWAS Catalog */
    {"coding", "uploadedvariation|location|" LC_VARIANT_ID_NAMES, "consequence|polyphen"},
    {"eqtl", LC_LINKED_GENE_NAMES, "pvalnominal|qval|tssdistance|slope|tissue"},
    {"aliases", LC_STRING_PROTEIN_NAMES, LC_ALIAS_NAMES},
    {"gene_scores", LC_END_NAMES, LC_GENE_SCORE_NAMES},
    {"genes", LC_CHROMOSOME_NAMES, LC_END_NAMES},
    {"network", LC_FIRST_NODE_NAMES, LC_SECOND_NODE_NAMES},
    {"variant_genes", LC_VARIANT_ID_NAMES, LC_GENE_ID_NAMES "|symbol|genesymbol|genename"},
    {"variants", LC_CHROMOSOME_NAMES, LC_POSITION_NAMES},
    {"gene_scores", LC_GENE_NAMES, LC_GENE_SCORE_NAMES},
    {"table", LC_INDIVIDUAL_NAMES, LC_INDIVIDUAL_NAMES},
    {"aliases", LC_GENE_NAMES, LC_ALIAS_NAMES},
    {"aliases", LC_GENE_ID_NAMES "|" LC_ENTREZ_NAMES, LC_SYMBOL_NAMES},
};

static const struct {
    const char *kind, *suffix;
} SUFFIX_RULES[] = {
    {"genes", ".bed"}, {"genes", ".loc"}, {"network", ".sif"}, {"pathways", ".gmt"}};

static char *all_known_names(void)
{
    GString *names = g_string_new(LC_FAMILY_NAMES);
    for (size_t i = 0; i < G_N_ELEMENTS(HEADER_RULES); i++)
        g_string_append_printf(names, "|%s|%s", HEADER_RULES[i].one, HEADER_RULES[i].other);
    return g_string_free(names, false);
}

static const char *kind_by_header(const LcRows *rows)
{
    for (size_t i = 0; i < G_N_ELEMENTS(HEADER_RULES); i++)
        if (lc_rows_column(rows, HEADER_RULES[i].one) != LC_NO_COLUMN &&
            lc_rows_column(rows, HEADER_RULES[i].other) != LC_NO_COLUMN)
            return HEADER_RULES[i].kind;
    return NULL;
}

/* Whether two neighboring columns hold starts and ends, larger than a trait's codes would be. */
static bool holds_gene_spans(const LcRows *rows, size_t column)
{
    int64_t start = 0, end = 0, last = 0;
    for (size_t row = 0; row < rows->layout.preview->len; row++) {
        if (!lc_parse_integer(lc_rows_preview(rows, row, column), '.', &start) ||
            !lc_parse_integer(lc_rows_preview(rows, row, column + 1), '.', &end) || start >= end)
            return false;
        last = MAX(last, end);
    }
    return last >= 100;
}

static bool is_variant(const char *text)
{
    return lc_is_rsid(text) || lc_is_coordinate(text);
}

/* Samples have names like 01_02 too. */
static bool is_surely_variant(const char *text)
{
    return lc_is_rsid(text) ||
           (lc_is_coordinate(text) && (strchr(text, ':') || g_str_has_prefix(text, "chr")));
}

/* Coordinates with genes could also be coding links, which only the file's name can tell. */
static const char *kind_of_variant_rows(const LcRows *rows)
{
    if (rows->layout.n_required == 1 || lc_rows_mostly(rows, 1, lc_is_number) ||
        lc_rows_mostly(rows, 1, is_variant))
        return "variants";
    if (!lc_rows_mostly(rows, 0, lc_is_coordinate))
        return "variant_genes";
    return strcasestr(rows->lines->name, "coding") ? "coding" : "eqtl";
}

/* Tells a network from a sample table. In a network, names recur in and across the first two
 * columns. The same id twice in a row is a sample's FID and IID. */
static const char *kind_by_recurrence(const LcRows *rows)
{
    g_autoptr(LcNames) names = lc_names_new();
    size_t n_rows = rows->layout.preview->len, n_twins = 0;
    for (size_t row = 0; row < n_rows; row++)
        n_twins += lc_names_add(names, lc_rows_preview(rows, row, 0)) ==
                   lc_names_add(names, lc_rows_preview(rows, row, 1));
    size_t n_firsts = lc_rows_count_distinct(rows, 0), n_seconds = lc_rows_count_distinct(rows, 1);
    if (n_twins == n_rows || (n_firsts == 1 && strcmp(lc_rows_preview(rows, 0, 0), "0") == 0))
        return "table";
    if (n_firsts == n_rows && lc_rows_mostly(rows, 1, lc_is_number) &&
        !lc_rows_mostly(rows, 0, lc_is_number))
        return "table";
    bool do_sides_meet = lc_names_count(names) < n_firsts + n_seconds;
    if (do_sides_meet || (n_firsts < n_rows && n_seconds < n_rows) ||
        lc_rows_mostly(rows, 0, lc_is_string_protein))
        return "network";
    return NULL;
}

static const char *kind_by_rows(LcRows *rows)
{
    if (holds_gene_spans(rows, 1) || holds_gene_spans(rows, 2))
        return "genes";
    if (lc_rows_mostly(rows, 0, is_surely_variant))
        return kind_of_variant_rows(rows);
    if (rows->layout.n_required == 1)
        return "table";
    lc_rows_guess_header(rows);
    return kind_by_recurrence(rows);
}

static const char *kind_of_text(const LcFile *file, GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(file, error);
    if (!lines)
        return NULL;
    if (lc_is_gff(lc_lines_peek(lines)))
        return "genes";
    if (g_str_has_prefix(lc_lines_peek(lines), "#o_acc"))
        return "coding";
    g_autofree char *names = all_known_names();
    g_autoptr(LcReport) unused = lc_report_new();
    g_autoptr(LcRows) rows =
        lc_rows_new(g_steal_pointer(&lines), &(LcRowsFormat){.known_names = names}, unused, error);
    if (!rows)
        return NULL;
    const char *kind = kind_by_header(rows);
    /* Tables of eQTLs have p-values too. */
    if (g_strcmp0(kind, "eqtl") != 0 && lc_is_sumstats(file))
        return "sumstats";
    kind = kind ? kind : kind_by_rows(rows);
    if (!kind)
        lc_fail(error, LC_ERROR_INPUT,
                "what %s holds cannot be told from its first lines; say it with a flag, such as "
                "--network or --table",
                file->name);
    return kind;
}

/* A VCF without samples is a list of variants or, with VEP's field, their effects. */
static const char *kind_of_genotype_file(const LcFile *file)
{
    g_autoptr(LcLines) lines = lc_lines_open(file, NULL);
    bool is_vcf = lines && lc_is_vcf(lines);
    if (lines && lc_is_gwas_vcf(lc_lines_peek(lines)))
        return "sumstats";
    g_autoptr(LcVcf) vcf = is_vcf ? lc_vcf_open(file, NULL) : NULL;
    if (!vcf || vcf->n_samples > 0)
        return "genotypes";
    return vcf->vep_fields ? "coding" : "variants";
}

const char *lc_recognize(const LcFile *file, GError **error)
{
    GError *failure = NULL;
    if (lc_is_genotype_file(file, &failure))
        return kind_of_genotype_file(file);
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(SUFFIX_RULES); i++)
        if (lc_file_has_suffix(file, SUFFIX_RULES[i].suffix))
            return SUFFIX_RULES[i].kind;
    return kind_of_text(file, error);
}
