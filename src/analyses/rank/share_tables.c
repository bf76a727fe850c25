/* The tables of which genes, variants and paths contribute most to each pathway's probability.
 *
 * That probability is the sum over genes g of b[g] M[g, p] (see walk.h), and b[g] is a sum over the
 * gene's variants. So it splits exactly by gene, and by variant. A path's contribution is b[g]
 * times the probability that the walker takes just those steps. A "share" is a contribution divided
 * by the pathway's probability. */
#include "analyses/rank/tables.h"

#include "analyses/rank/top_k.h"
#include "locinet/memory.h"

#include <string.h>

static const LcColumn GENE_COLUMNS[] = {
    {"pathway", LC_CELL_TEXT, .is_key = true},
    {"gene", LC_CELL_TEXT},
    {"symbol", LC_CELL_TEXT},
    {"is_member", LC_CELL_FLAG},
    {"share", LC_CELL_NUMBER},
};

static const LcColumn VARIANT_COLUMNS[] = {
    {"pathway", LC_CELL_TEXT, .is_key = true},
    {"variant", LC_CELL_TEXT},
    {"id", LC_CELL_TEXT},
    {"share", LC_CELL_NUMBER},
};

static const LcColumn PATH_COLUMNS[] = {
    {"pathway", LC_CELL_TEXT, .is_key = true},
    {"gene", LC_CELL_TEXT},
    {"symbol", LC_CELL_TEXT},
    {"neighbor", LC_CELL_TEXT},
    {"neighbor_symbol", LC_CELL_TEXT},
    {"share", LC_CELL_NUMBER},
};

typedef struct {
    const LcRanking *ranking;
    const LcWalk *walk;
    LcTable *genes, *variants, *paths;
    GStrv variant_names;
    const double *pair_mass; /* for each pair of the seed vector */

    /* For the current pathway. */
    const char *pathway;
    double total;                  /* its probability */
    double *influence;             /* M[g, p] for each target gene */
    double *variant_contributions; /* for each variant */
    double *step_to_pathway;       /* T[g, p] for each gene node; 0 for non-members */
    double *step_to_neighbor;      /* offer_paths()'s row of T; all 0 between its calls */
    LcTopK top;                    /* of the genes, and later of the variants */
    LcTopK top_paths; /* `item` is the target, `detail` the neighbor's node or LC_NONE */
} Shares;

static const LcGene *gene_of_target(const Shares *shares, uint32_t target)
{
    return &shares->ranking->reference->genes->genes[shares->ranking->seeds->targets[target].gene];
}

/* Fills `step_to_pathway` for the pathway's genes, or clears it again. W is symmetric, so
 * T[g, p] = T[p, g] * strength[p] / strength[g]. */
static void mark_members(Shares *shares, uint32_t pathway, bool is_marked)
{
    const LcWalk *walk = shares->walk;
    uint32_t node = walk->n_genes + pathway;
    for (size_t step = walk->offsets[node]; step < walk->offsets[node + 1]; step++) {
        uint32_t member = walk->steps[step].node;
        double weight = walk->step_probabilities[step] * walk->strength[node];
        shares->step_to_pathway[member] = is_marked ? weight / walk->strength[member] : 0;
    }
}

/* Offers the paths gene - pathway and gene - neighbor - pathway from one target gene. An edge of
 * several networks has several steps, which are added up first so that its path is offered once. */
static void offer_paths(Shares *shares, uint32_t target)
{
    const LcWalk *walk = shares->walk;
    uint32_t node = shares->ranking->seeds->targets[target].node;
    double continuing = 1 - shares->ranking->options.restart;
    double leaving = continuing * shares->ranking->seeds->targets[target].mass;
    lc_top_k_offer(&shares->top_paths,
                   (LcTopEntry){leaving * shares->step_to_pathway[node], target, LC_NONE});
    size_t end = walk->offsets[node];
    for (; end < walk->offsets[node + 1] && walk->steps[end].node < walk->n_genes; end++)
        shares->step_to_neighbor[walk->steps[end].node] += walk->step_probabilities[end];
    for (size_t step = walk->offsets[node]; step < end; step++) {
        uint32_t neighbor = walk->steps[step].node;
        double arriving = leaving * shares->step_to_neighbor[neighbor] * continuing *
                          shares->step_to_pathway[neighbor];
        lc_top_k_offer(&shares->top_paths, (LcTopEntry){arriving, target, neighbor});
        shares->step_to_neighbor[neighbor] = 0;
    }
}

/* Also collects the top paths, from the genes that it lists. */
static bool add_genes(Shares *shares, GError **error)
{
    const LcSeedVector *seeds = shares->ranking->seeds;
    shares->top.count = shares->top_paths.count = 0;
    for (uint32_t t = 0; t < seeds->n_targets; t++)
        lc_top_k_offer(&shares->top,
                       (LcTopEntry){seeds->targets[t].mass * shares->influence[t], t});
    lc_top_k_sort(&shares->top);
    for (size_t i = 0; i < shares->top.count; i++) {
        LcTopEntry entry = shares->top.at[i];
        const LcGene *gene = gene_of_target(shares, entry.item);
        offer_paths(shares, entry.item);
        LcCell row[] = {
            {.text = shares->pathway},
            {.text = gene->id},
            {.text = gene->symbol},
            {.integer = shares->step_to_pathway[seeds->targets[entry.item].node] > 0},
            {.number = entry.value / shares->total},
        };
        if (!lc_table_add(shares->genes, row, error))
            return false;
    }
    return true;
}

static bool add_paths(Shares *shares, GError **error)
{
    const LcGene *genes = shares->ranking->reference->genes->genes;
    lc_top_k_sort(&shares->top_paths);
    for (size_t i = 0; i < shares->top_paths.count; i++) {
        LcTopEntry path = shares->top_paths.at[i];
        const LcGene *gene = gene_of_target(shares, path.item);
        const LcGene *neighbor =
            path.detail == LC_NONE ? &(LcGene){0} : &genes[shares->walk->gene_of_node[path.detail]];
        LcCell row[] = {
            {.text = shares->pathway},  {.text = gene->id},
            {.text = gene->symbol},     {.text = neighbor->id},
            {.text = neighbor->symbol}, {.number = path.value / shares->total},
        };
        if (!lc_table_add(shares->paths, row, error))
            return false;
    }
    return true;
}

static bool add_variants(Shares *shares, GError **error)
{
    const LcSeedVector *seeds = shares->ranking->seeds;
    shares->top.count = 0;
    memset(shares->variant_contributions, 0,
           seeds->n_variants * sizeof *shares->variant_contributions);
    for (size_t p = 0; p < seeds->n_pairs; p++)
        shares->variant_contributions[seeds->pairs[p].variant] +=
            shares->pair_mass[p] * shares->influence[seeds->pairs[p].target];
    for (uint32_t v = 0; v < seeds->n_variants; v++)
        lc_top_k_offer(&shares->top, (LcTopEntry){shares->variant_contributions[v], v});
    lc_top_k_sort(&shares->top);
    for (size_t i = 0; i < shares->top.count; i++) {
        LcTopEntry entry = shares->top.at[i];
        LcCell row[] = {
            {.text = shares->pathway},
            {.text = shares->variant_names[entry.item]},
            {.text = shares->ranking->query->variants[entry.item].id},
            {.number = entry.value / shares->total},
        };
        if (!lc_table_add(shares->variants, row, error))
            return false;
    }
    return true;
}

static bool add_pathway(Shares *shares, uint32_t pathway, GError **error)
{
    const LcSeedVector *seeds = shares->ranking->seeds;
    const LcBlockRow *rows = lc_ranking_block(shares->ranking, pathway / LC_BLOCK_WIDTH);
    shares->pathway = lc_names_get(shares->ranking->reference->pathway_ids, pathway);
    shares->total = 0;
    for (size_t t = 0; t < seeds->n_targets; t++) {
        /* To avoid an unpredictable branch, an isolated gene reads row 0 and multiplies it by 0. */
        uint32_t node = seeds->targets[t].node;
        uint32_t is_connected = node != LC_NONE;
        shares->influence[t] =
            rows[node & -is_connected].column[pathway % LC_BLOCK_WIDTH] * (float)is_connected;
        shares->total += seeds->targets[t].mass * shares->influence[t];
    }
    mark_members(shares, pathway, true);
    bool ok = add_genes(shares, error) && add_paths(shares, error) &&
              (shares->ranking->query->is_of_genes || add_variants(shares, error));
    mark_members(shares, pathway, false);
    return ok && lc_may_continue(shares->ranking->stop, error);
}

bool lc_add_share_tables(const LcRanking *ranking, const uint32_t *order, GPtrArray *tables,
                         GError **error)
{
    const LcSeedVector *seeds = ranking->seeds;
    const LcWalk *walk = ranking->reference->walk;
    size_t n_rows = ranking->options.detail_rows;
    g_auto(GStrv) variant_names = lc_ranking_variant_names(ranking);
    g_autofree double *pair_mass = LC_NEW(double, seeds->n_pairs, error);
    g_autofree double *influence = LC_NEW(double, seeds->n_targets, error);
    g_autofree double *variant_contributions = LC_NEW(double, seeds->n_variants, error);
    g_autofree double *step_tables = LC_NEW(double, 2 * (size_t)walk->n_genes, error);
    g_autofree LcTopEntry *entries = LC_NEW(LcTopEntry, 2 * n_rows, error);
    if (!entries)
        return false;
    for (size_t p = 0; p < seeds->n_pairs; p++)
        pair_mass[p] = lc_seed_vector_pair_mass(seeds, &seeds->pairs[p]);
    Shares shares = {
        ranking,
        walk,
        .variant_names = variant_names,
        .pair_mass = pair_mass,
        .influence = influence,
        .variant_contributions = variant_contributions,
        .step_to_pathway = step_tables,
        .step_to_neighbor = step_tables + walk->n_genes,
        .top = {entries, n_rows},
        .top_paths = {entries + n_rows, n_rows},
    };
    shares.genes = LC_ADD_TABLE(tables, "gene_shares", GENE_COLUMNS);
    shares.variants = LC_ADD_TABLE(tables, "variant_shares", VARIANT_COLUMNS);
    shares.paths = LC_ADD_TABLE(tables, "paths", PATH_COLUMNS);
    for (uint32_t rank = 0; n_rows > 0 && rank < walk->n_pathways; rank++) {
        if (!add_pathway(&shares, order[rank], error))
            return false;
    }
    return true;
}
