/* The job type `enrich`: a competitive test of neighborhoods and pathways on gene scores. */
#include "analyses/enrich/detail.h"
#include "analyses/enrich/follow_up.h"
#include "analyses/enrich/plots.h"
#include "analyses/enrich/tables.h"

#include <math.h>

static const LcInput INPUTS[] = {
    {"gene_scores", LC_KIND_GENE_SCORES, .required = true, .several = true,
     .help = "a p-value for each gene: the table of `genes`, MAGMA's .genes.out or the like"},
    {"network", LC_KIND_NETWORK, .help = "a gene network, whose neighborhoods are tested"},
    {"pathways", LC_KIND_PATHWAYS, .help = "gene sets to test, as GMT"},
    {"genes", LC_KIND_GENES, .help = "an annotation, for gene names and positions"},
    {"aliases", LC_KIND_ALIASES, .help = "further names of genes, such as STRING's proteins"},
    {0},
};

static const LcParameter PARAMETERS[] = {
    {"hops", LC_PARAMETER_INTEGER, "1", 1, 10,
     .help = "A neighborhood holds the genes within this many edges of its center"},
    {"min_score", LC_PARAMETER_NUMBER, NULL, -INFINITY, INFINITY,
     .help = "Keep edges with at least this score; by default 700 for STRING, and else all"},
    {"min_pathway_size", LC_PARAMETER_INTEGER, "10", 1, 1e9,
     .help = "Leave out pathways with fewer scored genes"},
    {"max_pathway_size", LC_PARAMETER_INTEGER, NULL, 1, 1e9,
     .help = "Leave out pathways with more scored genes; by default none is too large"},
    {"locus_gap", LC_PARAMETER_INTEGER, NULL, 0, 1e9,
     .help = "A set's genes at most this many bases apart are one locus; by default as far as "
             "scores correlate"},
    {"fdr", LC_PARAMETER_NUMBER, "0.05", 0, 1,
     .help = "The false discovery rate among neighborhoods, and among pathways"},
    {"trait_fdr", LC_PARAMETER_NUMBER, "0.05", 0, 1,
     .help = "The false discovery rate among traits, where there are several"},
    {"exclude_regions", LC_PARAMETER_LIST, .help = "Leave out regions such as 6:25000000-34000000"},
    {0},
};

static const LcPlot *const PLOTS[] = {&lc_enrich_neighborhood_plot, &lc_enrich_pathway_plot,
                                      &lc_enrich_network_plot,      &lc_enrich_manhattan_plot,
                                      &lc_enrich_qq_plot,           NULL};

static const LcHighlight HIGHLIGHTS[] = {
    {"genes", "scores", "genes"},
    {"neighborhoods", "neighborhoods", "tested"},
    {"significant", "neighborhoods", "significant"},
    {"pathways", "pathways", "tested"},
    {"significant", "pathways", "significant"},
    {0},
};

typedef struct {
    LcEnrichTraits *traits;
    LcEnrichment *enrichment;
    double seconds;
} State;

static bool check(const LcRequest *request, GError **error)
{
    static const char *const NEEDS[][2] = {{"hops", "network"},
                                           {"min_score", "network"},
                                           {"min_pathway_size", "pathways"},
                                           {"max_pathway_size", "pathways"}};
    if (!lc_request_dataset(request, "network", 0) && !lc_request_dataset(request, "pathways", 0))
        return lc_fail(error, LC_ERROR_USAGE, "the input 'network' is missing, or else 'pathways'");
    for (size_t i = 0; i < G_N_ELEMENTS(NEEDS); i++)
        if (!lc_parameter_is_default(PARAMETERS, request->parameters, NEEDS[i][0]) &&
            !lc_request_dataset(request, NEEDS[i][1], 0))
            return lc_fail(error, LC_ERROR_USAGE, "'%s' needs the input '%s'", NEEDS[i][0],
                           NEEDS[i][1]);
    return true;
}

static void free_state(State *state)
{
    lc_enrichment_free(state->enrichment);
    lc_enrich_traits_free(state->traits);
    g_free(state);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(State, free_state)

static void *plan(LcRequest *request, LcReport *report, const LcStop *stop, LcEstimate *estimate,
                  GError **error)
{
    g_autoptr(State) state = g_new0(State, 1);
    state->traits = lc_enrich_traits_read(request, report, error);
    if (!state->traits)
        return NULL;
    state->enrichment = lc_enrichment_new(request, state->traits, report, stop, estimate, error);
    state->seconds = estimate->seconds;
    return state->enrichment ? g_steal_pointer(&state) : NULL;
}

static bool next_phase(void *data, LcPhase *phase, GError **error)
{
    State *state = data;
    return lc_enrichment_next_phase(state->enrichment, state->seconds, phase, error);
}

static bool finish(void *data, GPtrArray *tables, GError **error)
{
    State *state = data;
    return lc_enrichment_tabulate(state->enrichment, tables, error);
}

const LcJobType lc_enrich_job = {
    .name = "enrich",
    .help = "Find the neighborhoods and pathways whose genes are most associated with traits",
    .inputs = INPUTS,
    .parameters = PARAMETERS,
    .check = check,
    .plan = plan,
    .next_phase = next_phase,
    .finish = finish,
    .free_state = (GDestroyNotify)free_state,
    .detail = lc_enrich_detail,
    .plots = PLOTS,
    .highlights = HIGHLIGHTS,
    .follow_up = &lc_enrich_follow_up,
};
