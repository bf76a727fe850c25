#include "analyses/explain/enrichment.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const LcColumn COLUMNS[] = {
    {"trait", LC_CELL_TEXT, true}, {"rank", LC_CELL_INTEGER},    {"pathway", LC_CELL_TEXT, true},
    {"name", LC_CELL_TEXT},        {"n_genes", LC_CELL_INTEGER}, {"n_members", LC_CELL_INTEGER},
    {"expected", LC_CELL_NUMBER},  {"p", LC_CELL_NUMBER},        {"q", LC_CELL_NUMBER},
    {"members", LC_CELL_TEXT},
};

typedef struct {
    uint32_t pathway;
    uint32_t n_tested, n_members; /* among its genes */
    double log_p;
} Overlap;

/* Lists the members among the pathway's genes in `members`. */
static Overlap find_overlap(const LcFocus *focus, const LcSets *annotated, uint32_t pathway,
                            GString *members)
{
    Overlap overlap = {pathway};
    g_string_truncate(members, 0);
    for (size_t i = 0; i < lc_sets_size(annotated, pathway); i++) {
        uint32_t index = focus->tested->tested_as[lc_sets_members(annotated, pathway)[i]];
        overlap.n_tested += index != LC_NONE;
        if (index != LC_NONE && focus->is_member[index]) {
            overlap.n_members++;
            lc_list_gene(members, lc_focus_gene(focus, index), true);
        }
    }
    overlap.log_p = lc_log_hypergeometric_tail(focus->tested->n_genes, overlap.n_tested,
                                               focus->n_members, overlap.n_members);
    return overlap;
}

static int compare_overlaps(const void *left, const void *right)
{
    const Overlap *a = left;
    const Overlap *b = right;
    if (a->log_p != b->log_p)
        return a->log_p < b->log_p ? -1 : 1;
    return (a->pathway > b->pathway) - (a->pathway < b->pathway);
}

/* Writes those of the pathways that have a tested gene, the best first, and returns how many. */
static size_t rank_overlaps(const LcTraitAnalyses *analyses, const LcPathways *pathways,
                            const LcSets *annotated, Overlap *overlaps)
{
    LcReport *report = lc_report_section(analyses->trait->report, "pathways");
    g_autoptr(GString) members = g_string_new(NULL);
    size_t count = 0;
    for (uint32_t pathway = 0; pathway < annotated->count; pathway++) {
        overlaps[count] = find_overlap(analyses->focus, annotated, pathway, members);
        if (overlaps[count].n_tested > 0)
            count++;
        else
            lc_report_drop(report, "no_tested_gene", "%s", lc_names_get(pathways->ids, pathway));
    }
    lc_report_count(report, "tested", count);
    qsort(overlaps, count, sizeof *overlaps, compare_overlaps);
    return count;
}

bool lc_tabulate_pathways(const LcTraitAnalyses *analyses, const LcPathways *pathways,
                          const LcSets *annotated, GPtrArray *tables, GError **error)
{
    LcTable *table = lc_ensure_table(tables, "pathways", COLUMNS, G_N_ELEMENTS(COLUMNS));
    const LcFocus *focus = analyses->focus;
    g_autofree Overlap *overlaps = LC_NEW(Overlap, annotated->count, error);
    g_autofree double *p = LC_NEW(double, annotated->count, error);
    g_autofree double *q = LC_NEW(double, annotated->count, error);
    if (!q)
        return false;
    size_t count = rank_overlaps(analyses, pathways, annotated, overlaps);
    for (size_t rank = 0; rank < count; rank++)
        p[rank] = fmax(exp(overlaps[rank].log_p), DBL_MIN);
    lc_benjamini_hochberg(p, count, q);

    g_autoptr(GString) members = g_string_new(NULL);
    for (size_t rank = 0; rank < count; rank++) {
        Overlap overlap = find_overlap(focus, annotated, overlaps[rank].pathway, members);
        LcCell row[] = {
            {.text = analyses->trait->column->name},
            {.integer = (int64_t)rank + 1},
            {.text = lc_names_get(pathways->ids, overlap.pathway)},
            {.text = pathways->descriptions->pdata[overlap.pathway]},
            {.integer = overlap.n_tested},
            {.integer = overlap.n_members},
            {.number = (double)overlap.n_tested * focus->n_members / focus->tested->n_genes},
            {.number = p[rank]},
            {.number = q[rank]},
            {.text = members->len > 0 ? members->str : NULL},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}
