#include "analyses/rank/ranking.h"

#include "analyses/rank/random_sets.h"
#include "analyses/rank/tables.h"
#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <math.h>

/* For the time estimate: the sweeps that a block needs at a restart probability of 1/2, and the
 * time for one step of the graph in one sweep. */
static const double SWEEPS_AT_RESTART_HALF = 8;
static const double SECONDS_PER_STEP = 1.3e-9;
static const double SECONDS_PER_TABLE_ROW = 3e-7, SECONDS_PER_PATHWAY_AND_PAIR = 3e-9;

/* The query's seed vector is computed to full precision. */
static const double QUERY_TOLERANCE = 1e-15;

enum {
    BYTES_PER_TABLE_ROW = 160 /* including its text */
};

static bool link_query(LcRanking *ranking, const LcGivenQuery *given, GError **error)
{
    const LcRankReference *reference = ranking->reference;
    LcReport *section = lc_report_section(ranking->report, "query");
    ranking->query = given->genes
                         ? lc_gene_query_new(reference, given, &ranking->options, section, error)
                         : lc_query_new(reference, given, &ranking->options, section, error);
    if (!ranking->query)
        return false;
    ranking->model = (LcSeedModel){
        .walk = reference->walk,
        .n_genes = reference->genes->count,
        .restart = ranking->options.restart,
        .is_uniform = ranking->options.is_uniform,
        .starts_at_genes = ranking->query->is_of_genes,
        .n_tissues = lc_names_count(reference->tissues),
        .tissue_sizes = reference->tissue_sizes,
        .n_eqtl_variants = reference->n_eqtl_variants,
    };
    ranking->seeds = lc_seed_vector_new(&ranking->model, ranking->query->n_linked, error);
    if (!ranking->seeds ||
        !lc_seed_vector_compute(ranking->seeds, ranking->query->links_of, QUERY_TOLERANCE, error))
        return false;
    if (ranking->query->is_of_genes)
        return true;

    const LcSeedVector *seeds = ranking->seeds;
    uint32_t n_isolated = 0;
    for (size_t t = 0; t < seeds->n_targets; t++)
        n_isolated += seeds->targets[t].node == LC_NONE;
    lc_report_count(section, "links", seeds->n_pairs);
    lc_report_count(section, "linked_genes", seeds->n_targets);
    lc_report_count(section, "linked_genes_without_edge_or_pathway", n_isolated);
    if (ranking->model.n_tissues > 0)
        lc_report_count(section, "tissues", ranking->model.n_tissues);
    return true;
}

LcRanking *lc_ranking_new(const LcRankReference *reference, const LcGivenQuery *query,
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
    uint32_t n_pathways = reference->pathways->count;
    if (options->fdr > 0 && lc_empirical_p(0, options->random_sets) * n_pathways > options->fdr)
        lc_report_warn(report, "too_few_random_sets",
                       "with %u random sets, a lone top pathway among %u cannot be significant; "
                       "that takes %.0f",
                       options->random_sets, n_pathways, ceil(n_pathways / options->fdr));
    ranking->sampler = lc_sampler_new(reference, ranking->query, options, section, error);
    return ranking->sampler ? g_steal_pointer(&ranking) : NULL;
}

void lc_ranking_free(LcRanking *ranking)
{
    if (!ranking)
        return;
    lc_sampler_free(ranking->sampler);
    lc_seed_vector_free(ranking->seeds);
    lc_query_free(ranking->query);
    g_clear_pointer(&ranking->influence, g_ptr_array_unref);
    g_free(ranking->observed);
    g_free(ranking->tallies);
    g_free(ranking->stored);
    g_free(ranking->wave.pathways);
    g_free(ranking->wave.packed);
    g_free(ranking);
}

static size_t influence_bytes(const LcWalk *walk)
{
    return (size_t)lc_walk_n_blocks(walk) * walk->n_genes * sizeof(LcBlockRow);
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
    double n_sweeps = SWEEPS_AT_RESTART_HALF * sqrt(0.5 / ranking->options.restart);
    return n_blocks_to_solve(ranking) * n_sweeps * (double)walk->offsets[walk->n_nodes] *
           SECONDS_PER_STEP;
}

/* The most rows that the tables can have. A path ends at a member of its pathway, and starts there
 * or at a neighbor of that. */
static size_t count_table_rows(const LcRanking *ranking)
{
    const LcWalk *walk = ranking->reference->walk;
    const LcSeedVector *seeds = ranking->seeds;
    size_t most = ranking->options.detail_rows;
    size_t n_rows = ranking->query->count + 2 * seeds->n_pairs;
    for (uint32_t node = walk->n_genes; node < walk->n_nodes; node++) {
        size_t n_paths = 0;
        for (size_t step = walk->offsets[node]; step < walk->offsets[node + 1] && n_paths < most;
             step++) {
            uint32_t member = walk->steps[step].node;
            size_t at = walk->offsets[member],
                   end = MIN(walk->offsets[member + 1], at + seeds->n_targets);
            for (n_paths++; at < end && walk->steps[at].node < walk->n_genes; at++)
                n_paths++;
        }
        n_rows +=
            1 + MIN(most, seeds->n_targets) + MIN(most, seeds->n_variants) + MIN(most, n_paths);
    }
    return n_rows;
}

LcEstimate lc_ranking_estimate(const LcRanking *ranking)
{
    const LcWalk *walk = ranking->reference->walk;
    size_t n_rows = count_table_rows(ranking);
    LcEstimate estimate = {
        .seconds =
            influence_seconds(ranking) + SECONDS_PER_TABLE_ROW * (double)n_rows +
            SECONDS_PER_PATHWAY_AND_PAIR * (double)(walk->n_pathways * ranking->seeds->n_pairs),
        .shared_bytes = LC_BASE_BYTES + influence_bytes(walk) + n_rows * BYTES_PER_TABLE_ROW,
        .thread_bytes = walk->n_nodes * sizeof(LcBlockRow),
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

/* Multiplies the query's seed vector by the influence matrix. */
static bool compute_observed(LcRanking *ranking, GError **error)
{
    g_autofree LcNodeWeight *terms = LC_NEW(LcNodeWeight, ranking->seeds->n_targets, error);
    ranking->observed = LC_NEW(LcBlockRow, ranking->influence->len, error);
    if (!ranking->observed)
        return false;
    uint32_t ends[] = {0, (uint32_t)lc_seed_vector_entries(ranking->seeds, terms)};
    for (uint32_t block = 0; block < ranking->influence->len; block++)
        lc_add_weighted_rows(lc_ranking_block(ranking, block), terms, ends, 1,
                             &ranking->observed[block]);
    return true;
}

bool lc_ranking_next_phase(LcRanking *ranking, LcPhase *phase, GError **error)
{
    if (ranking->n_phases_begun++ == 0) {
        *phase = influence_phase(ranking);
        ranking->influence_time_fraction = phase->share;
        return true;
    }
    return (ranking->observed || compute_observed(ranking, error)) &&
           (!ranking->sampler || lc_random_sets_phase(ranking, phase, error));
}

bool lc_ranking_finish(LcRanking *ranking, GPtrArray *tables, GError **error)
{
    g_autofree uint32_t *order = LC_NEW(uint32_t, ranking->reference->pathways->count, error);
    return order && lc_add_results_table(ranking, tables, order, error) &&
           lc_add_query_tables(ranking, tables, error) &&
           lc_add_share_tables(ranking, order, tables, error) &&
           lc_add_null_table(ranking, order, tables, error);
}
