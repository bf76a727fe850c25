#include "analyses/rank/waves.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <math.h>

enum {
    /* A p-value that rests on this many sets is known to a tenth of itself. In the late waves,
     * where all sets are drawn for a few pathways, an eighth will do. */
    ENOUGH_EARLY = 100,
    ENOUGH_LATE = 64,
    /* The pathways at the top, and any at the threshold, get at least this many sets. */
    FEWEST_SETS = 10000,
};

/* The half-width of a p-value's interval, in standard errors. */
static const double MARGIN = 3;

/* The q-values that the pathways would have if all p-values were at one end of their intervals:
 * `side` is -1 for the lower and 1 for the upper. The square root of a count has a standard error
 * of at most about 1/2. */
static double *q_at_end(const LcRanking *ranking, double side)
{
    uint32_t count = ranking->reference->pathways->count;
    g_autofree double *p = g_new(double, count);
    for (uint32_t i = 0; i < count; i++) {
        const LcNullTally *tally = &ranking->tallies[i];
        double root = fmax(0, sqrt((double)tally->n_at_least + (side > 0)) + side * MARGIN / 2);
        p[i] = fmin(1, root * root / (double)tally->n_sets);
    }
    double *q = g_new(double, count);
    lc_benjamini_hochberg(p, count, q);
    return q;
}

/* A pathway is settled if it is on one side of the threshold at both ends of the intervals. It
 * leaves once its p-value is also precise, so those at the top stay for as long as sets are drawn.
 * One that lies on the threshold would never settle, and leaves by precision alone.
 *
 * Returns whether more sets are needed. */
static bool drop_settled(LcRanking *ranking)
{
    LcWave *wave = &ranking->wave;
    g_autofree double *lowest = q_at_end(ranking, -1), *highest = q_at_end(ranking, 1);
    bool is_early = wave->end < FEWEST_SETS, is_any_open = false;
    uint32_t enough = is_early ? ENOUGH_EARLY : ENOUGH_LATE, n_kept = 0;
    for (uint32_t i = 0; i < wave->n_pathways; i++) {
        uint32_t pathway = wave->pathways[i];
        bool is_open =
            lowest[pathway] <= ranking->options.fdr && highest[pathway] > ranking->options.fdr;
        if (ranking->tallies[pathway].n_at_least < enough || (is_open && is_early)) {
            wave->pathways[n_kept++] = pathway;
            is_any_open |= is_open;
        }
    }
    wave->n_pathways = n_kept;
    return is_any_open || (is_early && n_kept > 0);
}

static uint32_t n_blocks_for(uint32_t n_pathways)
{
    return (n_pathways + LC_BLOCK_WIDTH - 1) / LC_BLOCK_WIDTH;
}

/* A copy pays only if it leaves out at least half of the blocks. */
static uint32_t most_packed_blocks(const LcRanking *ranking)
{
    return ranking->options.stops_early ? lc_walk_n_blocks(ranking->reference->walk) / 2 : 0;
}

size_t lc_wave_bytes(const LcRanking *ranking)
{
    return sizeof(LcBlockRow) * most_packed_blocks(ranking) * ranking->reference->walk->n_genes;
}

static bool pack_columns(LcRanking *ranking, GError **error)
{
    LcWave *wave = &ranking->wave;
    size_t n_genes = ranking->reference->walk->n_genes;
    g_free(wave->packed);
    wave->packed = LC_NEW(LcBlockRow, n_blocks_for(wave->n_pathways) * n_genes, error);
    for (uint32_t i = 0; wave->packed && i < wave->n_pathways; i++) {
        const LcBlockRow *from = lc_ranking_block(ranking, wave->pathways[i] / LC_BLOCK_WIDTH);
        LcBlockRow *to = wave->packed + i / LC_BLOCK_WIDTH * n_genes;
        uint32_t column = wave->pathways[i] % LC_BLOCK_WIDTH;
        for (size_t gene = 0; gene < n_genes; gene++)
            to[gene].column[i % LC_BLOCK_WIDTH] = from[gene].column[column];
    }
    return wave->packed != NULL;
}

static bool start_first_wave(LcRanking *ranking, GError **error)
{
    LcWave *wave = &ranking->wave;
    uint32_t most = ranking->options.random_sets;
    wave->end = ranking->options.stops_early ? MIN(most, LC_FIRST_WAVE) : most;
    wave->n_pathways = ranking->reference->pathways->count;
    wave->pathways = LC_NEW(uint32_t, wave->n_pathways, error);
    for (uint32_t i = 0; wave->pathways && i < wave->n_pathways; i++)
        wave->pathways[i] = i;
    return wave->pathways != NULL;
}

/* The waves end at 1,000, 4,000 and 10,000 sets, and from there each adds a quarter. */
static uint32_t next_end(uint32_t end)
{
    return end < FEWEST_SETS ? 2 * (end + LC_FIRST_WAVE) : end + end / 4;
}

bool lc_wave_next(LcRanking *ranking, GError **error)
{
    LcWave *wave = &ranking->wave;
    if (!wave->pathways)
        return start_first_wave(ranking, error);
    wave->first = wave->end;
    if (wave->end == ranking->options.random_sets || !drop_settled(ranking))
        return true;
    wave->end = MIN(next_end(wave->end), ranking->options.random_sets);
    return n_blocks_for(wave->n_pathways) > most_packed_blocks(ranking) ||
           pack_columns(ranking, error);
}

uint32_t lc_wave_n_blocks(const LcRanking *ranking)
{
    const LcWave *wave = &ranking->wave;
    return n_blocks_for(wave->packed ? wave->n_pathways : ranking->reference->pathways->count);
}

const LcBlockRow *lc_wave_block(const LcRanking *ranking, uint32_t block)
{
    const LcBlockRow *packed = ranking->wave.packed;
    return packed ? packed + (size_t)block * ranking->reference->walk->n_genes
                  : lc_ranking_block(ranking, block);
}

LcBlockRow lc_wave_observed(const LcRanking *ranking, uint32_t block)
{
    const LcWave *wave = &ranking->wave;
    if (!wave->packed)
        return ranking->observed[block];
    LcBlockRow row = {0};
    uint32_t first = block * LC_BLOCK_WIDTH;
    for (uint32_t i = 0; i < MIN(LC_BLOCK_WIDTH, wave->n_pathways - first); i++) {
        uint32_t pathway = wave->pathways[first + i];
        row.column[i] =
            ranking->observed[pathway / LC_BLOCK_WIDTH].column[pathway % LC_BLOCK_WIDTH];
    }
    return row;
}
