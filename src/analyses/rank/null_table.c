/* The table "pathway_nulls": the null distribution of each top pathway's probability. The mean and
 * standard deviation are over all its random sets, and the percentiles over the stored ones. */
#include "analyses/rank/tables.h"

#include "analyses/rank/random_sets.h"

#include <stdlib.h>

enum {
    N_TOP_PATHWAYS = 100,
    FIRST_PERCENTILE_COLUMN = 3,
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

static int compare_floats(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static bool add_pathway(const LcRanking *ranking, uint32_t pathway, LcTable *table, GError **error)
{
    size_t n_stored = lc_random_sets_n_stored(ranking);
    size_t n_blocks = lc_walk_n_blocks(ranking->reference->walk);
    size_t block = pathway / LC_BLOCK_WIDTH, column = pathway % LC_BLOCK_WIDTH;
    g_autofree float *stored = g_new(float, n_stored);
    for (size_t s = 0; s < n_stored; s++)
        stored[s] = ranking->stored[s * n_blocks + block].column[column];
    qsort(stored, n_stored, sizeof *stored, compare_floats);

    const LcNullTally *tally = &ranking->tallies[pathway];
    LcCell row[G_N_ELEMENTS(COLUMNS)] = {
        {.text = lc_names_get(ranking->reference->pathway_ids, pathway)},
        {.number = ranking->observed[block].column[column] + tally->sum / (double)tally->n_sets},
        {.number = lc_null_tally_sd(tally)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(PERCENTS); i++)
        row[FIRST_PERCENTILE_COLUMN + i].number = stored[(PERCENTS[i] * n_stored - 1) / 100];
    return lc_table_add(table, row, error);
}

bool lc_add_null_table(const LcRanking *ranking, const uint32_t *order, GPtrArray *tables,
                       GError **error)
{
    LcTable *table = LC_ADD_TABLE(tables, "pathway_nulls", COLUMNS);
    uint32_t count =
        ranking->sampler ? MIN(ranking->reference->pathways->count, N_TOP_PATHWAYS) : 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        if (!add_pathway(ranking, order[rank], table, error))
            return false;
    }
    return true;
}
