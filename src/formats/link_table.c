#include "formats/link_table.h"

void lc_link_reader_add(LcLinkReader *reader, const LcCoordinate *coordinate, const char *gene,
                        const char *symbol, LcLink link)
{
    LcLinkTable *table = reader->table;
    bool has_gene = !lc_is_missing_id(gene), has_symbol = !lc_is_missing_id(symbol);
    if (!coordinate || !(has_gene || has_symbol)) {
        reader->n_unplaced += !coordinate;
        lc_report_drop(reader->report, coordinate ? "rows_without_gene" : "rows_without_position",
                       "line %zu", reader->lines->number);
        return;
    }
    lc_note_build(reader->lines, &table->build, coordinate->build);
    uint32_t chromosome =
        lc_lines_add_name(reader->lines, table->chromosomes, coordinate->chromosome);
    link.gene = lc_lines_add_name(reader->lines, table->genes, has_gene ? gene : symbol);
    if (link.gene == table->symbols->len)
        g_ptr_array_add(table->symbols, has_gene && has_symbol ? g_strdup(symbol) : NULL);
    link.site = lc_site(chromosome, coordinate->position);
    GError *failure = NULL;
    if (!lc_links_add(&table->links, link, &failure))
        lc_lines_fail_with(reader->lines, failure);
    reader->n_added++;
}

void lc_link_reader_check_positions(LcLinkReader *reader)
{
    if (reader->n_unplaced > reader->n_added)
        lc_lines_fail(reader->lines,
                      "%zu of the %zu rows have no position; expected variants such as chr10:1500 "
                      "or chr10_1500_A_G_b38, or columns chr and pos, and not rsIDs alone",
                      reader->n_unplaced, reader->n_unplaced + reader->n_added);
}

LcLinkColumns lc_link_columns_find(LcRows *rows)
{
    lc_rows_guess_header(rows);
    LcLinkColumns columns = {
        .variant = lc_variant_columns_find(rows),
        .gene = lc_rows_column(rows, LC_LINKED_GENE_NAMES "|" LC_ENTREZ_NAMES),
        .symbol = lc_rows_column(rows, LC_SYMBOL_NAMES),
    };
    if (columns.gene != LC_NO_COLUMN || columns.symbol != LC_NO_COLUMN)
        return columns;
    for (columns.gene = 0; lc_variant_columns_hold(&columns.variant, columns.gene);)
        columns.gene++;
    if (rows->header && columns.gene + 1 < rows->layout.n_required)
        lc_rows_require(rows, "gene", "the gene");
    else if (columns.gene >= rows->layout.n_required)
        lc_lines_fail(rows->lines, "expected a variant and a gene in each row, such as "
                                   "'chr10:1500' and 'TP53' with a tab between");
    return columns;
}

bool lc_link_table_finish(LcLinkTable *table, size_t n_added, LcReport *report, GError **error)
{
    if (!lc_links_sort_and_merge(&table->links, error))
        return false;
    size_t n_variants = 0, n_pairs = 0, n_distinct = 0;
    for (size_t i = 0; i < table->links.count; i++) {
        const LcLink *link = &table->links.at[i];
        bool is_new_variant = i == 0 || link->site != link[-1].site;
        n_variants += is_new_variant;
        n_pairs += is_new_variant || link->gene != link[-1].gene;
        n_distinct += link->tissues ? (size_t)__builtin_popcountll(link->tissues) : 1;
    }
    lc_report_count(report, "links", n_pairs);
    lc_report_count(report, "repeated_links", n_added - n_distinct);
    lc_report_count(report, "variants", n_variants);
    lc_report_count(report, "genes", lc_names_count(table->genes));
    return true;
}
