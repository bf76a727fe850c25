#include "formats/column_names.h"
#include "formats/readers.h"
#include "formats/rows.h"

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

static void add_link(LcVariantGenes *table, LcRows *rows, const char *variant, const char *gene)
{
    if (lc_is_missing_id(variant) || lc_is_missing_id(gene)) {
        lc_rows_drop(rows, "rows_without_variant_or_gene");
        return;
    }
    LcVariantGene link = {lc_lines_add_name(rows->lines, table->variants, variant),
                          lc_lines_add_name(rows->lines, table->genes, gene)};
    if (lc_lines_check_limit(rows->lines, table->n_links + 1, LC_MAX_PAIRS, "links") &&
        LC_GROW(rows->lines, table->links, table->n_links))
        table->links[table->n_links++] = link;
}

LcVariantGenes *lc_read_variant_genes(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcRows) rows = lc_rows_open(file, &FORMAT, report, error);
    if (!rows)
        return NULL;
    lc_report_text(report, "format", "variant-gene table");
    bool is_named = lc_rows_column(rows, FORMAT.known_names) != LC_NO_COLUMN;
    size_t variant = is_named ? lc_rows_require(rows, LC_VARIANT_ID_NAMES, "the variant's id")
                              : lc_rows_first_of_pair(rows);
    size_t gene = is_named ? lc_rows_require(rows, LC_GENE_NAMES, "the gene") : variant + 1;
    g_autoptr(LcVariantGenes) table = g_new(LcVariantGenes, 1);
    *table = (LcVariantGenes){g_strdup(file->name), lc_names_new(), lc_names_new()};
    while (lc_rows_next(rows))
        add_link(table, rows, lc_rows_field(rows, variant), lc_rows_label(rows, gene));
    if (table->n_links == 0)
        lc_lines_fail(rows->lines, "found no row with a variant's id and a gene");
    if (!lc_rows_finish(rows, error))
        return NULL;
    remove_repeats(table, report);
    lc_report_count(report, "links", table->n_links);
    lc_report_count(report, "variants", lc_names_count(table->variants));
    lc_report_count(report, "genes", lc_names_count(table->genes));
    return g_steal_pointer(&table);
}
