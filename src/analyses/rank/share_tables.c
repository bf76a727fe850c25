/* The tables of what gave each pathway its probability: which genes, which variants, which paths.
 *
 * The walker enters the genes and pathways at a linked gene and leaves only by restarting, so the
 * probability splits exactly by the link through which it entered. */
#include "analyses/rank/ranking.h"

#include "analyses/rank/leaders.h"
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
    const double *flows; /* along each pair */

    /* For the pathway at hand. */
    const char *pathway;
    double total;
    double *influence;   /* of each target */
    double *of_variants; /* what each gives it */
    double *to_pathway;  /* for each gene node, the chance of a step there; 0 for non-members */
    double *to_neighbor; /* the same from the gene at hand; 0 between genes */
    LcLeaders leaders, path_leaders;
} Shares;

static const LcGene *gene_of_target(const Shares *shares, uint32_t target)
{
    return &shares->ranking->reference->genes->genes[shares->ranking->inflow->targets[target].gene];
}

static void mark_members(Shares *shares, uint32_t pathway, bool is_marked)
{
    const LcWalk *walk = shares->walk;
    uint32_t node = walk->n_genes + pathway;
    for (size_t step = walk->offsets[node]; step < walk->offsets[node + 1]; step++) {
        uint32_t member = walk->steps[step].node;
        double weight = walk->exact_weights[step] * walk->strength[node];
        shares->to_pathway[member] = is_marked ? weight / walk->strength[member] : 0;
    }
}

/* The paths from one gene, in one step or through a neighbor. Several networks may repeat one. */
static void offer_paths(Shares *shares, uint32_t target)
{
    const LcWalk *walk = shares->walk;
    uint32_t node = shares->ranking->inflow->targets[target].node;
    double onward = 1 - shares->ranking->options.restart;
    double leaving = onward * shares->ranking->inflow->targets[target].mass;
    lc_leaders_offer(&shares->path_leaders,
                     (LcLeader){leaving * shares->to_pathway[node], target, LC_NONE});
    size_t end = walk->offsets[node];
    for (; end < walk->offsets[node + 1] && walk->steps[end].node < walk->n_genes; end++)
        shares->to_neighbor[walk->steps[end].node] += walk->exact_weights[end];
    for (size_t step = walk->offsets[node]; step < end; step++) {
        uint32_t neighbor = walk->steps[step].node;
        double arriving =
            leaving * shares->to_neighbor[neighbor] * onward * shares->to_pathway[neighbor];
        lc_leaders_offer(&shares->path_leaders, (LcLeader){arriving, target, neighbor});
        shares->to_neighbor[neighbor] = 0;
    }
}

static bool add_genes(Shares *shares, GError **error)
{
    const LcInflow *inflow = shares->ranking->inflow;
    shares->leaders.count = shares->path_leaders.count = 0;
    for (uint32_t t = 0; t < inflow->n_targets; t++)
        lc_leaders_offer(&shares->leaders,
                         (LcLeader){inflow->targets[t].mass * shares->influence[t], t});
    lc_leaders_sort(&shares->leaders);
    for (size_t i = 0; i < shares->leaders.count; i++) {
        LcLeader leader = shares->leaders.at[i];
        const LcGene *gene = gene_of_target(shares, leader.item);
        offer_paths(shares, leader.item);
        LcCell row[] = {
            {.text = shares->pathway},
            {.text = gene->id},
            {.text = gene->symbol},
            {.integer = shares->to_pathway[inflow->targets[leader.item].node] > 0},
            {.number = leader.value / shares->total},
        };
        if (!lc_table_add(shares->genes, row, error))
            return false;
    }
    return true;
}

static bool add_paths(Shares *shares, GError **error)
{
    const LcGene *genes = shares->ranking->reference->genes->genes;
    lc_leaders_sort(&shares->path_leaders);
    for (size_t i = 0; i < shares->path_leaders.count; i++) {
        LcLeader path = shares->path_leaders.at[i];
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
    const LcInflow *inflow = shares->ranking->inflow;
    shares->leaders.count = 0;
    memset(shares->of_variants, 0, inflow->n_sources * sizeof *shares->of_variants);
    for (size_t p = 0; p < inflow->n_pairs; p++)
        shares->of_variants[inflow->pairs[p].variant] +=
            shares->flows[p] * shares->influence[inflow->pairs[p].target];
    for (uint32_t v = 0; v < inflow->n_sources; v++)
        lc_leaders_offer(&shares->leaders, (LcLeader){shares->of_variants[v], v});
    lc_leaders_sort(&shares->leaders);
    for (size_t i = 0; i < shares->leaders.count; i++) {
        LcLeader leader = shares->leaders.at[i];
        LcCell row[] = {
            {.text = shares->pathway},
            {.text = shares->variant_names[leader.item]},
            {.text = shares->ranking->query->variants[leader.item].id},
            {.number = leader.value / shares->total},
        };
        if (!lc_table_add(shares->variants, row, error))
            return false;
    }
    return true;
}

static bool add_pathway(Shares *shares, uint32_t pathway, GError **error)
{
    const LcInflow *inflow = shares->ranking->inflow;
    const LcRow *rows = lc_ranking_block(shares->ranking, pathway / LC_LANES);
    shares->pathway = lc_names_get(shares->ranking->reference->pathway_ids, pathway);
    shares->total = 0;
    for (size_t t = 0; t < inflow->n_targets; t++) {
        /* Which genes are lone cannot be predicted, so they read a row too. */
        uint32_t node = inflow->targets[t].node;
        uint32_t is_connected = node != LC_NONE;
        shares->influence[t] =
            rows[node & -is_connected].lane[pathway % LC_LANES] * (float)is_connected;
        shares->total += inflow->targets[t].mass * shares->influence[t];
    }
    mark_members(shares, pathway, true);
    bool ok = add_genes(shares, error) && add_paths(shares, error) && add_variants(shares, error);
    mark_members(shares, pathway, false);
    return ok && lc_may_continue(shares->ranking->stop, error);
}

bool lc_add_share_tables(const LcRanking *ranking, const uint32_t *order, GPtrArray *tables,
                         GError **error)
{
    const LcInflow *inflow = ranking->inflow;
    const LcWalk *walk = ranking->reference->walk;
    size_t n_rows = ranking->options.detail_rows;
    g_auto(GStrv) variant_names = lc_ranking_variant_names(ranking);
    g_autofree double *flows = LC_NEW(double, inflow->n_pairs, error);
    g_autofree double *influence = LC_NEW(double, inflow->n_targets, error);
    g_autofree double *of_variants = LC_NEW(double, inflow->n_sources, error);
    g_autofree double *chances = LC_NEW(double, 2 * (size_t)walk->n_genes, error);
    g_autofree LcLeader *room = LC_NEW(LcLeader, 2 * n_rows, error);
    if (!room)
        return false;
    for (size_t p = 0; p < inflow->n_pairs; p++)
        flows[p] = lc_inflow_along(inflow, &inflow->pairs[p]);
    Shares shares = {
        ranking,
        walk,
        .variant_names = variant_names,
        .flows = flows,
        .influence = influence,
        .of_variants = of_variants,
        .to_pathway = chances,
        .to_neighbor = chances + walk->n_genes,
        .leaders = {room, n_rows},
        .path_leaders = {room + n_rows, n_rows},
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
