/* Each neighborhood's evidence, at its center's place in the genome. */
#include "analyses/scan/plot_rows.h"
#include "analyses/scan/plots.h"
#include "plot/manhattan.h"

/* A gene that has no position takes that of its first variant. */
static bool place_by_variants(const LcTableSource *source, const LcTable *rows, LcDot *dots,
                              LcTable **variants, GError **error)
{
    enum {
        GENE,
        CHROM,
        POSITION
    };
    static const LcColumn COLUMNS[] = {
        {"gene", LC_CELL_TEXT}, {"chrom", LC_CELL_TEXT}, {"position", LC_CELL_INTEGER}};
    g_autoptr(GHashTable) unplaced = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t r = 0; r < rows->n_rows; r++)
        if (!dots[r].chromosome)
            g_hash_table_insert(unplaced, (char *)lc_table_row(rows, r)[LC_SCAN_GENE].text,
                                &dots[r]);
    if (g_hash_table_size(unplaced) == 0)
        return true;
    *variants = LC_READ_ROWS(source, "variants", COLUMNS, LC_ALL_ROWS, error);
    if (!*variants)
        return false;
    for (size_t v = 0; v < (*variants)->n_rows; v++) {
        const LcCell *variant = lc_table_row(*variants, v);
        LcDot *dot = g_hash_table_lookup(unplaced, variant[GENE].text);
        if (dot && !dot->chromosome) {
            dot->chromosome = variant[CHROM].text;
            dot->position = (double)variant[POSITION].integer;
        }
    }
    return true;
}

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcTable) rows = lc_scan_rows(request, error);
    g_autofree LcDot *dots = rows ? lc_scan_dots(rows, error) : NULL;
    g_autoptr(LcTable) variants = NULL; /* which some dots may point into */
    if (!dots || !place_by_variants(request->source, rows, dots, &variants, error))
        return false;
    bool has_positions = false;
    for (size_t r = 0; r < rows->n_rows; r++)
        has_positions |= dots[r].chromosome != NULL;
    if (!has_positions)
        return lc_figure_notice(figure, "Neither the genes nor their variants have positions.");
    lc_scan_caption_counts(figure, rows);
    lc_draw_manhattan(figure, dots, rows->n_rows, lc_scan_has_p(rows) ? NULL : LC_LRT_TITLE,
                      request->top);
    return true;
}

const LcPlot lc_scan_manhattan_plot = {
    .name = "manhattan",
    .title = "Manhattan plot",
    .is_per_trait = true,
    .default_top = 10,
    .draw = draw,
};
