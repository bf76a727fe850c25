#include "analyses/rank/plot_rows.h"

#include <math.h>

static const LcColumn COLUMNS[] = {
    [LC_RANK_PATHWAY] = {"pathway", LC_CELL_TEXT},
    [LC_RANK_NAME] = {"name", LC_CELL_TEXT},
    [LC_RANK_N_GENES] = {"n_genes", LC_CELL_INTEGER},
    [LC_RANK_N_HIT_GENES] = {"n_hit_genes", LC_CELL_INTEGER},
    [LC_RANK_PROBABILITY] = {"probability", LC_CELL_NUMBER},
    [LC_RANK_Z] = {"z", LC_CELL_NUMBER},
    [LC_RANK_P] = {"p", LC_CELL_NUMBER},
    [LC_RANK_Q] = {"q", LC_CELL_NUMBER},
    [LC_RANK_SIGNIFICANT] = {"significant", LC_CELL_FLAG},
    [LC_RANK_REDUNDANT_WITH] = {"redundant_with", LC_CELL_TEXT},
};

LcTable *lc_rank_rows(const LcPlotRequest *request, GError **error)
{
    return LC_READ_ROWS(request->source, LC_MAIN_TABLE, COLUMNS, LC_ALL_ROWS, error);
}

const char *lc_rank_row_name(const LcCell *row)
{
    return lc_pathway_label(row[LC_RANK_PATHWAY].text, row[LC_RANK_NAME].text);
}

bool lc_rank_row_is_significant(const LcCell *row)
{
    return row[LC_RANK_SIGNIFICANT].integer == 1;
}

bool lc_rank_has_p(const LcTable *rows)
{
    return rows->n_rows > 0 && !isnan(lc_table_row(rows, 0)[LC_RANK_P].number);
}

void lc_rank_caption_counts(LcFigure *figure, const LcTable *rows)
{
    size_t count = 0;
    for (size_t r = 0; r < rows->n_rows; r++)
        count += lc_rank_row_is_significant(lc_table_row(rows, r));
    LcNumeral n_ranked = lc_whole_text(rows->n_rows), n_significant = lc_whole_text(count);
    const char *plural = rows->n_rows == 1 ? "" : "s";
    if (lc_rank_has_p(rows))
        lc_figure_caption(figure, "%s pathway%s ranked, %s significant.", n_ranked.text, plural,
                          count > 0 ? n_significant.text : "none");
    else
        lc_figure_caption(figure, "%s pathway%s ranked. Without random sets there are no p-values.",
                          n_ranked.text, plural);
}
