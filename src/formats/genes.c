/* Reading a gene annotation in whichever format it has. */
#include "formats/annotation.h"
#include "formats/readers.h"
#include "locinet/chromosomes.h"

void lc_unify_chromosomes(LcGenes *genes, LcReport *report)
{
    g_autofree uint32_t *first = lc_chromosomes_match(genes->chromosomes, genes->chromosomes);
    uint32_t n_unplaced = 0;
    for (LcGene *gene = genes->genes; gene < genes->genes + genes->count; gene++) {
        if (gene->chromosome == LC_NONE)
            n_unplaced++;
        else
            gene->chromosome = first[gene->chromosome];
    }
    uint32_t n_chromosomes = 0;
    for (uint32_t i = 0; i < lc_names_count(genes->chromosomes); i++)
        n_chromosomes += first[i] == i;
    lc_report_count(report, "chromosomes", n_chromosomes);
    if (n_unplaced)
        lc_report_count(report, "unplaced_genes", n_unplaced);
}

static bool read_into(LcAnnotation *annotation, const LcFile *file, GError **error)
{
    g_autoptr(LcLines) lines = annotation->lines = lc_lines_open(file, error);
    if (!lines)
        return false;
    if (lc_is_gff(lc_lines_peek(lines))) {
        lc_read_gff(annotation);
        return lc_lines_finish(lines, error);
    }
    g_autoptr(LcRows) rows =
        lc_rows_new(g_steal_pointer(&lines), &LC_GENE_TABLE_FORMAT, annotation->report, error);
    if (!rows)
        return false;
    lc_read_gene_table(annotation, rows);
    return lc_rows_finish(rows, error);
}

LcGenes *lc_parse_genes(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcNames) ids = lc_names_new();
    g_autoptr(LcGenes) genes = lc_genes_from_names(file->name, ids, error);
    LcAnnotation annotation = {.genes = genes, .ids = ids, .report = report};
    if (!genes || !read_into(&annotation, file, error))
        return NULL;
    if (genes->count == 0) {
        lc_fail(error, LC_ERROR_INPUT, "%s holds no genes", file->name);
        return NULL;
    }
    lc_report_count(report, "genes", genes->count);
    if (annotation.n_merged)
        lc_report_count(report, "rows_merged_into_genes", annotation.n_merged);
    lc_unify_chromosomes(genes, report);
    lc_report_text(report, "build", genes->build);
    return g_steal_pointer(&genes);
}
