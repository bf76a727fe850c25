/* Variants' genes from a table of the two, or from MAGMA's .genes.annot. */
#include "formats/annotation.h"
#include "formats/column_names.h"
#include "formats/gene_cell.h"
#include "formats/readers.h"
#include "formats/signs.h"

static const LcRowsFormat FORMAT = {.known_names = LC_VARIANT_ID_NAMES "|" LC_GENE_NAMES,
                                    .min_columns = 2};

static int compare_links(const void *left, const void *right)
{
    const LcVariantGene *a = left, *b = right;
    if (a->variant != b->variant)
        return a->variant < b->variant ? -1 : 1;
    return (a->gene > b->gene) - (a->gene < b->gene);
}

static void remove_repeats(LcVariantGenes *table, LcReport *report)
{
    g_assert(table->links);
    qsort(table->links, table->n_links, sizeof *table->links, compare_links);
    size_t count = 1;
    for (size_t i = 1; i < table->n_links; i++) {
        LcVariantGene link = table->links[i];
        if (compare_links(&link, &table->links[count - 1]) != 0)
            table->links[count++] = link;
        else
            lc_report_drop(report, "repeated_rows", "%s %s",
                           lc_names_get(table->variants, link.variant),
                           lc_names_get(table->genes, link.gene));
    }
    table->n_links = count;
}

static void add_link(LcVariantGenes *table, LcLines *lines, const char *variant, LcCellGene gene)
{
    uint32_t n_genes = lc_names_count(table->genes);
    LcVariantGene link = {lc_lines_add_name(lines, table->variants, variant),
                          lc_lines_add_name(lines, table->genes, gene.name)};
    if (link.gene == n_genes && gene.symbol && !lc_is_missing_id(gene.symbol))
        lc_aliases_add(table->symbols, lines, (LcAlias){gene.name, gene.symbol});
    if (lc_lines_check_limit(lines, table->n_links + 1, LC_MAX_PAIRS, "links") &&
        LC_GROW(lines, table->links, table->n_links))
        table->links[table->n_links++] = link;
}

static bool has_words(const char *cell)
{
    return lc_gene_cell_words(cell) != NULL;
}

/* Whether words after a gene are notes. Kept, a note would split its gene into several; cut, names
 * such as `set 1` and `set 2` would become one. */
static bool has_notes(LcRows *rows, size_t column)
{
    const char *cell = NULL, *example = NULL;
    for (size_t row = 0; (cell = lc_rows_preview(rows, row, column)); row++) {
        if (lc_gene_cell_ends_in_note(cell))
            return true;
        example = !example && has_words(cell) ? cell : example;
    }
    return lc_rows_mostly(rows, column, has_words) &&
           lc_lines_fail(rows->lines,
                         "most genes are several words, such as '%.60s'; put a tab before those "
                         "that are no part of the name, or else join them with _",
                         example);
}

static void read_table(LcVariantGenes *table, LcRows *rows)
{
    bool is_named = lc_rows_column(rows, FORMAT.known_names) != LC_NO_COLUMN;
    size_t variant = is_named ? lc_rows_require(rows, LC_VARIANT_ID_NAMES, "the variant's id")
                              : lc_rows_first_of_pair(rows);
    size_t gene = is_named ? lc_rows_require(rows, LC_GENE_NAMES, "the gene") : variant + 1;
    bool cuts_words = has_notes(rows, gene);
    g_autoptr(GString) cell = g_string_new(NULL);
    while (lc_rows_next(rows)) {
        const char *id = lc_rows_field(rows, variant), *given = lc_rows_label(rows, gene);
        if (!lc_lines_check_id(rows->lines, given))
            return;
        const char *words = cuts_words ? lc_gene_cell_words(given) : NULL;
        g_string_append_len(g_string_truncate(cell, 0), given, words ? words - given : -1);
        size_t n_before = table->n_links;
        char *rest = cell->str;
        for (LcCellGene one; !lc_is_missing_id(id) && (one = lc_gene_cell_next(&rest)).name;)
            add_link(table, rows->lines, id, one);
        if (table->n_links == n_before)
            lc_rows_drop(rows, "rows_without_variant_or_gene");
    }
}

static bool is_place(const char *text)
{
    const char *start = strchr(text, ':'), *end = start ? strchr(start + 1, ':') : NULL;
    return end && g_ascii_isdigit(start[1]) && g_ascii_isdigit(end[1]);
}

/* MAGMA takes tabs and spaces alike, even within a line, and a spreadsheet saves commas or
 * semicolons. Ids may hold those too. */
static char separator_before_place(const char *line)
{
    const char *mark = line + strcspn(line, ":");
    while (mark > line && (!*mark || !strchr("\t ,;", *mark)))
        mark--;
    while (mark > line && *mark == ' ')
        mark--;
    return (char)(*mark == ',' || *mark == ';' ? *mark : ' ');
}

/* A line has a gene, its place and its variants. */
static void read_genes_annot(LcVariantGenes *table, LcLines *lines, LcReport *report)
{
    g_auto(LcFields) fields = {0};
    size_t n_rows = 0;
    for (char *line; (line = lc_lines_next(lines));) {
        if (!line[strspn(line, " \t,;\"")] || lc_is_comment(line + (*line == '"')))
            continue;
        lc_fields_split(&fields, line, lines->length, separator_before_place(line));
        if (fields.count < 2 || !is_place(fields.at[1])) {
            if (n_rows > 0)
                lc_lines_fail(lines, "expected a gene, its place such as 1:69091:70008 and its "
                                     "variants, as in MAGMA's .genes.annot");
            lc_report_drop(report, "title_lines", "line %zu", lines->number);
            continue;
        }
        n_rows++;
        size_t n_before = table->n_links;
        lc_lines_check_limit(lines, fields.count, LC_MAX_FIELDS, "fields in a line");
        LcCellGene gene = {lc_plain_label(fields.at[0], '.')};
        for (size_t i = 2; i < fields.count && !lc_is_missing_id(gene.name); i++)
            if (!lc_is_missing_id(fields.at[i]))
                add_link(table, lines, fields.at[i], gene);
        if (table->n_links == n_before)
            lc_report_drop(report, "rows_without_variant_or_gene", "line %zu", lines->number);
    }
    lc_report_count(report, "rows", n_rows);
}

static bool read_into(LcVariantGenes *table, const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(file, error);
    if (!lines)
        return false;
    if (lc_is_genes_annot(lc_lines_peek(lines))) {
        lc_report_text(report, "format", "MAGMA genes.annot");
        read_genes_annot(table, lines, report);
        return lc_lines_finish(lines, error);
    }
    g_autoptr(LcRows) rows = lc_rows_new(g_steal_pointer(&lines), &FORMAT, report, error);
    if (!rows)
        return false;
    lc_report_text(report, "format", "variant-gene table");
    read_table(table, rows);
    return lc_rows_finish(rows, error);
}

LcVariantGenes *lc_read_variant_genes(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcVariantGenes) table = g_new(LcVariantGenes, 1);
    *table =
        (LcVariantGenes){g_strdup(file->name), lc_names_new(), lc_names_new(), lc_aliases_new()};
    if (!read_into(table, file, report, error))
        return NULL;
    if (table->n_links == 0) {
        lc_fail(error, LC_ERROR_INPUT, "%s has no row with a variant's id and a gene", file->name);
        return NULL;
    }
    remove_repeats(table, report);
    lc_report_count(report, "links", table->n_links);
    lc_report_count(report, "variants", lc_names_count(table->variants));
    lc_report_count(report, "genes", lc_names_count(table->genes));
    return g_steal_pointer(&table);
}
