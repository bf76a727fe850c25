#include "analyses/scan/results.h"

#include "analyses/scan/hits_in_ld.h"
#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <math.h>
#include <stdlib.h>

bool lc_overlaps_init(LcOverlaps *overlaps, const LcRounds *rounds, GError **error)
{
    const LcTestedGenes *tested = rounds->tested;
    g_autoptr(LcSets) segments = lc_sets_partition(tested->gene_variants, error);
    g_autoptr(LcNeighborhood) set = lc_neighborhood_new(tested, error);
    overlaps->sets = lc_sets_new(tested->n_variants);
    overlaps->weights = LC_NEW(uint32_t, tested->n_variants, error);
    if (!overlaps->weights)
        return false;
    for (uint32_t segment = 1; segment < segments->count; segment++)
        overlaps->weights[lc_sets_members(segments, segment)[0]] =
            (uint32_t)lc_sets_size(segments, segment);
    for (uint32_t center = 0; center < tested->n_genes; center++) {
        lc_neighborhood_gather(set, tested->graph, center);
        size_t count = 0;
        for (uint32_t at = 0; at < set->n_variants; at++) {
            if (overlaps->weights[set->variants[at]] > 0)
                set->variants[count++] = set->variants[at];
        }
        if (!lc_may_continue(rounds->study->stop, error) ||
            !lc_sets_add(overlaps->sets, set->variants, count, error))
            return false;
    }
    return true;
}

void lc_overlaps_clear(LcOverlaps *overlaps)
{
    g_clear_pointer(&overlaps->sets, lc_sets_free);
    g_clear_pointer(&overlaps->weights, g_free);
}

/* Columns over the tested genes. */
typedef struct {
    const LcFit *fits;
    double *pooled, *size_matched, *q;
    const double *p; /* one of the first two */
} Columns;

static void compute_p(const LcRounds *rounds, const LcTally *tally, Columns *columns)
{
    size_t n_sets = rounds->tested->n_genes;
    for (size_t set = 0; set < n_sets; set++)
        columns->pooled[set] = columns->size_matched[set] = columns->q[set] = NAN;
    columns->p =
        rounds->options.null_model == LC_NULL_POOLED ? columns->pooled : columns->size_matched;
    if (!tally)
        return;
    size_t n_null = n_sets * tally->n_permutations;
    for (size_t set = 0; set < n_sets; set++) {
        columns->size_matched[set] = lc_empirical_p(tally->counts[set].count, n_null);
        if (rounds->is_competitive)
            columns->pooled[set] = lc_empirical_p(tally->counts[n_sets + set].count, n_null);
    }
    lc_benjamini_hochberg(columns->p, n_sets, columns->q);
}

static int compare_sets(const void *left, const void *right, void *data)
{
    const Columns *columns = data;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    if (islessgreater(columns->p[a], columns->p[b]))
        return columns->p[a] < columns->p[b] ? -1 : 1;
    if (columns->fits[a].lrt != columns->fits[b].lrt)
        return columns->fits[a].lrt > columns->fits[b].lrt ? -1 : 1;
    return (a > b) - (a < b);
}

static bool rank_rows(const LcRounds *rounds, const LcOverlaps *overlaps, Columns *columns,
                      LcScanResults *results, GError **error)
{
    const LcTestedGenes *tested = rounds->tested;
    g_autofree uint32_t *order = LC_NEW(uint32_t, tested->n_genes, error);
    if (!order)
        return false;
    for (uint32_t set = 0; set < tested->n_genes; set++)
        order[set] = set;
    qsort_r(order, tested->n_genes, sizeof *order, compare_sets, columns);
    g_autofree uint32_t *above = lc_sets_find_redundant(overlaps->sets, overlaps->weights, order,
                                                        rounds->study->stop, error);
    if (!above)
        return false;
    for (uint32_t rank = 0; rank < tested->n_genes; rank++) {
        uint32_t set = order[rank];
        results->rows[results->n_rows++] = (LcScanRow){
            .gene = tested->genes[set],
            .redundant_with = above[set] == LC_NONE ? LC_NONE : tested->genes[above[set]],
            .n_genes = rounds->n_genes[set],
            .n_variants = rounds->n_variants[set],
            .fit = columns->fits[set],
            .p = columns->p[set],
            .q = columns->q[set],
            .p_pooled = columns->pooled[set],
            .p_size_matched = rounds->is_competitive ? columns->size_matched[set] : NAN,
        };
    }
    return true;
}

/* A competitive null with a network tests whether a neighborhood gathers signal, not a locus. */
static bool join_hits_in_ld(const LcRounds *rounds, const LcBatch *batch, size_t trait,
                            LcScanResults *results, GError **error)
{
    uint32_t n_hits = 0;
    while (n_hits < results->n_rows && results->rows[n_hits].q <= rounds->options.fdr)
        n_hits++;
    if (n_hits < 2 || (rounds->is_competitive && rounds->tested->graph->n_edges > 0))
        return true;
    g_autofree uint32_t *centers = LC_NEW(uint32_t, n_hits, error);
    g_autofree double *response =
        LC_NEW(double, lc_padded_samples(rounds->group->samples.count), error);
    if (!response || !lc_batch_response(batch, trait, response, error))
        return false;
    for (uint32_t rank = 0; rank < n_hits; rank++)
        centers[rank] = rounds->tested->tested_as[results->rows[rank].gene];
    g_autofree uint32_t *leaders = lc_find_hits_in_ld(rounds, response, centers, n_hits, error);
    for (uint32_t rank = 0; leaders && rank < n_hits; rank++) {
        if (leaders[rank] != rank)
            results->rows[rank].redundant_with = results->rows[leaders[rank]].gene;
    }
    return leaders != NULL;
}

GBytes *lc_scan_results_new(const LcRounds *rounds, const LcOverlaps *overlaps,
                            const LcBatch *batch, size_t trait, const LcTally *tally,
                            GError **error)
{
    size_t n_permutations = tally ? tally->n_permutations : 0;
    LcNullPool pool = lc_batch_pool(batch, trait, n_permutations);
    size_t size = sizeof(LcScanResults) + pool.n_sets * sizeof(LcScanRow);
    g_autofree double *room = LC_NEW(double, 3 * pool.n_sets, error);
    g_autofree LcScanResults *results = lc_allocate(1, size, error);
    if (!results)
        return NULL;
    Columns columns = {lc_batch_observed(batch, trait), room, room + pool.n_sets,
                       room + 2 * pool.n_sets};
    compute_p(rounds, tally, &columns);
    if (!rank_rows(rounds, overlaps, &columns, results, error) ||
        !join_hits_in_ld(rounds, batch, trait, results, error) ||
        (rounds->is_competitive && tally &&
         !lc_find_dominant_locus(rounds, pool, tally->peaks, &results->locus, error)))
        return NULL;
    results->n_permutations = n_permutations;
    results->rewired = tally ? tally->rewired : NAN;
    results->simes_p = results->rows[0].q;
    results->inflation = pool.n_permutations > 0 ? lc_inflation(pool) : NAN;
    lc_null_bands(pool, &results->null_bands);
    return g_bytes_new_take(g_steal_pointer(&results), size);
}

LcEstimate lc_scan_results_estimate(const LcRounds *rounds)
{
    size_t n_sets = rounds->tested->n_genes;
    size_t n_members = 0;
    for (size_t set = 0; set < n_sets; set++)
        n_members += MIN(2 * rounds->n_genes[set], rounds->n_variants[set]);
    size_t n_statistics = n_sets * MIN(lc_wave_end(rounds, 0), LC_USUAL_PERMUTATIONS);
    return (LcEstimate){
        .seconds =
            rounds->gathering_seconds + (double)rounds->group->traits->len *
                                            (1e-6 * (double)n_sets + 3e-8 * (double)n_statistics),
        .shared_bytes = n_members * sizeof(uint32_t),
        .thread_bytes = MAX(lc_null_pool_work_bytes(n_sets, lc_rounds_held(rounds) - 1),
                            2 * n_members * sizeof(uint32_t)),
    };
}
