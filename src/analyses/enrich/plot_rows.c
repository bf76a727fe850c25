#include "analyses/enrich/plot_rows.h"

static const LcColumn COLUMNS[] = {
    [LC_SET_ID] = {"set", LC_CELL_TEXT},
    [LC_SET_NAME] = {"name", LC_CELL_TEXT},
    [LC_SET_N_GENES] = {"n_genes", LC_CELL_INTEGER},
    [LC_SET_N_LOCI] = {"n_loci", LC_CELL_INTEGER},
    [LC_SET_P] = {"p", LC_CELL_NUMBER},
    [LC_SET_Q] = {"q", LC_CELL_NUMBER},
    [LC_SET_SIGNIFICANT] = {"significant", LC_CELL_FLAG},
    [LC_SET_TOP_GENES] = {"top_genes", LC_CELL_TEXT},
    [LC_SET_REDUNDANT_WITH] = {"redundant_with", LC_CELL_TEXT},
};

LcTable *lc_enrich_top_sets(const LcPlotRequest *request, const char *kind, LcFigure *figure,
                            GError **error)
{
    g_autoptr(LcTable) rows =
        LC_READ_ROWS(request->source, LC_MAIN_TABLE, COLUMNS,
                     LC_WHERE({"trait", request->trait}, {"kind", kind}), error);
    if (rows && rows->n_rows == 0)
        lc_fail(error, LC_ERROR_USAGE, "the result has no %ss of that trait", kind);
    if (!rows || rows->n_rows == 0)
        return NULL;
    g_autoptr(LcTable) top = lc_table_new(LC_MAIN_TABLE, COLUMNS, G_N_ELEMENTS(COLUMNS));
    size_t n_significant = 0;
    for (size_t r = 0; r < rows->n_rows; r++) {
        const LcCell *row = lc_table_row(rows, r);
        n_significant += row[LC_SET_SIGNIFICANT].integer == 1;
        if (top->n_rows < MAX(request->top, 1) && !row[LC_SET_REDUNDANT_WITH].text &&
            !lc_table_add(top, row, error))
            return NULL;
    }
    if (figure)
        lc_figure_caption_tests(figure, kind, rows->n_rows, n_significant);
    return g_steal_pointer(&top);
}

const char *lc_neighborhood_row_name(const LcCell *row)
{
    return row[row[LC_SET_NAME].text ? LC_SET_NAME : LC_SET_ID].text;
}
