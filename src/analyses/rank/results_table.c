/* The main table: a row for each pathway. */
#include "analyses/rank/tables.h"

#include "analyses/rank/random_sets.h"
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
    {"n_loci", LC_CELL_INTEGER},
    {"top_gene", LC_CELL_TEXT},
    {"top_gene_share", LC_CELL_NUMBER},
    {"n_random_sets", LC_CELL_INTEGER},
};

typedef struct {
    uint32_t pathway;
    uint32_t first_identical; /* the first pathway with the same genes; may be this one */
    uint32_t n_hit_genes;
    double probability, z, p, q, p_hypergeometric;
    int64_t n_loci, n_sets;
    const char *top_gene; /* NULL if the walk does not reach it */
    double top_gene_share;
} Result;

/* Pathways with identical genes all take the statistics of the first of them, so that rounding does
 * not decide their order. */
static void start_results(const LcSets *pathways, Result *results)
{
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t pathway = 0; pathway < pathways->count; pathway++) {
        GBytes *genes = g_bytes_new_static(lc_sets_members(pathways, pathway),
                                           lc_sets_size(pathways, pathway) * sizeof(uint32_t));
        const Result *same = g_hash_table_lookup(seen, genes);
        results[pathway] =
            (Result){pathway, same ? same->first_identical : pathway, .z = NAN, NAN, NAN};
        g_hash_table_replace(seen, genes, &results[pathway]);
    }
}

/* Solves the walk for the query in double precision, for the column `probability`. */
static bool walk_query(const LcRanking *ranking, Result *results, GError **error)
{
    const LcWalk *walk = ranking->reference->walk;
    g_autofree double *mass = LC_NEW(double, walk->n_nodes, error);
    if (!mass)
        return false;
    for (size_t t = 0; t < ranking->seeds->n_targets; t++) {
        const LcTargetGene *target = &ranking->seeds->targets[t];
        if (target->node != LC_NONE)
            mass[target->node] = target->mass;
    }
    if (!lc_walk_solve(walk, ranking->options.restart, mass, ranking->stop, error))
        return false;
    for (uint32_t pathway = 0; pathway < walk->n_pathways; pathway++)
        results[pathway].probability = mass[walk->n_genes + results[pathway].first_identical];
    return true;
}

/* The hypergeometric test of over-representation. Its universe is the genes that the pools or the
 * query link to. */
static void test_overlaps(const LcRanking *ranking, Result *results)
{
    const LcRankReference *reference = ranking->reference;
    const LcSeedVector *seeds = ranking->seeds;
    const LcQuery *query = ranking->query;
    const bool *is_in_universe =
        query->is_of_genes ? query->may_be_drawn : reference->is_in_universe;
    uint32_t n_universe = 0;
    for (uint32_t gene = 0; gene < reference->genes->count; gene++)
        n_universe += is_in_universe[gene] || lc_seed_vector_has_gene(seeds, gene);
    for (uint32_t pathway = 0; pathway < reference->pathways->count; pathway++) {
        Result *result = &results[pathway];
        uint32_t n_possible = 0;
        for (size_t i = 0; i < lc_sets_size(reference->pathways, pathway); i++) {
            uint32_t gene = lc_sets_members(reference->pathways, pathway)[i];
            result->n_hit_genes += lc_seed_vector_has_gene(seeds, gene);
            n_possible += is_in_universe[gene] || lc_seed_vector_has_gene(seeds, gene);
        }
        result->p_hypergeometric = exp(lc_log_hypergeometric_tail(
            n_universe, n_possible, seeds->n_targets, result->n_hit_genes));
    }
    lc_report_count(lc_report_section(ranking->report, "pathways"), "hypergeometric_universe",
                    n_universe);
}

/* Counts, for each pathway, the loci that are linked to one of its genes. */
static void count_loci(const LcRanking *ranking, Result *results)
{
    const LcWalk *walk = ranking->reference->walk;
    const LcSeedVector *seeds = ranking->seeds;
    g_autofree uint32_t *last_counted = g_new0(uint32_t, walk->n_pathways); /* 1 + a locus */
    for (const LcSeedPair *pair = seeds->pairs; pair < seeds->pairs + seeds->n_pairs; pair++) {
        uint32_t node = seeds->targets[pair->target].node;
        if (node == LC_NONE)
            continue;
        uint32_t mark = 1 + ranking->query->locus_of[pair->variant];
        for (size_t step = walk->offsets[node]; step < walk->offsets[node + 1]; step++) {
            if (walk->steps[step].node < walk->n_genes)
                continue;
            uint32_t pathway = walk->steps[step].node - walk->n_genes;
            results[pathway].n_loci += last_counted[pathway] != mark;
            last_counted[pathway] = mark;
        }
    }
}

/* The gene through which most of a pathway's probability enters, as in share_tables.c. */
static void find_top_gene(const LcRanking *ranking, Result *result)
{
    const LcSeedVector *seeds = ranking->seeds;
    const LcBlockRow *rows = lc_ranking_block(ranking, result->pathway / LC_BLOCK_WIDTH);
    double total = 0, largest = 0;
    for (const LcTargetGene *at = seeds->targets; at < seeds->targets + seeds->n_targets; at++) {
        if (at->node == LC_NONE)
            continue;
        double part = at->mass * rows[at->node].column[result->pathway % LC_BLOCK_WIDTH];
        total += part;
        if (part > largest) {
            const LcGene *gene = &ranking->reference->genes->genes[at->gene];
            result->top_gene = gene->symbol ? gene->symbol : gene->id;
            largest = part;
        }
    }
    result->top_gene_share = total > 0 ? largest / total : NAN;
}

static void test_against_null(const LcRanking *ranking, Result *results)
{
    uint32_t n_pathways = ranking->reference->pathways->count;
    double fdr = ranking->options.fdr;
    g_autofree double *p = g_new(double, n_pathways);
    g_autofree double *q = g_new(double, n_pathways);
    for (uint32_t i = 0; i < n_pathways; i++) {
        const LcNullTally *tally = &ranking->tallies[results[i].first_identical];
        /* (query - mean of the random sets) / sd; the tally's sum is of set - query. */
        results[i].z = -tally->sum / (double)tally->n_sets / lc_null_tally_sd(tally);
        results[i].n_sets = (int64_t)tally->n_sets;
        results[i].p = p[i] = lc_empirical_p(tally->n_at_least, tally->n_sets);
    }
    lc_benjamini_hochberg(p, n_pathways, q);
    uint32_t n_significant = 0;
    for (uint32_t i = 0; i < n_pathways; i++) {
        results[i].q = q[i];
        n_significant += q[i] <= fdr;
    }

    LcReport *report = lc_report_section(ranking->report, "pathways");
    lc_report_count(report, "significant", n_significant);
    lc_report_number(report, "smallest_attainable_p", lc_empirical_p(0, ranking->wave.end));
    lc_report_count(lc_report_section(ranking->report, "null"), "random_sets", ranking->wave.end);
    lc_random_sets_report(ranking, p, report);
}

/* Sorts larger values first, and NAN last. */
static int compare_descending(double a, double b)
{
    return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a < b) - (a > b);
}

/* By smaller p, then larger z, then larger probability, then the order of the file. */
static int compare_results(const void *left, const void *right)
{
    const Result *a = left, *b = right;
    int order = compare_descending(-a->p, -b->p);
    order = order ? order : compare_descending(a->z, b->z);
    order = order ? order : compare_descending(a->probability, b->probability);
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
        {.integer = ranking->query->is_of_genes ? LC_MISSING_INTEGER : result->n_loci},
        {.text = result->top_gene},
        {.number = result->top_gene_share},
        {.integer = result->n_sets},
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
    count_loci(ranking, results);
    for (uint32_t pathway = 0; pathway < pathways->count; pathway++)
        find_top_gene(ranking, &results[pathway]);
    if (ranking->sampler)
        test_against_null(ranking, results);
    qsort(results, pathways->count, sizeof *results, compare_results);
    for (uint32_t rank = 0; rank < pathways->count; rank++)
        order[rank] = results[rank].pathway;
    g_autofree uint32_t *redundant_with =
        lc_sets_find_redundant(pathways, NULL, order, ranking->stop, error);
    LcTable *table = LC_ADD_TABLE(tables, "results", COLUMNS);
    for (uint32_t rank = 0; redundant_with && rank < pathways->count; rank++) {
        if (!add_row(ranking, &results[rank], redundant_with[order[rank]], table, error))
            return false;
    }
    return redundant_with != NULL;
}
