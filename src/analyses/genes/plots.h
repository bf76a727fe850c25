/* The Manhattan and QQ plots of genes. */
#pragma once

#include "plot/plot.h"
#include "plot/qq.h"

extern const LcPlot lc_genes_manhattan_plot, lc_genes_qq_plot;

/* Initializers of an LcPlot, for any job type that has genes to draw. */
/* clang-format off */
#define LC_GENE_MANHATTAN_PLOT(function) \
    {"manhattan", "Manhattan plot of genes", .is_per_trait = true, .default_top = 15, \
     .draw = (function)}
#define LC_GENE_QQ_PLOT(function) \
    {"qq", "QQ plot of genes", .is_per_trait = true, .default_top = 5, .width = LC_QQ_WIDTH, \
     .draw = (function)}
/* clang-format on */

/* A trait's genes, from the smallest p on. */
typedef struct {
    LcTable *rows;
    LcDot *dots; /* one for each row, into which it points */
} LcGeneDots;

void lc_gene_dots_clear(LcGeneDots *genes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcGeneDots, lc_gene_dots_clear)

/* The first columns of those rows, and entries for a list of columns that starts with them. */
enum {
    LC_GENE_ID,
    LC_GENE_SYMBOL,
    LC_GENE_CHROM,
    LC_GENE_START,
    LC_GENE_END,
    LC_GENE_NEG_LOG10_P,
    LC_N_GENE_COLUMNS
};
/* clang-format off */
#define LC_GENE_COLUMNS \
    {"gene", LC_CELL_TEXT}, {"symbol", LC_CELL_TEXT}, {"chrom", LC_CELL_TEXT}, \
    {"start", LC_CELL_INTEGER}, {"end", LC_CELL_INTEGER}, {"neg_log10_p", LC_CELL_NUMBER}
/* clang-format on */

/* The gene's symbol, or else its id. */
const char *lc_gene_row_name(const LcCell *row);

/* Takes over `rows`, which may be NULL after an error. Each dot has a label, and none is
 * significant. Fails where there is no row. */
bool lc_gene_dots_init(LcGeneDots *genes, LcTable *rows, GError **error) LC_MUST_CHECK;

/* Reads them from the ranked genes of a gene test, and adds a caption with their counts. */
bool lc_read_tested_genes(const LcPlotRequest *request, const char *table, LcFigure *figure,
                          LcGeneDots *genes, GError **error) LC_MUST_CHECK;

/* A notice stands in for it where no gene has a position. */
void lc_draw_gene_manhattan(LcFigure *figure, LcGeneDots *genes, size_t top);
