/* Genes from BED, from MAGMA's gene.loc and from plain tables. */
#include "formats/annotation.h"
#include "formats/column_names.h"

const LcRowsFormat LC_GENE_TABLE_FORMAT = {
    .known_names = LC_GENE_ID_NAMES "|" LC_SYMBOL_NAMES "|" LC_ENTREZ_NAMES "|" LC_CHROMOSOME_NAMES
                                    "|" LC_START_NAMES "|" LC_END_NAMES,
    .min_columns = 3,
};

typedef struct {
    const char *format;
    size_t id, symbol, entrez, chromosome, start, end, strand;
    bool is_zero_based;
} Columns;

static Columns named_columns(LcRows *rows)
{
    Columns columns = {
        .format = "gene table",
        .id = lc_rows_column(rows, LC_GENE_ID_NAMES "|id|" LC_SYMBOL_NAMES "|" LC_ENTREZ_NAMES),
        .symbol = lc_rows_column(rows, LC_SYMBOL_NAMES),
        .entrez = lc_rows_column(rows, LC_ENTREZ_NAMES),
        .chromosome = lc_rows_require(rows, LC_CHROMOSOME_NAMES, "the chromosome"),
        .start = lc_rows_require(rows, LC_START_NAMES, "the gene's start"),
        .end = lc_rows_require(rows, LC_END_NAMES, "the gene's end"),
        .strand = lc_rows_column(rows, "strand"),
    };
    /* Row names may be the genes, but row numbers would pass for Entrez ids. */
    bool has_genes_first = lc_rows_have_row_names(rows) && !lc_rows_are_counted(rows);
    if (columns.id == LC_NO_COLUMN)
        columns.id = has_genes_first ? 0 : lc_rows_require(rows, "gene", "the gene's id");
    if (columns.symbol == LC_NO_COLUMN && lc_rows_column(rows, "gene") != columns.id)
        columns.symbol = lc_rows_column(rows, "gene");
    columns.is_zero_based = lc_file_has_suffix(rows->lines->stream->file, ".bed") ||
                            lc_rows_column(rows, LC_ZERO_BASED_NAMES) == columns.start;
    if (columns.is_zero_based)
        columns.format = "BED";
    return columns;
}

static bool is_strand(const char *text)
{
    return strcmp(text, "+") == 0;
}

static bool is_feature_type(const char *text)
{
    return lc_is_named(text,
                       "gene|transcript|exon|cds|utr|proteincoding|lncrna|lincrna|pseudogene");
}

static bool holds_spans(const LcRows *rows, size_t column)
{
    return lc_rows_mostly(rows, column, lc_is_number) &&
           lc_rows_mostly(rows, column + 1, lc_is_number);
}

/* Whether columns 2 and 3 are a BED's span, and not a gene.loc's chromosome and start. Where both
 * could be, column 1 has the chromosomes in a BED, and column 2 in a gene.loc. */
static bool is_bed(const LcRows *rows)
{
    if (!holds_spans(rows, 1) || !holds_spans(rows, 2))
        return holds_spans(rows, 1);
    return lc_file_has_suffix(rows->lines->stream->file, ".bed") ||
           lc_rows_count_distinct(rows, 0) < lc_rows_count_distinct(rows, 1);
}

static Columns unnamed_columns(LcRows *rows)
{
    if (is_bed(rows)) {
        size_t id = lc_rows_mostly(rows, 3, is_feature_type) ? 4 : 3;
        size_t strand = lc_rows_mostly(rows, 6, is_strand) ? 6 : 5;
        return (Columns){"BED", id, LC_NO_COLUMN, LC_NO_COLUMN, 0, 1, 2, strand, true};
    }
    if (!holds_spans(rows, 2) && lc_rows_next(rows))
        lc_lines_fail(rows->lines,
                      "expected GFF3, GTF, BED, or a table of gene, chromosome, start and end");
    const char *fifth = lc_rows_preview(rows, 0, 4);
    bool has_strand = lc_is_missing(fifth) || is_strand(fifth) || lc_is_number(fifth);
    size_t symbol = has_strand ? 5 : 4;
    if (lc_rows_mostly(rows, symbol, lc_is_number) || lc_rows_mostly(rows, symbol, is_feature_type))
        symbol = LC_NO_COLUMN;
    return (Columns){"gene.loc", 0, symbol, LC_NO_COLUMN, 1, 2, 3, 4, false};
}

static char read_strand(LcRows *rows, size_t column)
{
    const char *text = lc_rows_field(rows, column);
    int64_t sign = 0;
    if (strcmp(text, "+") == 0 || lc_is_named(text, "plus|forward"))
        return '+';
    if (strcmp(text, "-") == 0 || lc_is_named(text, "minus|reverse"))
        return '-';
    bool is_sign = lc_parse_integer(text, '.', &sign) && sign >= -1 && sign <= 1;
    if (!is_sign && rows->header && !lc_is_missing(text) && strcmp(text, "*") != 0)
        lc_lines_fail(rows->lines, "the strand is '%.60s'; expected +, -, 1 or -1", text);
    return "-.+"[is_sign ? sign + 1 : 1];
}

static void read_row(LcAnnotation *annotation, LcRows *rows, const Columns *columns)
{
    const char *chromosome = lc_rows_label(rows, columns->chromosome);
    LcGene gene = {
        .id = lc_rows_label(rows, columns->id),
        .symbol = lc_rows_field(rows, columns->symbol),
        .strand = read_strand(rows, columns->strand),
    };
    if (lc_is_missing(lc_rows_field(rows, columns->start)) &&
        lc_is_missing(lc_rows_field(rows, columns->end)))
        chromosome = "";
    if (!lc_is_missing(chromosome) && (!lc_rows_integer(rows, columns->start, &gene.start) ||
                                       !lc_rows_integer(rows, columns->end, &gene.end)))
        return;
    /* Some tables give a gene on the minus strand from its own start to its own end. */
    if (gene.end < gene.start && gene.strand == '-')
        gene = (LcGene){gene.id, gene.symbol, .start = gene.end, .end = gene.start, .strand = '-'};
    gene.start += columns->is_zero_based && gene.start != gene.end;
    g_autofree char *span = NULL;
    if (columns->is_zero_based && !rows->header && columns->id >= rows->layout.n_required)
        gene.id = span = g_strdup_printf("%s:%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT, chromosome,
                                         gene.start, gene.end);
    if (lc_is_missing_id(gene.id)) {
        lc_rows_drop(rows, "rows_without_gene");
        return;
    }
    lc_annotation_add(annotation, gene, chromosome);
    lc_annotation_add_alias(annotation, gene.id, lc_rows_label(rows, columns->entrez));
}

void lc_read_gene_table(LcAnnotation *annotation, LcRows *rows)
{
    lc_rows_guess_header(rows);
    bool is_named = lc_rows_column(rows, LC_CHROMOSOME_NAMES "|" LC_START_NAMES) != LC_NO_COLUMN;
    Columns columns = is_named ? named_columns(rows) : unnamed_columns(rows);
    lc_report_text(annotation->report, "format", columns.format);
    while (lc_rows_next(rows))
        read_row(annotation, rows, &columns);
}
