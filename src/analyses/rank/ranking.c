#include "analyses/rank/ranking.h"

#include "locinet/memory.h"

/* For the estimate: a solve takes about this many sweeps at a restart of 1/2, and a step this long.
 */
static const double SWEEPS_AT_HALF = 8;
static const double SECONDS_FOR_A_STEP = 2e-9;

static const double QUERY_TOLERANCE = 1e-15;

enum {
    BYTES_FOR_A_ROW = 160 /* of a table, with its text */
};

static void report_links(const LcRanking *ranking, LcReport *report)
{
    const LcInflow *inflow = ranking->inflow;
    uint32_t n_lone = 0;
    for (size_t t = 0; t < inflow->n_targets; t++)
        n_lone += inflow->targets[t].node == LC_NONE;
    lc_report_count(report, "links", inflow->n_pairs);
    lc_report_count(report, "linked_genes", inflow->n_targets);
    lc_report_count(report, "linked_genes_without_edge_or_pathway", n_lone);
    if (ranking->rules.n_tissues > 0)
        lc_report_count(report, "tissues", ranking->rules.n_tissues);
}

static bool link_query(LcRanking *ranking, const LcVariantList *list, GError **error)
{
    const LcRankReference *reference = ranking->reference;
    LcReport *section = lc_report_section(ranking->report, "query");
    ranking->query = lc_query_new(reference, list, &ranking->options, section, error);
    if (!ranking->query)
        return false;
    ranking->rules = (LcInflowRules){
        .walk = reference->walk,
        .n_genes = reference->genes->count,
        .restart = ranking->options.restart,
        .is_uniform = ranking->options.is_uniform,
        .n_tissues = lc_names_count(reference->tissues),
        .tissue_sizes = reference->tissue_sizes,
        .n_eqtl_variants = reference->n_eqtl_variants,
    };
    ranking->inflow = lc_inflow_new(&ranking->rules, ranking->query->n_linked, error);
    if (!ranking->inflow ||
        !lc_inflow_compute(ranking->inflow, ranking->query->spans, QUERY_TOLERANCE, error))
        return false;
    report_links(ranking, section);
    return true;
}

LcRanking *lc_ranking_new(const LcRankReference *reference, const LcVariantList *query,
                          const LcRankOptions *options, LcReport *report, const LcStop *stop,
                          GError **error)
{
    g_autoptr(LcRanking) ranking = g_new(LcRanking, 1);
    *ranking = (LcRanking){reference, *options, report, stop};
    if (!link_query(ranking, query, error))
        return NULL;
    if (options->random_sets == 0)
        return g_steal_pointer(&ranking);
    LcReport *section = lc_report_section(report, "null");
    lc_report_count(section, "random_sets", options->random_sets);
    ranking->sampler = lc_sampler_new(reference, ranking->query, options, section, error);
    return ranking->sampler ? g_steal_pointer(&ranking) : NULL;
}

void lc_ranking_free(LcRanking *ranking)
{
    if (!ranking)
        return;
    lc_sampler_free(ranking->sampler);
    lc_inflow_free(ranking->inflow);
    lc_query_free(ranking->query);
    g_clear_pointer(&ranking->influence, g_ptr_array_unref);
    g_free(ranking->observed);
    g_free(ranking->tallies);
    g_free(ranking->kept);
    g_free(ranking);
}

static size_t influence_bytes(const LcWalk *walk)
{
    return (size_t)lc_walk_n_blocks(walk) * walk->n_genes * sizeof(LcRow);
}

static uint32_t n_blocks_to_solve(const LcRanking *ranking)
{
    uint32_t n_solved = ranking->influence ? ranking->influence->len : 0;
    return lc_walk_n_blocks(ranking->reference->walk) - n_solved;
}

GPtrArray *lc_ranking_influence(const LcRanking *ranking, size_t *bytes)
{
    *bytes = influence_bytes(ranking->reference->walk);
    return n_blocks_to_solve(ranking) == 0 ? ranking->influence : NULL;
}

void lc_ranking_use_influence(LcRanking *ranking, GPtrArray *influence)
{
    ranking->influence = g_ptr_array_ref(influence);
}

static double influence_seconds(const LcRanking *ranking)
{
    const LcWalk *walk = ranking->reference->walk;
    double n_sweeps = SWEEPS_AT_HALF * MAX(1, 0.5 / ranking->options.restart);
    return n_blocks_to_solve(ranking) * n_sweeps * (double)walk->offsets[walk->n_nodes] *
           SECONDS_FOR_A_STEP;
}

LcEstimate lc_ranking_estimate(const LcRanking *ranking)
{
    const LcWalk *walk = ranking->reference->walk;
    size_t n_details = MIN(ranking->options.detail_rows, ranking->inflow->n_pairs);
    size_t n_rows = ranking->query->count + 2 * ranking->inflow->n_pairs +
                    walk->n_pathways * (1 + 2 * n_details + ranking->options.detail_rows);
    LcEstimate estimate = {
        .seconds = influence_seconds(ranking),
        .shared_bytes = lc_rank_reference_bytes(ranking->reference) + influence_bytes(walk) +
                        n_rows * BYTES_FOR_A_ROW,
        .thread_bytes = walk->n_nodes * sizeof(LcRow),
    };
    if (ranking->sampler)
        lc_random_sets_estimate(ranking, &estimate);
    return estimate;
}

static GBytes *solve_block(const void *context, void *scratch G_GNUC_UNUSED, size_t unit,
                           const LcStop *stop, GError **error)
{
    const LcRanking *ranking = context;
    return lc_walk_influence(ranking->reference->walk, ranking->options.restart, (uint32_t)unit,
                             stop, error);
}

static void keep_block(void *context, size_t unit G_GNUC_UNUSED, GBytes *block)
{
    g_ptr_array_add(((LcRanking *)context)->influence, g_bytes_ref(block));
}

static LcPhase influence_phase(LcRanking *ranking)
{
    if (!ranking->influence)
        ranking->influence = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    double seconds = influence_seconds(ranking);
    return (LcPhase){
        .name = "influence of genes on pathways",
        .n_units = n_blocks_to_solve(ranking),
        .share = seconds > 0 ? seconds / lc_ranking_estimate(ranking).seconds : 0,
        .context = ranking,
        .run_unit = solve_block,
        .merge = keep_block,
    };
}

static bool observe(LcRanking *ranking, GError **error)
{
    g_autofree LcTerm *terms = LC_NEW(LcTerm, ranking->inflow->n_targets, error);
    ranking->observed = LC_NEW(LcRow, ranking->influence->len, error);
    if (!ranking->observed)
        return false;
    uint32_t ends[] = {0, (uint32_t)lc_inflow_terms(ranking->inflow, terms)};
    for (uint32_t block = 0; block < ranking->influence->len; block++)
        lc_add_rows(lc_ranking_block(ranking, block), terms, ends, 1, &ranking->observed[block]);
    return true;
}

bool lc_ranking_next_phase(LcRanking *ranking, LcPhase *phase, GError **error)
{
    switch (ranking->n_phases_begun++) {
    case 0:
        *phase = influence_phase(ranking);
        ranking->influence_share = phase->share;
        return true;
    case 1:
        return observe(ranking, error) &&
               (!ranking->sampler || lc_random_sets_phase(ranking, phase, error));
    default:
        return true;
    }
}

bool lc_ranking_finish(LcRanking *ranking, GPtrArray *tables, GError **error)
{
    g_autofree uint32_t *order = LC_NEW(uint32_t, ranking->reference->pathways->count, error);
    return order && lc_add_results_table(ranking, tables, order, error) &&
           lc_add_query_tables(ranking, tables, error) &&
           lc_add_share_tables(ranking, order, tables, error) &&
           lc_add_null_table(ranking, order, tables, error);
}
