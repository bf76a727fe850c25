#include "analyses/scan/plot_rows.h"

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

enum {
    MANY_ROWS = 2000 /* from which dots are smaller */
};

LcTable *lc_scan_rows(const LcPlotRequest *request, GError **error)
{
    g_autoptr(LcTable) rows =
        LC_READ_ROWS(request->source, "results", COLUMNS, "trait", request->trait, error);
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
    LcNumeral n_tested = lc_whole_text(rows->n_rows);
    const char *plural = rows->n_rows == 1 ? "" : "s";
    size_t count = lc_scan_count_significant(rows);
    LcNumeral n_significant = lc_whole_text(count);
    if (lc_scan_has_p(rows))
        lc_figure_caption(figure, "%s neighborhood%s tested, %s significant.", n_tested.text,
                          plural, count > 0 ? n_significant.text : "none");
    else
        lc_figure_caption(figure,
                          "%s neighborhood%s tested. Without permutations there are no p-values.",
                          n_tested.text, plural);
}

static double dot_radius(const LcTable *rows)
{
    return rows->n_rows < MANY_ROWS ? 2.2 : 1.7;
}

void lc_label_scan_dots(LcFigure *figure, LcLabels *labels, const LcTable *rows,
                        const LcScanDot *dots, size_t top)
{
    double radius = dot_radius(rows) + 1;
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(size_t));
    for (size_t r = 0; r < rows->n_rows && chosen->len < top; r++) {
        const LcCell *row = lc_table_row(rows, r);
        if (isnan(dots[r].at.x) || row[LC_SCAN_REDUNDANT_WITH].text || row[LC_SCAN_LRT].number <= 0)
            continue;
        g_array_append_val(chosen, r);
        const char *colour = lc_scan_row_is_significant(row) ? LC_VERMILION : LC_BLUE;
        lc_draw_circle(figure, dots[r].at, radius, (LcPaint){colour, LC_INK, 0.8});
        lc_labels_avoid_dot(labels, dots[r].at, radius + 1);
    }
    for (guint i = 0; i < chosen->len; i++) {
        size_t r = g_array_index(chosen, size_t, i);
        lc_labels_place(labels, figure, dots[r].at, radius + 0.5,
                        lc_scan_row_name(lc_table_row(rows, r)), LC_SMALL_FONT);
    }
}

void lc_draw_scan_dots(LcFigure *figure, LcLabels *labels, const LcTable *rows,
                       const LcScanDot *dots)
{
    g_autoptr(GArray) pale = g_array_new(false, false, sizeof(LcPoint));
    g_autoptr(GArray) plain = g_array_new(false, false, sizeof(LcPoint));
    g_autoptr(GArray) significant = g_array_new(false, false, sizeof(LcPoint));
    double radius = dot_radius(rows);
    for (size_t r = 0; r < rows->n_rows; r++) {
        if (isnan(dots[r].at.x))
            continue;
        bool is_significant = lc_scan_row_is_significant(lc_table_row(rows, r));
        g_array_append_val(is_significant    ? significant
                           : dots[r].is_pale ? pale
                                             : plain,
                           dots[r].at);
        lc_labels_avoid_dot(labels, dots[r].at, radius);
    }
    lc_draw_dots(figure, pale, radius, LC_SKY);
    lc_draw_dots(figure, plain, radius, LC_BLUE);
    lc_draw_dots(figure, significant, radius + 0.6, LC_VERMILION);
}
