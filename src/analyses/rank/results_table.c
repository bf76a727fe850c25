/* The main table: a row for each pathway. */
#include "analyses/rank/ranking.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <math.h>

static const LcColumn COLUMNS[] = {
    {"rank", LC_CELL_INTEGER},
    {"pathway", LC_CELL_TEXT, .is_key = true},
    {"name", LC_CELL_TEXT},
    {"n_genes", LC_CELL_INTEGER},
    {"n_hit_genes", LC_CELL_INTEGER},
    {"probability", LC_CELL_NUMBER},
    {"z", LC_CELL_NUMBER},
    {"p", LC_CELL_NUMBER},
    {"q", LC_CELL_NUMBER},
    {"significant", LC_CELL_FLAG},
    {"p_hypergeometric", LC_CELL_NUMBER},
    {"redundant_with", LC_CELL_TEXT},
};

typedef struct {
    uint32_t pathway;
    uint32_t twin; /* the first pathway with the same genes, which may be this one */
    uint32_t n_hit_genes;
    double probability, z, p, q, p_hypergeometric;
} Result;

/* Twins share their numbers, so that rounding does not decide their order. */
static void start_results(const LcSets *pathways, Result *results)
{
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t pathway = 0; pathway < pathways->count; pathway++) {
        GBytes *genes = g_bytes_new_static(lc_sets_members(pathways, pathway),
                                           lc_sets_size(pathways, pathway) * sizeof(uint32_t));
        const Result *same = g_hash_table_lookup(seen, genes);
        results[pathway] = (Result){pathway, same ? same->twin : pathway, .z = NAN, NAN, NAN};
        g_hash_table_replace(seen, genes, &results[pathway]);
    }
}

static bool walk_query(const LcRanking *ranking, Result *results, GError **error)
{
    const LcWalk *walk = ranking->reference->walk;
    g_autofree double *mass = LC_NEW(double, walk->n_nodes, error);
    if (!mass)
        return false;
    for (size_t t = 0; t < ranking->inflow->n_targets; t++) {
        const LcTarget *target = &ranking->inflow->targets[t];
        if (target->node != LC_NONE)
            mass[target->node] = target->mass;
    }
    if (!lc_walk_settle(walk, ranking->options.restart, mass, ranking->stop, error))
        return false;
    for (uint32_t pathway = 0; pathway < walk->n_pathways; pathway++)
        results[pathway].probability = mass[walk->n_genes + results[pathway].twin];
    return true;
}

/* The universe is the genes that the pools or the query link to. */
static void test_overlaps(const LcRanking *ranking, Result *results)
{
    const LcRankReference *reference = ranking->reference;
    const LcInflow *inflow = ranking->inflow;
    uint32_t n_universe = 0;
    for (uint32_t gene = 0; gene < reference->genes->count; gene++)
        n_universe += reference->is_in_universe[gene] || lc_inflow_reaches(inflow, gene);
    for (uint32_t pathway = 0; pathway < reference->pathways->count; pathway++) {
        Result *result = &results[pathway];
        uint32_t n_possible = 0;
        for (size_t i = 0; i < lc_sets_size(reference->pathways, pathway); i++) {
            uint32_t gene = lc_sets_members(reference->pathways, pathway)[i];
            result->n_hit_genes += lc_inflow_reaches(inflow, gene);
            n_possible += reference->is_in_universe[gene] || lc_inflow_reaches(inflow, gene);
        }
        result->p_hypergeometric = exp(lc_log_hypergeometric_tail(
            n_universe, n_possible, inflow->n_targets, result->n_hit_genes));
    }
    lc_report_count(lc_report_section(ranking->report, "pathways"), "hypergeometric_universe",
                    n_universe);
}

/* Missing where the random sets do not vary. */
static double z_score(const LcTally *tally, double n_sets)
{
    return -tally->sum / n_sets / lc_tally_deviation(tally, n_sets);
}

static void report_significance(const LcRanking *ranking, const double *q, LcReport *report)
{
    uint32_t n_pathways = ranking->reference->pathways->count;
    uint32_t n_significant = 0;
    for (uint32_t pathway = 0; pathway < n_pathways; pathway++)
        n_significant += q[pathway] <= ranking->options.fdr;
    double smallest_p = lc_empirical_p(0, ranking->options.random_sets);
    lc_report_count(report, "significant", n_significant);
    lc_report_number(report, "smallest_attainable_p", smallest_p);
    if (ranking->options.fdr > 0 && smallest_p * n_pathways > ranking->options.fdr)
        lc_report_warn(report, "too_few_random_sets",
                       "with %u random sets, a lone top pathway among %u cannot be significant; "
                       "that takes %.0f",
                       ranking->options.random_sets, n_pathways,
                       ceil(n_pathways / ranking->options.fdr));
}

static void test_against_null(const LcRanking *ranking, Result *results)
{
    uint32_t n_pathways = ranking->reference->pathways->count;
    g_autofree double *p = g_new(double, n_pathways);
    g_autofree double *q = g_new(double, n_pathways);
    for (uint32_t i = 0; i < n_pathways; i++)
        p[i] = lc_empirical_p(ranking->tallies[results[i].twin].n_at_least,
                              ranking->options.random_sets);
    lc_benjamini_hochberg(p, n_pathways, q);
    for (uint32_t i = 0; i < n_pathways; i++) {
        results[i].z = z_score(&ranking->tallies[results[i].twin], ranking->options.random_sets);
        results[i].p = p[i];
        results[i].q = q[i];
    }
    LcReport *report = lc_report_section(ranking->report, "pathways");
    report_significance(ranking, q, report);
    lc_random_sets_report(ranking, p, report);
}

/* Negative if `a` is the larger. A missing value is the smallest. */
static int compare_falling(double a, double b)
{
    return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a < b) - (a > b);
}

static int compare_results(const void *left, const void *right)
{
    const Result *a = left, *b = right;
    int order = compare_falling(-a->p, -b->p);
    order = order ? order : compare_falling(a->z, b->z);
    order = order ? order : compare_falling(a->probability, b->probability);
    return order ? order : (a->pathway > b->pathway) - (a->pathway < b->pathway);
}

static bool add_row(const LcRanking *ranking, const Result *result, uint32_t redundant_with,
                    LcTable *table, GError **error)
{
    const LcRankReference *reference = ranking->reference;
    const LcNames *ids = reference->pathway_ids;
    LcCell row[] = {
        {.integer = (int64_t)table->n_rows + 1},
        {.text = lc_names_get(ids, result->pathway)},
        {.text = reference->pathway_names->pdata[result->pathway]},
        {.integer = (int64_t)lc_sets_size(reference->pathways, result->pathway)},
        {.integer = result->n_hit_genes},
        {.number = result->probability},
        {.number = result->z},
        {.number = result->p},
        {.number = result->q},
        {.integer = isnan(result->q) ? LC_MISSING_INTEGER : result->q <= ranking->options.fdr},
        {.number = result->p_hypergeometric},
        {.text = redundant_with == LC_NONE ? NULL : lc_names_get(ids, redundant_with)},
    };
    return lc_table_add(table, row, error);
}

bool lc_add_results_table(const LcRanking *ranking, GPtrArray *tables, uint32_t *order,
                          GError **error)
{
    const LcSets *pathways = ranking->reference->pathways;
    g_autofree Result *results = LC_NEW(Result, pathways->count, error);
    if (!results)
        return false;
    start_results(pathways, results);
    if (!walk_query(ranking, results, error))
        return false;
    lc_report_count(lc_report_section(ranking->report, "pathways"), "tested", pathways->count);
    test_overlaps(ranking, results);
    if (ranking->sampler)
        test_against_null(ranking, results);
    qsort(results, pathways->count, sizeof *results, compare_results);
    for (uint32_t rank = 0; rank < pathways->count; rank++)
        order[rank] = results[rank].pathway;
    g_autofree uint32_t *redundant_with = lc_sets_find_redundant(pathways, NULL, order, error);
    LcTable *table = LC_ADD_TABLE(tables, "results", COLUMNS);
    for (uint32_t rank = 0; redundant_with && rank < pathways->count; rank++) {
        if (!add_row(ranking, &results[rank], redundant_with[order[rank]], table, error))
            return false;
    }
    return redundant_with != NULL;
}
