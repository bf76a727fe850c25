/* The table of what the random sets gave the top pathways. */
#include "analyses/rank/ranking.h"

#include <math.h>
#include <stdlib.h>

enum {
    N_DESCRIBED = 100,
    N_BEFORE_PERCENTILES = 3,
};

static const LcColumn COLUMNS[] = {
    {"pathway", LC_CELL_TEXT, .is_key = true},
    {"mean", LC_CELL_NUMBER},
    {"sd", LC_CELL_NUMBER},
    {"percentile_5", LC_CELL_NUMBER},
    {"percentile_25", LC_CELL_NUMBER},
    {"percentile_50", LC_CELL_NUMBER},
    {"percentile_75", LC_CELL_NUMBER},
    {"percentile_95", LC_CELL_NUMBER},
    {"percentile_99", LC_CELL_NUMBER},
};

static const size_t PERCENTS[] = {5, 25, 50, 75, 95, 99};

double lc_tally_deviation(const LcTally *tally, double n_sets)
{
    double spread = tally->sum_of_squares - tally->sum / n_sets * tally->sum;
    bool varies = n_sets > 1 && spread > 1e-10 * tally->sum_of_squares;
    return varies ? sqrt(spread / (n_sets - 1)) : NAN;
}

static int compare_floats(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static bool add_pathway(const LcRanking *ranking, uint32_t pathway, LcTable *table, GError **error)
{
    size_t n_kept = lc_random_sets_kept(ranking);
    size_t n_blocks = lc_walk_n_blocks(ranking->reference->walk);
    size_t block = pathway / LC_LANES, lane = pathway % LC_LANES;
    g_autofree float *kept = g_new(float, n_kept);
    for (size_t s = 0; s < n_kept; s++)
        kept[s] = ranking->kept[s * n_blocks + block].lane[lane];
    qsort(kept, n_kept, sizeof *kept, compare_floats);

    const LcTally *tally = &ranking->tallies[pathway];
    double n_sets = ranking->options.random_sets;
    LcCell row[G_N_ELEMENTS(COLUMNS)] = {
        {.text = lc_names_get(ranking->reference->pathway_ids, pathway)},
        {.number = ranking->observed[block].lane[lane] + tally->sum / n_sets},
        {.number = lc_tally_deviation(tally, n_sets)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(PERCENTS); i++)
        row[N_BEFORE_PERCENTILES + i].number = kept[(PERCENTS[i] * n_kept - 1) / 100];
    return lc_table_add(table, row, error);
}

bool lc_add_null_table(const LcRanking *ranking, const uint32_t *order, GPtrArray *tables,
                       GError **error)
{
    LcTable *table = LC_ADD_TABLE(tables, "pathway_nulls", COLUMNS);
    uint32_t count = ranking->sampler ? MIN(ranking->reference->pathways->count, N_DESCRIBED) : 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        if (!add_pathway(ranking, order[rank], table, error))
            return false;
    }
    return true;
}
