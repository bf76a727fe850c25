/* The phase that takes random sets through the walk. A unit first works out the inflow of all its
 * sets, and then goes through the influence matrix block by block, so that each block is fetched
 * from memory once, and through a block tile by tile, so that the rows at hand stay in the core's
 * own cache. */
#include "analyses/rank/ranking.h"

#include "analyses/rank/leaders.h"
#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <string.h>

static const double SET_TOLERANCE = 1e-6;
/* Probabilities this close are equal but for rounding, and a tie counts against the query. */
static const double TIE = 2e-5;
static const double NOMINAL_P = 0.05;

static const double SECONDS_FOR_A_LINK = 3e-8;
static const double SECONDS_FOR_A_ROW = 2e-9;

enum {
    MAX_SETS_IN_UNIT = 1000,
    LINKS_IN_UNIT = 2000000,
    ROWS_IN_UNIT = 400000000,
    ROWS_IN_TILE = 2048,
    MAX_KEPT_SETS = 1000,
    BYTES_FOR_A_LINK = 320, /* in a thread's workspace */
};

/* The mass that a unit's sets send into the genes of one tile. */
typedef struct {
    LcTerm *terms;
    size_t capacity;
    uint32_t ends[MAX_SETS_IN_UNIT + 1]; /* set s has the terms from ends[s] to ends[s + 1] - 1 */
} Tile;

typedef struct {
    LcDraw *draw;
    LcInflow *inflow;
    LcTerm *terms; /* of one set */
    Tile *tiles;
    size_t n_tiles;
    LcRow sums[MAX_SETS_IN_UNIT];
} Scratch;

static size_t n_blocks_of(const LcRanking *ranking)
{
    return lc_walk_n_blocks(ranking->reference->walk);
}

static size_t sets_in_unit(const LcRanking *ranking)
{
    size_t n_links = ranking->inflow->n_pairs;
    size_t fitting = MIN(LINKS_IN_UNIT / n_links, ROWS_IN_UNIT / (n_links * n_blocks_of(ranking)));
    return CLAMP(fitting, 1, MAX_SETS_IN_UNIT);
}

size_t lc_random_sets_kept(const LcRanking *ranking)
{
    return MIN(ranking->options.random_sets, MAX_KEPT_SETS);
}

void lc_random_sets_estimate(const LcRanking *ranking, LcEstimate *estimate)
{
    size_t n_links = ranking->inflow->n_pairs;
    size_t n_rows = ranking->inflow->n_targets * n_blocks_of(ranking);
    size_t kept_bytes = lc_random_sets_kept(ranking) * n_blocks_of(ranking) * sizeof(LcRow);
    estimate->seconds += ranking->options.random_sets * ((double)n_links * SECONDS_FOR_A_LINK +
                                                         (double)n_rows * SECONDS_FOR_A_ROW);
    estimate->shared_bytes += lc_sampler_bytes(ranking->sampler) + 2 * kept_bytes;
    estimate->thread_bytes +=
        n_links * (BYTES_FOR_A_LINK + 2 * sets_in_unit(ranking) * sizeof(LcTerm)) +
        ranking->rules.n_genes * (sizeof(LcTarget) + sizeof(uint32_t));
}

static void free_scratch(void *data)
{
    Scratch *scratch = data;
    lc_draw_free(scratch->draw);
    lc_inflow_free(scratch->inflow);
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
    scratch->terms = g_new(LcTerm, n_genes + 1);
    scratch->n_tiles = n_genes / ROWS_IN_TILE + 1;
    scratch->tiles = g_new0(Tile, scratch->n_tiles);
    scratch->draw = lc_draw_new(ranking->sampler, error);
    if (scratch->draw)
        scratch->inflow = lc_inflow_new(&ranking->rules, ranking->query->n_linked, error);
    if (!scratch->inflow)
        g_clear_pointer(&scratch, free_scratch);
    return scratch;
}

/* The sets of one unit. Its output is an LcTally for each lane of each block, and then the
 * probabilities of its first `n_kept` sets. */
typedef struct {
    size_t first, count, n_kept;
} Batch;

static Batch batch_of(const LcRanking *ranking, size_t unit)
{
    size_t first = unit * sets_in_unit(ranking);
    size_t count = MIN(sets_in_unit(ranking), ranking->options.random_sets - first);
    size_t kept_end = MIN(first + count, lc_random_sets_kept(ranking));
    return (Batch){first, count, kept_end > first ? kept_end - first : 0};
}

static void file_terms(Scratch *scratch, size_t set)
{
    for (Tile *tile = scratch->tiles; tile < scratch->tiles + scratch->n_tiles; tile++) {
        tile->ends[set + 1] = tile->ends[set];
        if (tile->capacity < tile->ends[set] + ROWS_IN_TILE) {
            tile->capacity = 2 * (size_t)tile->ends[set] + ROWS_IN_TILE;
            tile->terms = g_renew(LcTerm, tile->terms, tile->capacity);
        }
    }
    size_t n_terms = lc_inflow_terms(scratch->inflow, scratch->terms);
    for (const LcTerm *term = scratch->terms; term < scratch->terms + n_terms; term++) {
        Tile *tile = &scratch->tiles[term->node / ROWS_IN_TILE];
        tile->terms[tile->ends[set + 1]++] = *term;
    }
}

static bool draw_batch(Scratch *scratch, Batch batch, const LcStop *stop, GError **error)
{
    for (size_t s = 0; s < batch.count; s++) {
        const LcSpan *variants = lc_draw_set(scratch->draw, batch.first + s);
        if (!lc_may_continue(stop, error) ||
            !lc_inflow_compute(scratch->inflow, variants, SET_TOLERANCE, error))
            return false;
        file_terms(scratch, s);
    }
    return true;
}

static void tally_block(const LcRanking *ranking, Scratch *scratch, Batch batch, uint32_t block,
                        LcTally *tallies, LcRow *kept)
{
    memset(scratch->sums, 0, batch.count * sizeof *scratch->sums);
    for (Tile *tile = scratch->tiles; tile < scratch->tiles + scratch->n_tiles; tile++)
        lc_add_rows(lc_ranking_block(ranking, block), tile->terms, tile->ends, batch.count,
                    scratch->sums);
    LcRow observed = ranking->observed[block];
    double n_at_least[LC_LANES] = {0}, sums[LC_LANES] = {0}, squares[LC_LANES] = {0};
    for (size_t s = 0; s < batch.count; s++) {
        for (int i = 0; i < LC_LANES; i++) {
            double excess = (double)scratch->sums[s].lane[i] - observed.lane[i];
            n_at_least[i] += excess >= -TIE * observed.lane[i] ? 1 : 0;
            sums[i] += excess;
            squares[i] += excess * excess;
        }
    }
    for (size_t s = 0; s < batch.n_kept; s++)
        kept[s * n_blocks_of(ranking) + block] = scratch->sums[s];
    for (uint32_t i = 0; i < LC_LANES; i++)
        tallies[block * LC_LANES + i] = (LcTally){(uint64_t)n_at_least[i], sums[i], squares[i]};
}

static GBytes *run_batch(const void *context, void *scratch, size_t unit, const LcStop *stop,
                         GError **error)
{
    const LcRanking *ranking = context;
    Batch batch = batch_of(ranking, unit);
    size_t n_blocks = n_blocks_of(ranking);
    size_t size = n_blocks * (LC_LANES * sizeof(LcTally) + batch.n_kept * sizeof(LcRow));
    g_autofree LcTally *tallies = lc_allocate(size, 1, error);
    if (!tallies || !draw_batch(scratch, batch, stop, error))
        return NULL;
    for (uint32_t block = 0; block < n_blocks; block++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        tally_block(ranking, scratch, batch, block, tallies,
                    (LcRow *)(tallies + n_blocks * LC_LANES));
    }
    return g_bytes_new_take(g_steal_pointer(&tallies), size);
}

static void merge_batch(void *context, size_t unit, GBytes *output)
{
    LcRanking *ranking = context;
    Batch batch = batch_of(ranking, unit);
    size_t n_blocks = n_blocks_of(ranking);
    const LcTally *tallies = g_bytes_get_data(output, NULL);
    for (size_t i = 0; i < n_blocks * LC_LANES; i++) {
        ranking->tallies[i].n_at_least += tallies[i].n_at_least;
        ranking->tallies[i].sum += tallies[i].sum;
        ranking->tallies[i].sum_of_squares += tallies[i].sum_of_squares;
    }
    if (batch.n_kept > 0)
        memcpy(ranking->kept + batch.first * n_blocks, tallies + n_blocks * LC_LANES,
               batch.n_kept * n_blocks * sizeof(LcRow));
}

bool lc_random_sets_phase(LcRanking *ranking, LcPhase *phase, GError **error)
{
    ranking->tallies = LC_NEW(LcTally, n_blocks_of(ranking) * LC_LANES, error);
    ranking->kept = LC_NEW(LcRow, n_blocks_of(ranking) * lc_random_sets_kept(ranking), error);
    *phase = (LcPhase){
        .name = "random sets",
        .n_units = (ranking->options.random_sets - 1) / sets_in_unit(ranking) + 1,
        .share = 1 - ranking->influence_share,
        .context = ranking,
        .new_scratch = new_scratch,
        .free_scratch = free_scratch,
        .run_unit = run_batch,
        .merge = merge_batch,
    };
    return ranking->kept != NULL;
}

/* Adds 1 for each kept set that has p <= NOMINAL_P at this pathway, against the other kept sets. */
static void count_nominal_hits(const LcRanking *ranking, uint32_t pathway, uint32_t *counts)
{
    LcLeader room[MAX_KEPT_SETS];
    size_t n_hits = (size_t)(NOMINAL_P * (double)lc_random_sets_kept(ranking));
    LcLeaders leaders = {room, n_hits + 1};
    const LcRow *rows = ranking->kept + pathway / LC_LANES;
    size_t n_blocks = n_blocks_of(ranking);
    for (uint32_t s = 0; s < lc_random_sets_kept(ranking); s++)
        lc_leaders_offer(&leaders, (LcLeader){rows[s * n_blocks].lane[pathway % LC_LANES], s});
    double first_miss = leaders.count > n_hits ? leaders.at->value : 0;
    for (size_t i = 0; i < leaders.count; i++)
        counts[leaders.at[i].item] += leaders.at[i].value * (1 - TIE) > first_miss;
}

void lc_random_sets_report(const LcRanking *ranking, const double *p, LcReport *report)
{
    uint32_t counts[MAX_KEPT_SETS] = {0};
    uint32_t n_nominal = 0;
    for (uint32_t pathway = 0; pathway < ranking->reference->pathways->count; pathway++) {
        n_nominal += p[pathway] <= NOMINAL_P;
        count_nominal_hits(ranking, pathway, counts);
    }
    size_t n_sets = lc_random_sets_kept(ranking);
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
