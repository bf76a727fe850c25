#include "formats/link_table.h"
#include "formats/readers.h"

#include <math.h>

#define TISSUE_NAMES "tissue|tissuename|tissuesitedetailid"

/* GTEx's own threshold for an eGene. */
static const double MAX_QVAL = 0.05;
/* No table of significant pairs holds a nominal p-value above this. */
static const double MAX_NOMINAL_P = 0.05;

static const LcRowsFormat FORMAT = {LC_LINK_COLUMN_NAMES "|" TISSUE_NAMES, .min_columns = 2};

typedef struct {
    LcLinkColumns link;
    size_t tissue, qval;
    size_t unfiltered_p; /* nominal p-values, where nothing shows that the pairs are significant */
    bool is_gtex_pairs;
} Columns;

static Columns find_columns(LcRows *rows)
{
    Columns columns = {.link = lc_link_columns_find(rows)};
    columns.tissue = lc_rows_column(rows, TISSUE_NAMES);
    columns.qval = lc_rows_column(rows, "qval|qvalue|fdr|padj|adjpval|adjustedpvalue");
    columns.is_gtex_pairs = columns.qval == LC_NO_COLUMN &&
                            lc_rows_column(rows, "pvalnominalthreshold") != LC_NO_COLUMN;
    columns.unfiltered_p = columns.is_gtex_pairs || columns.qval != LC_NO_COLUMN
                               ? LC_NO_COLUMN
                               : lc_rows_column(rows, "pvalnominal|pvalue|pval|p");
    return columns;
}

static void describe_file(const Columns *columns, const LcRows *rows, LcReport *report)
{
    bool has_qval = columns->qval != LC_NO_COLUMN;
    g_autofree char *filter =
        has_qval ? g_strdup_printf("%s <= %g", rows->header[columns->qval], MAX_QVAL) : NULL;
    lc_report_text(report, "format",
                   has_qval                 ? "eGenes, or pairs with q-values"
                   : columns->is_gtex_pairs ? "GTEx significant pairs"
                                            : "variant-gene table");
    lc_report_text(report, "filter", filter ? filter : "none: every row is a link");
}

static bool is_significant(const Columns *columns, LcRows *rows)
{
    double value = NAN;
    if (columns->unfiltered_p != LC_NO_COLUMN &&
        lc_rows_number(rows, columns->unfiltered_p, &value) && value > MAX_NOMINAL_P)
        return lc_lines_fail(
            rows->lines,
            "a pair has the p-value %g, so this seems to hold all tested pairs; "
            "expected the significant ones, such as GTEx's signif_variant_gene_pairs",
            value);
    if (columns->qval == LC_NO_COLUMN ||
        (lc_rows_number(rows, columns->qval, &value) && value <= MAX_QVAL))
        return true;
    lc_rows_drop(rows, "not_significant");
    return false;
}

char *lc_tissue_of_file(const char *name)
{
    static const char PIECE[] = "(^|[._-])(chr([0-9]+|[XYM]|MT)|(part|chunk)[0-9]+)(?=[._-]|$)";
    static const char FILLER[] =
        "^(txt|tsv|csv|tab|bed|dat|out|b?gz|zst|v?[0-9]*|[XY]|(hg|b|GRCh)[0-9]+|head|sorted|"
        "filtered|((GTEx|Analysis|v[0-9]+p?|cis|e?QTLs?|e?genes?|sig|signif|significant|variant|"
        "snp|all|pairs)[_-]?)+)$";
    g_autoptr(GRegex) piece = g_regex_new(PIECE, G_REGEX_CASELESS, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *whole = g_regex_replace_literal(piece, valid, -1, 0, "", 0, NULL);
    g_auto(GStrv) parts = g_strsplit(whole ? whole + strspn(whole, "_-") : valid, ".", -1);
    GString *tissue = g_string_new(NULL);
    for (char **part = parts; *part; part++)
        if (!g_regex_match_simple(FILLER, *part, G_REGEX_CASELESS, 0))
            g_string_append_printf(tissue, "%s%s", tissue->len ? "." : "", *part);
    if (tissue->len == 0)
        g_string_append(tissue, *parts && **parts ? *parts : "eqtl");
    return g_string_free(tissue, false);
}

static uint32_t add_tissue(LcLinkReader *reader, const char *name)
{
    uint32_t tissue = lc_lines_add_name(reader->lines, reader->table->tissues, name);
    bool ok = tissue != LC_NONE &&
              lc_lines_check_limit(reader->lines, (size_t)tissue + 1, LC_MAX_TISSUES, "tissues");
    return ok ? tissue : 0;
}

static void add_row(LcLinkReader *reader, const Columns *columns, LcRows *rows, uint32_t tissue)
{
    if (columns->tissue != LC_NO_COLUMN) {
        if (lc_is_missing(lc_rows_field(rows, columns->tissue))) {
            lc_rows_drop(rows, "rows_without_tissue");
            return;
        }
        tissue = add_tissue(reader, lc_rows_field(rows, columns->tissue));
    }
    LcCoordinate coordinate;
    bool is_placed = lc_variant_columns_coordinate(&columns->link.variant, rows, &coordinate);
    lc_link_reader_add(reader, is_placed ? &coordinate : NULL,
                       lc_rows_label(rows, columns->link.gene),
                       lc_rows_field(rows, columns->link.symbol), lc_eqtl_link(0, 0, tissue));
}

static bool read_file(LcLinkReader *reader, const LcFile *file, GError **error)
{
    g_autoptr(LcRows) rows = lc_rows_open(file, &FORMAT, reader->report, error);
    if (!rows)
        return false;
    reader->lines = rows->lines;
    Columns columns = find_columns(rows);
    describe_file(&columns, rows, reader->report);
    uint32_t tissue = 0;
    if (columns.tissue == LC_NO_COLUMN) {
        g_autofree char *name = lc_tissue_of_file(file->name);
        tissue = add_tissue(reader, name);
        lc_report_text(reader->report, "tissue", name);
    }
    while (lc_rows_next(rows))
        if (is_significant(&columns, rows))
            add_row(reader, &columns, rows, tissue);
    lc_link_reader_check_positions(reader);
    return lc_rows_finish(rows, error);
}

static LcLinkTable *read_files(const LcFile *files, size_t n_files, LcReport *report,
                               GError **error)
{
    g_autoptr(LcLinkTable) table = lc_link_table_new(files[0].name);
    size_t n_added = 0;
    bool is_filtered = false;
    for (const LcFile *file = files; file < files + n_files; file++) {
        LcReport *section = n_files > 1
                                ? lc_report_section(lc_report_section(report, "files"), file->name)
                                : report;
        LcLinkReader reader = {table, .report = section};
        if (!read_file(&reader, file, error))
            return NULL;
        n_added += reader.n_added;
        is_filtered |= lc_report_dropped(section, "not_significant") > 0;
    }
    if (n_added == 0) {
        lc_fail(error, LC_ERROR_INPUT, "%s links no variant to a gene: %s", files[0].name,
                is_filtered ? "it has q-values, and none of its rows has qval <= 0.05"
                            : "no row has both");
        return NULL;
    }
    lc_report_count(report, "tissues", lc_names_count(table->tissues));
    return lc_link_table_finish(table, n_added, report, error) ? g_steal_pointer(&table) : NULL;
}

LcLinkTable *lc_read_eqtl(const LcFile *files, size_t n_files, LcReport *report, GError **error)
{
    return lc_read_links_through_index(files, n_files, read_files, report, error);
}
