#include "analyses/enrich/enrichment.h"

#include "locinet/memory.h"

#include <math.h>

typedef enum {
    COUNTING,
    ADJUSTING,
    TESTING,
    RANKING,
    N_PHASES,
} Step;

enum {
    SAMPLED_SETS = 64,
    BYTES_PER_ROW = 400, /* of the tables, with its text */
};

/* Measured on one core. */
static const double SECONDS_PER_EDGE = 3e-9, SECONDS_PER_MEMBER = 2e-8, SECONDS_PER_GENE = 5e-7,
                    SECONDS_PER_COMPARED_MEMBER = 2e-7, SECONDS_PER_ROW = 1e-6;
static const double SECONDS_PER_BATCH = 0.05;

/* Consecutive sets of one family. */
typedef struct {
    size_t family;
    uint32_t first, count;
} Batch;

/* The mean size of a family's sets, and the mean number of edges that the search for one follows.
 */
typedef struct {
    double n_members, n_edges;
} SetCost;

static SetCost sample_cost(const LcFamily *family, LcNeighborSearch *search)
{
    if (family->kind == LC_SET_PATHWAY)
        return (SetCost){(double)family->members->offsets[family->n_sets] / family->n_sets, 0};
    SetCost cost = {0};
    for (size_t i = 0; i < SAMPLED_SETS; i++) {
        uint32_t center = (uint32_t)(i * family->n_sets / SAMPLED_SETS);
        lc_find_within_hops(search, family->graph, center, family->hops);
        cost.n_edges += (double)search->n_edges / SAMPLED_SETS;
        cost.n_members += (double)search->count / SAMPLED_SETS;
    }
    return cost;
}

/* Divides the family's sets into batches, and adds up what it costs. */
static void plan_family(LcEnrichment *enrichment, size_t index, LcNeighborSearch *search,
                        LcEstimate *estimate)
{
    const LcFamily *family = enrichment->families[index].family;
    SetCost cost = sample_cost(family, search);
    double to_find = SECONDS_PER_EDGE * cost.n_edges;
    double to_test = to_find + SECONDS_PER_MEMBER * cost.n_members;
    uint32_t size = (uint32_t)CLAMP(SECONDS_PER_BATCH / to_test, 1, 4096);
    for (uint32_t first = 0; first < family->n_sets; first += size)
        g_array_append_vals(enrichment->batches,
                            &(Batch){index, first, MIN(size, family->n_sets - first)}, 1);

    double n_compared = fmin(cost.n_members * family->n_sets, LC_MAX_COMPARED_MEMBERS);
    enrichment->seconds[COUNTING] += to_find * family->n_sets;
    enrichment->seconds[ADJUSTING] += SECONDS_PER_GENE * family->n_genes;
    enrichment->seconds[TESTING] += to_test * family->n_sets;
    enrichment->seconds[RANKING] += SECONDS_PER_COMPARED_MEMBER * n_compared;
    size_t n_rows = (size_t)family->n_sets + family->trait->count;
    estimate->seconds += SECONDS_PER_ROW * (double)n_rows;
    estimate->shared_bytes += n_rows * BYTES_PER_ROW;
    /* The compared sets are held by rank, once more, and by member. */
    estimate->thread_bytes = MAX(estimate->thread_bytes, 5 * sizeof(uint32_t) * (size_t)n_compared +
                                                             12 * sizeof(double) * family->n_genes);
}

/* The table of edges or members, which lists them by their ids. */
static size_t link_table_bytes(const LcGeneSets *sets)
{
    enum {
        BYTES_PER_LINK = 32
    };
    size_t n_links =
        (sets->graph ? 2 * sets->graph->n_edges : 0) +
        (sets->pathways ? sets->pathway_genes->offsets[sets->pathway_genes->count] : 0);
    return n_links * BYTES_PER_LINK;
}

static bool plan_work(LcEnrichment *enrichment, const LcStop *stop, LcEstimate *estimate,
                      GError **error)
{
    g_autoptr(LcNeighborSearch) search = lc_neighbor_search_new(enrichment->max_genes, error);
    if (!search)
        return false;
    for (size_t f = 0; f < enrichment->n_families; f++) {
        if (!lc_may_continue(stop, error))
            return false;
        plan_family(enrichment, f, search, estimate);
    }
    for (Step step = 0; step < N_PHASES; step++)
        estimate->seconds += enrichment->seconds[step];
    estimate->shared_bytes += link_table_bytes(enrichment->sets);
    return true;
}

static bool add_family(LcEnrichment *enrichment, const LcEnrichTrait *trait, LcSetKind kind,
                       GError **error)
{
    LcFamily *family = lc_family_new(trait, enrichment->sets, kind, error);
    if (!family)
        return false;
    enrichment->families[enrichment->n_families++].family = family;
    enrichment->max_genes = MAX(enrichment->max_genes, family->n_genes);
    return true;
}

static bool add_families(LcEnrichment *enrichment, const LcStop *stop, GError **error)
{
    const GPtrArray *traits = enrichment->traits->traits;
    bool has_network = enrichment->sets->graph, has_pathways = enrichment->sets->pathways;
    enrichment->n_kinds = (size_t)has_network + has_pathways;
    enrichment->families = g_new0(LcFamilyResults, enrichment->n_kinds * traits->len);
    for (guint t = 0; t < traits->len; t++)
        if (!lc_may_continue(stop, error) ||
            (has_network &&
             !add_family(enrichment, traits->pdata[t], LC_SET_NEIGHBORHOOD, error)) ||
            (has_pathways && !add_family(enrichment, traits->pdata[t], LC_SET_PATHWAY, error)))
            return false;
    return true;
}

LcEnrichment *lc_enrichment_new(LcRequest *request, const LcEnrichTraits *traits, LcReport *report,
                                const LcStop *stop, LcEstimate *estimate, GError **error)
{
    const json_t *gap = json_object_get(request->parameters, "locus_gap");
    g_autoptr(LcEnrichment) enrichment = g_new(LcEnrichment, 1);
    *enrichment = (LcEnrichment){
        .traits = traits,
        .sets = lc_gene_sets_read(request, traits->index, report, error),
        .locus_gap = json_is_null(gap) ? -1 : json_integer_value(gap),
        .fdr = lc_parameter_number(request->parameters, "fdr"),
        .trait_fdr = lc_parameter_number(request->parameters, "trait_fdr"),
        .batches = g_array_new(false, false, sizeof(Batch)),
    };
    if (!enrichment->sets || !add_families(enrichment, stop, error) ||
        !plan_work(enrichment, stop, estimate, error))
        return NULL;
    return g_steal_pointer(&enrichment);
}

void lc_enrichment_free(LcEnrichment *enrichment)
{
    if (!enrichment)
        return;
    for (size_t f = 0; f < enrichment->n_families; f++) {
        LcFamilyResults *results = &enrichment->families[f];
        lc_family_free(results->family);
        g_free(results->n_holders);
        g_bytes_unref(results->scores);
        g_free(results->tested);
        g_bytes_unref(results->ranking);
    }
    g_free(enrichment->families);
    g_array_unref(enrichment->batches);
    lc_gene_sets_free(enrichment->sets);
    g_free(enrichment);
}

static void *new_search(const void *context, GError **error)
{
    return lc_neighbor_search_new(((const LcEnrichment *)context)->max_genes, error);
}

static Batch batch_of(const LcEnrichment *enrichment, size_t unit)
{
    return g_array_index(enrichment->batches, Batch, unit);
}

/* A gene lies in the neighborhood of each member of its own, so its size is the count. Pathways
 * are at hand, and are counted in the merge. */
static GBytes *count_holders(const void *context, void *scratch, size_t unit,
                             G_GNUC_UNUSED const LcStop *stop, G_GNUC_UNUSED GError **error)
{
    const LcEnrichment *enrichment = context;
    LcNeighborSearch *search = scratch;
    Batch batch = batch_of(enrichment, unit);
    const LcFamily *family = enrichment->families[batch.family].family;
    uint32_t count = family->kind == LC_SET_NEIGHBORHOOD ? batch.count : 0;
    uint32_t *sizes = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        lc_find_within_hops(search, family->graph, batch.first + i, family->hops);
        sizes[i] = search->count;
    }
    return g_bytes_new_take(sizes, count * sizeof *sizes);
}

static void merge_holders(void *context, size_t unit, GBytes *output)
{
    LcEnrichment *enrichment = context;
    Batch batch = batch_of(enrichment, unit);
    LcFamilyResults *results = &enrichment->families[batch.family];
    const LcSets *members = results->family->members;
    if (results->family->kind == LC_SET_NEIGHBORHOOD) {
        memcpy(results->n_holders + batch.first, g_bytes_get_data(output, NULL),
               g_bytes_get_size(output));
        return;
    }
    for (size_t at = members->offsets[batch.first];
         at < members->offsets[batch.first + batch.count]; at++)
        results->n_holders[members->members[at]]++;
}

static GBytes *adjust(const void *context, G_GNUC_UNUSED void *scratch, size_t unit,
                      G_GNUC_UNUSED const LcStop *stop, GError **error)
{
    const LcEnrichment *enrichment = context;
    const LcFamilyResults *results = &enrichment->families[unit];
    return lc_adjust_scores(results->family, results->n_holders, enrichment->locus_gap, error);
}

static void merge_scores(void *context, size_t unit, GBytes *output)
{
    ((LcEnrichment *)context)->families[unit].scores = g_bytes_ref(output);
}

static GBytes *test_batch(const void *context, void *search, size_t unit,
                          G_GNUC_UNUSED const LcStop *stop, G_GNUC_UNUSED GError **error)
{
    const LcEnrichment *enrichment = context;
    Batch batch = batch_of(enrichment, unit);
    const LcFamilyResults *results = &enrichment->families[batch.family];
    const LcAdjustedScores *scores = g_bytes_get_data(results->scores, NULL);
    LcTestedSet *tested = g_new0(LcTestedSet, batch.count);
    for (uint32_t i = 0; i < batch.count; i++) {
        uint32_t count = 0;
        const uint32_t *members =
            lc_family_members(results->family, batch.first + i, search, &count);
        lc_test_gene_set(results->family, scores, members, count, &tested[i]);
    }
    return g_bytes_new_take(tested, batch.count * sizeof *tested);
}

static void merge_tests(void *context, size_t unit, GBytes *output)
{
    LcEnrichment *enrichment = context;
    Batch batch = batch_of(enrichment, unit);
    memcpy(enrichment->families[batch.family].tested + batch.first, g_bytes_get_data(output, NULL),
           g_bytes_get_size(output));
}

static GBytes *rank(const void *context, void *search, size_t unit, const LcStop *stop,
                    GError **error)
{
    const LcFamilyResults *results = &((const LcEnrichment *)context)->families[unit];
    return lc_rank_sets(results->family, results->tested, search, stop, error);
}

static void merge_ranking(void *context, size_t unit, GBytes *output)
{
    ((LcEnrichment *)context)->families[unit].ranking = g_bytes_ref(output);
}

static bool allocate_results(LcEnrichment *enrichment, GError **error)
{
    for (size_t f = 0; f < enrichment->n_families; f++) {
        LcFamilyResults *results = &enrichment->families[f];
        results->n_holders = LC_NEW(uint32_t, results->family->n_genes, error);
        results->tested = LC_NEW(LcTestedSet, results->family->n_sets, error);
        if (!results->tested)
            return false;
    }
    return true;
}

bool lc_enrichment_next_phase(LcEnrichment *enrichment, double total_seconds, LcPhase *phase,
                              GError **error)
{
    static const LcPhase PHASES[N_PHASES] = {
        [COUNTING] = {"counting members", .run_unit = count_holders, .merge = merge_holders},
        [ADJUSTING] = {"adjusting scores", .run_unit = adjust, .merge = merge_scores},
        [TESTING] = {"testing sets", .run_unit = test_batch, .merge = merge_tests},
        [RANKING] = {"ranking sets", .run_unit = rank, .merge = merge_ranking},
    };
    if (enrichment->n_phases == N_PHASES)
        return true;
    Step step = enrichment->n_phases++;
    *phase = PHASES[step];
    bool is_by_batch = step == COUNTING || step == TESTING;
    phase->n_units = is_by_batch ? enrichment->batches->len : enrichment->n_families;
    phase->share = enrichment->seconds[step] / total_seconds;
    phase->context = enrichment;
    phase->new_scratch = new_search;
    phase->free_scratch = (GDestroyNotify)lc_neighbor_search_free;
    return step != COUNTING || allocate_results(enrichment, error);
}
