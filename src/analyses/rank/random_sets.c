/* A unit of a wave is a batch of random sets. It computes the seed vectors of all its sets, and
 * then multiplies them by the influence matrix. The product goes block by block, so that a batch
 * reads each block from memory once. Within a block it goes by tiles of ROWS_PER_TILE genes, which
 * fit in the core's own cache. */
#include "analyses/rank/random_sets.h"

#include "analyses/rank/top_k.h"
#include "analyses/rank/waves.h"
#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <math.h>
#include <string.h>

/* For a random set's seed vector; the influence matrix is less accurate than this. */
static const double SET_TOLERANCE = 1e-6;
/* Probabilities within this relative distance are equal up to rounding. A tie counts as at least as
 * probable as the query, which is conservative. */
static const double TIE_TOLERANCE = 2e-5;
static const double NOMINAL_P = 0.05;

/* For the time estimate. */
static const double SECONDS_PER_VARIANT = 2.5e-8, SECONDS_PER_LINK = 7e-9;
static const double SECONDS_PER_TISSUE = 4e-8, SECONDS_PER_TISSUE_HIT = 4e-9;
static const double SECONDS_PER_ROW = 1.3e-9;
static const double SETS_WITH_ALL = 3000; /* as much work as all waves have with their pathways */

enum {
    /* A unit's limits: on its sets, on their links in all, and on the matrix rows that they add. */
    MAX_SETS_PER_UNIT = 1000,
    LINKS_PER_UNIT = 2000000,
    ROWS_PER_UNIT = 400000000,
    ROWS_PER_TILE = 2048,
    MAX_STORED_SETS = LC_FIRST_WAVE, /* later waves may lack pathways */
    BYTES_PER_LINK = 320,            /* in a thread's workspace */
};

/* The entries of a batch's seed vectors that fall in one tile. */
typedef struct {
    LcNodeWeight *terms;
    size_t capacity;
    uint32_t ends[MAX_SETS_PER_UNIT + 1]; /* set s has the terms from ends[s] to ends[s + 1] - 1 */
} Tile;

typedef struct {
    LcSamplerScratch *sampler_scratch;
    LcSeedVector *seeds;
    LcNodeWeight *terms; /* of one set */
    Tile *tiles;
    size_t n_tiles;
    LcBlockRow sums[MAX_SETS_PER_UNIT];
} Scratch;

static size_t n_blocks_of(const LcRanking *ranking)
{
    return lc_walk_n_blocks(ranking->reference->walk);
}

static size_t sets_per_unit(const LcRanking *ranking)
{
    size_t n_links = ranking->seeds->n_pairs;
    size_t fitting =
        MIN(LINKS_PER_UNIT / n_links, ROWS_PER_UNIT / (n_links * n_blocks_of(ranking)));
    return CLAMP(fitting, 1, MAX_SETS_PER_UNIT);
}

size_t lc_random_sets_n_stored(const LcRanking *ranking)
{
    return MIN(ranking->options.random_sets, MAX_STORED_SETS);
}

/* The query's seed vector is taken to cost as much as a random set's. */
static double seed_vector_seconds(const LcSeedVector *seeds)
{
    double seconds =
        SECONDS_PER_VARIANT * (double)seeds->n_variants + SECONDS_PER_LINK * (double)seeds->n_pairs;
    for (uint32_t tissue = 0; tissue < seeds->model->n_tissues; tissue++)
        seconds += SECONDS_PER_TISSUE + SECONDS_PER_TISSUE_HIT * seeds->tissues[tissue].n_hits;
    return seconds;
}

void lc_random_sets_estimate(const LcRanking *ranking, LcEstimate *estimate)
{
    size_t n_links = ranking->seeds->n_pairs;
    size_t n_rows = ranking->seeds->n_targets * n_blocks_of(ranking);
    size_t stored_bytes =
        lc_random_sets_n_stored(ranking) * n_blocks_of(ranking) * sizeof(LcBlockRow);
    double n_sets = ranking->options.random_sets;
    double n_with_all_pathways = ranking->options.stops_early ? MIN(n_sets, SETS_WITH_ALL) : n_sets;
    estimate->seconds += n_sets * seed_vector_seconds(ranking->seeds) +
                         n_with_all_pathways * (double)n_rows * SECONDS_PER_ROW;
    estimate->shared_bytes += 2 * stored_bytes + lc_wave_bytes(ranking);
    estimate->thread_bytes +=
        n_links * BYTES_PER_LINK +
        2 * MIN(n_links, ranking->model.n_genes) * sets_per_unit(ranking) * sizeof(LcNodeWeight) +
        ranking->model.n_genes * (sizeof(LcTargetGene) + sizeof(uint32_t));
}

static void free_scratch(void *data)
{
    Scratch *scratch = data;
    lc_sampler_scratch_free(scratch->sampler_scratch);
    lc_seed_vector_free(scratch->seeds);
    g_free(scratch->terms);
    for (size_t t = 0; t < scratch->n_tiles; t++)
        g_free(scratch->tiles[t].terms);
    g_free(scratch->tiles);
    g_free(scratch);
}

static void *new_scratch(const void *context, GError **error)
{
    const LcRanking *ranking = context;
    Scratch *scratch = g_new0(Scratch, 1);
    uint32_t n_genes = ranking->reference->walk->n_genes;
    scratch->terms = g_new(LcNodeWeight, n_genes + 1);
    scratch->n_tiles = n_genes / ROWS_PER_TILE + 1;
    scratch->tiles = g_new0(Tile, scratch->n_tiles);
    scratch->sampler_scratch = lc_sampler_scratch_new(ranking->sampler, error);
    if (scratch->sampler_scratch)
        scratch->seeds = lc_seed_vector_new(&ranking->model, ranking->query->n_linked, error);
    if (!scratch->seeds)
        g_clear_pointer(&scratch, free_scratch);
    return scratch;
}

/* The sets of one unit. The unit's output is an LcNullTally for each column of the wave, followed
 * by the pathway probabilities of its first `n_stored` sets. */
typedef struct {
    size_t first, count, n_stored;
} Batch;

static Batch batch_of(const LcRanking *ranking, size_t unit)
{
    size_t first = ranking->wave.first + unit * sets_per_unit(ranking);
    size_t count = MIN(sets_per_unit(ranking), ranking->wave.end - first);
    size_t stored_end = MIN(first + count, lc_random_sets_n_stored(ranking));
    return (Batch){first, count, stored_end > first ? stored_end - first : 0};
}

/* Distributes the seed vector just computed, that of the batch's set `set`, over the tiles. */
static void append_to_tiles(Scratch *scratch, size_t set)
{
    for (Tile *tile = scratch->tiles; tile < scratch->tiles + scratch->n_tiles; tile++) {
        tile->ends[set + 1] = tile->ends[set];
        if (tile->capacity < tile->ends[set] + ROWS_PER_TILE) {
            tile->capacity = 2 * (size_t)tile->ends[set] + ROWS_PER_TILE;
            tile->terms = g_renew(LcNodeWeight, tile->terms, tile->capacity);
        }
    }
    size_t n_terms = lc_seed_vector_entries(scratch->seeds, scratch->terms);
    for (const LcNodeWeight *term = scratch->terms; term < scratch->terms + n_terms; term++) {
        Tile *tile = &scratch->tiles[term->node / ROWS_PER_TILE];
        tile->terms[tile->ends[set + 1]++] = *term;
    }
}

/* Computes the batch's probabilities for the pathways of one block, and compares them with the
 * query's. */
static void tally_block(const LcRanking *ranking, Scratch *scratch, Batch batch, uint32_t block,
                        LcNullTally *tallies, LcBlockRow *stored)
{
    memset(scratch->sums, 0, batch.count * sizeof *scratch->sums);
    for (Tile *tile = scratch->tiles; tile < scratch->tiles + scratch->n_tiles; tile++)
        lc_add_weighted_rows(lc_wave_block(ranking, block), tile->terms, tile->ends, batch.count,
                             scratch->sums);
    LcBlockRow observed = lc_wave_observed(ranking, block);
    double n_at_least[LC_BLOCK_WIDTH] = {0}, sums[LC_BLOCK_WIDTH] = {0},
           squares[LC_BLOCK_WIDTH] = {0};
    for (size_t s = 0; s < batch.count; s++) {
        for (int i = 0; i < LC_BLOCK_WIDTH; i++) {
            double difference = (double)scratch->sums[s].column[i] - observed.column[i];
            n_at_least[i] += difference >= -TIE_TOLERANCE * observed.column[i] ? 1 : 0;
            sums[i] += difference;
            squares[i] += difference * difference;
        }
    }
    for (size_t s = 0; s < batch.n_stored; s++)
        stored[s * n_blocks_of(ranking) + block] = scratch->sums[s];
    for (uint32_t i = 0; i < LC_BLOCK_WIDTH; i++)
        tallies[block * LC_BLOCK_WIDTH + i] =
            (LcNullTally){batch.count, (uint64_t)n_at_least[i], sums[i], squares[i]};
}

static GBytes *run_batch(const void *context, void *thread_scratch, size_t unit, const LcStop *stop,
                         GError **error)
{
    const LcRanking *ranking = context;
    Scratch *scratch = thread_scratch;
    Batch batch = batch_of(ranking, unit);
    size_t n_blocks = lc_wave_n_blocks(ranking);
    size_t size =
        n_blocks * (LC_BLOCK_WIDTH * sizeof(LcNullTally) + batch.n_stored * sizeof(LcBlockRow));
    g_autofree LcNullTally *tallies = lc_allocate(size, 1, error);
    if (!tallies)
        return NULL;
    for (size_t s = 0; s < batch.count; s++) {
        const LcVariantLinks *links_of = lc_sampler_draw(scratch->sampler_scratch, batch.first + s);
        if (!lc_may_continue(stop, error) ||
            !lc_seed_vector_compute(scratch->seeds, links_of, SET_TOLERANCE, error))
            return NULL;
        append_to_tiles(scratch, s);
    }
    for (uint32_t block = 0; block < n_blocks; block++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        tally_block(ranking, scratch, batch, block, tallies,
                    (LcBlockRow *)(tallies + n_blocks * LC_BLOCK_WIDTH));
    }
    return g_bytes_new_take(g_steal_pointer(&tallies), size);
}

static void merge_batch(void *context, size_t unit, GBytes *output)
{
    LcRanking *ranking = context;
    Batch batch = batch_of(ranking, unit);
    size_t n_blocks = lc_wave_n_blocks(ranking);
    const LcWave *wave = &ranking->wave;
    const LcNullTally *tallies = g_bytes_get_data(output, NULL);
    for (uint32_t i = 0; i < wave->n_pathways; i++) {
        const LcNullTally *part = &tallies[wave->packed ? i : wave->pathways[i]];
        LcNullTally *whole = &ranking->tallies[wave->pathways[i]];
        whole->n_sets += part->n_sets;
        whole->n_at_least += part->n_at_least;
        whole->sum += part->sum;
        whole->sum_of_squares += part->sum_of_squares;
    }
    if (batch.n_stored > 0)
        memcpy(ranking->stored + batch.first * n_blocks, tallies + n_blocks * LC_BLOCK_WIDTH,
               batch.n_stored * n_blocks * sizeof(LcBlockRow));
}

bool lc_random_sets_phase(LcRanking *ranking, LcPhase *phase, GError **error)
{
    if (!ranking->tallies) {
        ranking->tallies = LC_NEW(LcNullTally, ranking->reference->pathways->count, error);
        ranking->stored =
            LC_NEW(LcBlockRow, n_blocks_of(ranking) * lc_random_sets_n_stored(ranking), error);
    }
    if (!ranking->stored || !lc_wave_next(ranking, error))
        return false;
    uint32_t n_sets = ranking->wave.end - ranking->wave.first;
    if (n_sets == 0)
        return true;
    *phase = (LcPhase){
        .name = "random sets",
        .n_units = (n_sets - 1) / sets_per_unit(ranking) + 1,
        .share = (1 - ranking->influence_time_fraction) * n_sets / ranking->options.random_sets,
        .context = ranking,
        .new_scratch = new_scratch,
        .free_scratch = free_scratch,
        .run_unit = run_batch,
        .merge = merge_batch,
    };
    return true;
}

double lc_null_tally_sd(const LcNullTally *tally)
{
    double n_sets = (double)tally->n_sets;
    double centered_squares = tally->sum_of_squares - tally->sum / n_sets * tally->sum;
    bool varies = n_sets > 1 && centered_squares > 1e-10 * tally->sum_of_squares;
    return varies ? sqrt(centered_squares / (n_sets - 1)) : NAN;
}

/* Adds 1 to counts[s] for each stored set s that has p <= NOMINAL_P at this pathway, when it is
 * tested against the other stored sets. Those are the top `n_hits` sets, less any that tie with the
 * next one. */
static void count_nominal_hits(const LcRanking *ranking, uint32_t pathway, uint32_t *counts)
{
    LcTopEntry entries[MAX_STORED_SETS];
    size_t n_hits = (size_t)(NOMINAL_P * (double)lc_random_sets_n_stored(ranking));
    LcTopK top = {entries, n_hits + 1};
    const LcBlockRow *rows = ranking->stored + pathway / LC_BLOCK_WIDTH;
    size_t n_blocks = n_blocks_of(ranking);
    for (uint32_t s = 0; s < lc_random_sets_n_stored(ranking); s++)
        lc_top_k_offer(&top, (LcTopEntry){rows[s * n_blocks].column[pathway % LC_BLOCK_WIDTH], s});
    double threshold = top.count > n_hits ? top.at->value : 0;
    for (size_t i = 0; i < top.count; i++)
        counts[top.at[i].item] += top.at[i].value * (1 - TIE_TOLERANCE) > threshold;
}

void lc_random_sets_report(const LcRanking *ranking, const double *p, LcReport *report)
{
    uint32_t counts[MAX_STORED_SETS] = {0};
    uint32_t n_nominal = 0;
    for (uint32_t pathway = 0; pathway < ranking->reference->pathways->count; pathway++) {
        n_nominal += p[pathway] <= NOMINAL_P;
        count_nominal_hits(ranking, pathway, counts);
    }
    size_t n_sets = lc_random_sets_n_stored(ranking);
    size_t n_at_least = 0;
    double total = 0;
    for (size_t s = 0; s < n_sets; s++) {
        n_at_least += counts[s] >= n_nominal;
        total += counts[s];
    }
    qsort(counts, n_sets, sizeof *counts, lc_compare_uint32);
    LcReport *section = lc_report_section(report, "nominal_hits");
    lc_report_number(section, "max_p", NOMINAL_P);
    lc_report_count(section, "query", n_nominal);
    lc_report_count(section, "random_sets", n_sets);
    lc_report_number(section, "random_mean", total / (double)n_sets);
    lc_report_count(section, "random_median", counts[n_sets / 2]);
    lc_report_count(section, "random_95th_percentile", counts[n_sets * 95 / 100]);
    lc_report_count(section, "random_max", counts[n_sets - 1]);
    lc_report_number(section, "p", lc_empirical_p(n_at_least, n_sets));
}
