#include "analyses/scan/plot_rows.h"

#include "locinet/memory.h"

#include <math.h>

static const LcColumn COLUMNS[] = {
    [LC_SCAN_GENE] = {"gene", LC_CELL_TEXT},
    [LC_SCAN_SYMBOL] = {"symbol", LC_CELL_TEXT},
    [LC_SCAN_CHROM] = {"chrom", LC_CELL_TEXT},
    [LC_SCAN_START] = {"start", LC_CELL_INTEGER},
    [LC_SCAN_END] = {"end", LC_CELL_INTEGER},
    [LC_SCAN_N_GENES] = {"n_genes", LC_CELL_INTEGER},
    [LC_SCAN_N_VARIANTS] = {"n_variants", LC_CELL_INTEGER},
    [LC_SCAN_LRT] = {"lrt", LC_CELL_NUMBER},
    [LC_SCAN_P] = {"p", LC_CELL_NUMBER},
    [LC_SCAN_Q] = {"q", LC_CELL_NUMBER},
    [LC_SCAN_SIGNIFICANT] = {"significant", LC_CELL_FLAG},
    [LC_SCAN_REDUNDANT_WITH] = {"redundant_with", LC_CELL_TEXT},
};

LcTable *lc_scan_rows(const LcPlotRequest *request, GError **error)
{
    g_autoptr(LcTable) rows = LC_READ_ROWS(request->source, LC_MAIN_TABLE, COLUMNS,
                                           LC_WHERE({"trait", request->trait}), error);
    if (!rows || rows->n_rows > 0)
        return g_steal_pointer(&rows);
    lc_fail(error, LC_ERROR_USAGE, "the result has no rows of the trait '%.200s'", request->trait);
    return NULL;
}

const char *lc_scan_row_name(const LcCell *row)
{
    return row[row[LC_SCAN_SYMBOL].text ? LC_SCAN_SYMBOL : LC_SCAN_GENE].text;
}

bool lc_scan_row_is_significant(const LcCell *row)
{
    return row[LC_SCAN_SIGNIFICANT].integer == 1;
}

bool lc_scan_has_p(const LcTable *rows)
{
    return !isnan(lc_table_row(rows, 0)[LC_SCAN_P].number);
}

size_t lc_scan_count_significant(const LcTable *rows)
{
    size_t count = 0;
    for (size_t r = 0; r < rows->n_rows; r++)
        count += lc_scan_row_is_significant(lc_table_row(rows, r));
    return count;
}

void lc_scan_caption_counts(LcFigure *figure, const LcTable *rows)
{
    if (lc_scan_has_p(rows))
        lc_figure_caption_tests(figure, "neighborhood", rows->n_rows,
                                lc_scan_count_significant(rows));
    else
        lc_figure_caption(figure,
                          "%s neighborhood%s tested. Without permutations there are no p-values.",
                          lc_whole_text(rows->n_rows).text, rows->n_rows == 1 ? "" : "s");
}

LcDot *lc_scan_dots(const LcTable *rows, GError **error)
{
    LcDot *dots = LC_NEW(LcDot, rows->n_rows, error);
    for (size_t r = 0; dots && r < rows->n_rows; r++) {
        const LcCell *row = lc_table_row(rows, r);
        double p = row[LC_SCAN_P].number, lrt = row[LC_SCAN_LRT].number;
        bool is_unlabelled = row[LC_SCAN_REDUNDANT_WITH].text || lrt <= 0;
        dots[r] = (LcDot){
            .label = is_unlabelled ? NULL : lc_scan_row_name(row),
            .score = isnan(p) ? lrt : -log10(p),
            .is_significant = lc_scan_row_is_significant(row),
            .chromosome = row[LC_SCAN_CHROM].text,
            .position = ((double)row[LC_SCAN_START].integer + (double)row[LC_SCAN_END].integer) / 2,
        };
    }
    return dots;
}
