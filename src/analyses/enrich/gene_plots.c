/* The Manhattan and QQ plots of the genes that an enrichment starts from. */
#include "analyses/enrich/plots.h"
#include "analyses/genes/plots.h"
#include "plot/qq.h"

#include <math.h>

static const double BONFERRONI_LEVEL = 0.05;
static const double LEAST_SCORE_OF_ZERO = 300;

/* A p of 0 has no logarithm, and its genes come first. */
static void place_zeros(LcFigure *figure, LcDot *dots, size_t n_dots)
{
    size_t n_zeros = 0;
    while (n_zeros < n_dots && isnan(dots[n_zeros].score))
        n_zeros++;
    double score = fmax(n_zeros < n_dots ? dots[n_zeros].score : 0, LEAST_SCORE_OF_ZERO);
    for (size_t i = 0; i < n_zeros; i++)
        dots[i].score = score;
    if (n_zeros > 0)
        lc_figure_caption(figure, "Drawn at %.0f since their p is given as 0: %s.", score,
                          lc_whole_text(n_zeros).text);
}

static bool are_near(const LcCell *a, const LcCell *b, int64_t gap)
{
    return g_str_equal(a[LC_GENE_CHROM].text, b[LC_GENE_CHROM].text) &&
           a[LC_GENE_START].integer - b[LC_GENE_END].integer <= gap &&
           b[LC_GENE_START].integer - a[LC_GENE_END].integer <= gap;
}

/* Without LD, a gene counts as redundant within the locus gap of one that has a label. */
static void thin_labels(LcGeneDots *genes, int64_t gap, size_t top)
{
    g_autoptr(GPtrArray) labelled = g_ptr_array_new();
    for (size_t r = 0; r < genes->rows->n_rows && labelled->len < top; r++) {
        const LcCell *row = lc_table_row(genes->rows, r);
        for (guint i = 0; i < labelled->len; i++)
            if (are_near(row, labelled->pdata[i], gap))
                genes->dots[r].label = NULL;
        if (genes->dots[r].label)
            g_ptr_array_add(labelled, (LcCell *)row);
    }
}

/* They come with no verdict, so they get the usual one for such files. */
static bool read_given_genes(const LcPlotRequest *request, LcFigure *figure, LcGeneDots *genes,
                             GError **error)
{
    static const LcColumn COLUMNS[] = {LC_GENE_COLUMNS};
    static const LcColumn GAP[] = {{"locus_gap", LC_CELL_INTEGER}};
    const LcMatch *of_trait = LC_WHERE({"trait", request->trait});
    if (!lc_gene_dots_init(genes, LC_READ_ROWS(request->source, "scores", COLUMNS, of_trait, error),
                           error))
        return false;
    g_autoptr(LcTable) gaps = LC_READ_ROWS(request->source, "families", GAP, of_trait, error);
    if (!gaps)
        return false;
    thin_labels(genes, lc_table_row(gaps, 0)->integer, request->top);

    size_t count = genes->rows->n_rows;
    double threshold = BONFERRONI_LEVEL / (double)count;
    for (LcDot *dot = genes->dots; dot < genes->dots + count; dot++)
        dot->is_significant = isnan(dot->score) || dot->score >= -log10(threshold);
    lc_figure_caption_tests(figure, "gene", count, lc_count_significant_dots(genes->dots, count));
    lc_figure_caption(figure, "The threshold is Bonferroni's, p ≤ %s.",
                      lc_rounded_text(threshold).text);
    place_zeros(figure, genes->dots, count);
    return true;
}

/* A job that has tested the genes itself also has their ranking. */
static bool read_genes(const LcPlotRequest *request, LcFigure *figure, LcGeneDots *genes,
                       GError **error)
{
    return lc_source_has_table(request->source, "genes")
               ? lc_read_tested_genes(request, "genes", figure, genes, error)
               : read_given_genes(request, figure, genes, error);
}

static bool draw_manhattan(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_auto(LcGeneDots) genes = {0};
    if (!read_genes(request, figure, &genes, error))
        return false;
    lc_draw_gene_manhattan(figure, &genes, request->top);
    return true;
}

static bool draw_qq(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_auto(LcGeneDots) genes = {0};
    if (!read_genes(request, figure, &genes, error))
        return false;
    lc_draw_qq(figure, genes.dots, genes.rows->n_rows, request->top);
    return true;
}

const LcPlot lc_enrich_manhattan_plot = LC_GENE_MANHATTAN_PLOT(draw_manhattan);
const LcPlot lc_enrich_qq_plot = LC_GENE_QQ_PLOT(draw_qq);
