#include "analyses/genes/plots.h"

#include "locinet/memory.h"
#include "plot/manhattan.h"
#include "plot/qq.h"

void lc_gene_dots_clear(LcGeneDots *genes)
{
    lc_table_free(genes->rows);
    g_free(genes->dots);
}

const char *lc_gene_row_name(const LcCell *row)
{
    return row[row[LC_GENE_SYMBOL].text ? LC_GENE_SYMBOL : LC_GENE_ID].text;
}

bool lc_gene_dots_init(LcGeneDots *genes, LcTable *rows, GError **error)
{
    genes->rows = rows;
    if (!rows)
        return false;
    if (rows->n_rows == 0)
        return lc_fail(error, LC_ERROR_USAGE, "the result has no genes of that trait");
    genes->dots = LC_NEW(LcDot, rows->n_rows, error);
    for (size_t r = 0; genes->dots && r < rows->n_rows; r++) {
        const LcCell *row = lc_table_row(rows, r);
        genes->dots[r] = (LcDot){
            .label = lc_gene_row_name(row),
            .score = row[LC_GENE_NEG_LOG10_P].number,
            .chromosome = row[LC_GENE_CHROM].text,
            .position = ((double)row[LC_GENE_START].integer + (double)row[LC_GENE_END].integer) / 2,
        };
    }
    return genes->dots != NULL;
}

bool lc_read_tested_genes(const LcPlotRequest *request, const char *table, LcFigure *figure,
                          LcGeneDots *genes, GError **error)
{
    enum {
        SIGNIFICANT = LC_N_GENE_COLUMNS,
        REDUNDANT_WITH
    };
    static const LcColumn COLUMNS[] = {
        LC_GENE_COLUMNS, {"significant", LC_CELL_FLAG}, {"redundant_with", LC_CELL_TEXT}};
    const LcMatch *of_trait = LC_WHERE({"trait", request->trait});
    if (!lc_gene_dots_init(genes, LC_READ_ROWS(request->source, table, COLUMNS, of_trait, error),
                           error))
        return false;
    size_t count = genes->rows->n_rows;
    for (size_t r = 0; r < count; r++) {
        const LcCell *row = lc_table_row(genes->rows, r);
        genes->dots[r].is_significant = row[SIGNIFICANT].integer == 1;
        if (row[REDUNDANT_WITH].text)
            genes->dots[r].label = NULL;
    }
    lc_figure_caption_tests(figure, "gene", count, lc_count_significant_dots(genes->dots, count));
    return true;
}

void lc_draw_gene_manhattan(LcFigure *figure, LcGeneDots *genes, size_t top)
{
    bool has_positions = false;
    for (size_t r = 0; r < genes->rows->n_rows; r++)
        has_positions |= genes->dots[r].chromosome != NULL;
    if (has_positions)
        lc_draw_manhattan(figure, genes->dots, genes->rows->n_rows, NULL, top);
    else
        lc_figure_notice(figure, "The genes have no positions. An annotation would give them.");
}

static bool draw_manhattan(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_auto(LcGeneDots) genes = {0};
    if (!lc_read_tested_genes(request, LC_MAIN_TABLE, figure, &genes, error))
        return false;
    lc_draw_gene_manhattan(figure, &genes, request->top);
    return true;
}

static bool draw_qq(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_auto(LcGeneDots) genes = {0};
    if (!lc_read_tested_genes(request, LC_MAIN_TABLE, figure, &genes, error))
        return false;
    lc_draw_qq(figure, genes.dots, genes.rows->n_rows, request->top);
    return true;
}

const LcPlot lc_genes_manhattan_plot = LC_GENE_MANHATTAN_PLOT(draw_manhattan);
const LcPlot lc_genes_qq_plot = LC_GENE_QQ_PLOT(draw_qq);
