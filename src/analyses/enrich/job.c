/* The job type `enrich`: a competitive test of neighborhoods and pathways on gene scores. */
#include "analyses/enrich/detail.h"
#include "analyses/enrich/follow_up.h"
#include "analyses/enrich/plots.h"
#include "analyses/enrich/tables.h"
#include "analyses/genes/gene_tests.h"

#include <math.h>

static const LcInput INPUTS[] = {
    {"gene_scores", LC_KIND_GENE_SCORES, .several = true,
     .help = "a p-value for each gene: the table of `genes`, MAGMA's .genes.out or the like"},
    LC_GENE_TEST_INPUTS,
    {"network", LC_KIND_NETWORK, .help = "a gene network, whose neighborhoods are tested"},
    {"pathways", LC_KIND_PATHWAYS, .help = "gene sets to test, as GMT"},
    {"genes", LC_KIND_GENES,
     .help =
         "an annotation on the variants' build; with gene_scores, optional if they have positions"},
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
    LC_GENE_TEST_PARAMETERS,
    {0},
};

static const LcPlot *const PLOTS[] = {&lc_enrich_neighborhood_plot, &lc_enrich_pathway_plot,
                                      &lc_enrich_network_plot,      &lc_enrich_manhattan_plot,
                                      &lc_enrich_qq_plot,           NULL};

static const LcHighlight HIGHLIGHTS[] = {
    {"samples", "samples", "used"},
    {"lambda", NULL, "lambda"},
    {"genes", "scores", "genes"},
    {"neighborhoods", "neighborhoods", "tested"},
    {"significant", "neighborhoods", "significant"},
    {"pathways", "pathways", "tested"},
    {"significant", "pathways", "significant"},
    {0},
};

typedef struct {
    LcGeneTests *gene_tests; /* NULL where the scores are given */
    LcEnrichTraits *traits;
    LcEnrichment *enrichment;
    bool has_scores;
    double gene_test_seconds, seconds;
} State;

/* Refuses what only the gene test would use. */
static bool check_without_gene_tests(const LcRequest *request, GError **error)
{
    const char *unused = lc_gene_test_setting(request);
    return !unused ||
           lc_fail(error, LC_ERROR_USAGE,
                   "'%s' is for testing genes, and does not go with 'gene_scores'", unused);
}

static bool check_source_of_scores(const LcRequest *request, GError **error)
{
    if (lc_request_dataset(request, "gene_scores", 0))
        return check_without_gene_tests(request, error);
    if (!lc_request_dataset(request, "sumstats", 0) && !lc_request_dataset(request, "genotypes", 0))
        return lc_fail(error, LC_ERROR_USAGE,
                       "the input 'gene_scores' is missing, or else 'sumstats' and 'panel', or "
                       "'genotypes' and 'phenotypes'");
    if (!lc_request_dataset(request, "genes", 0))
        return lc_fail(
            error, LC_ERROR_USAGE,
            "the input 'genes' is missing; its positions tell which genes are one locus");
    return lc_gene_tests_check(request, error);
}

static bool check(const LcRequest *request, GError **error)
{
    static const char *const NEEDS[][2] = {{"hops", "network"},
                                           {"min_score", "network"},
                                           {"min_pathway_size", "pathways"},
                                           {"max_pathway_size", "pathways"}};
    if (!check_source_of_scores(request, error))
        return false;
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
    lc_gene_tests_free(state->gene_tests);
    g_free(state);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(State, free_state)

static LcEnrichTraits *plan_gene_tests(State *state, LcRequest *request, LcReport *report,
                                       const LcStop *stop, LcEstimate *estimate, GError **error)
{
    state->gene_tests = lc_gene_tests_new(request, report, stop, estimate, error);
    if (!state->gene_tests)
        return NULL;
    state->gene_test_seconds = estimate->seconds;
    size_t n_traits = 0;
    const LcScoredTrait *scored = lc_gene_tests_scores(state->gene_tests, &n_traits);
    return lc_enrich_traits_new(lc_gene_tests_index(state->gene_tests), scored, n_traits, report,
                                error);
}

static void *plan(LcRequest *request, LcReport *report, const LcStop *stop, LcEstimate *estimate,
                  GError **error)
{
    g_autoptr(State) state = g_new0(State, 1);
    state->has_scores = lc_request_dataset(request, "gene_scores", 0) != NULL;
    estimate->shared_bytes = LC_BASE_BYTES; /* which an estimate of gene tests has too */
    state->traits = state->has_scores
                        ? lc_enrich_traits_read(request, report, error)
                        : plan_gene_tests(state, request, report, stop, estimate, error);
    if (!state->traits)
        return NULL;
    state->enrichment = lc_enrichment_new(request, state->traits, report, stop, estimate, error);
    state->seconds = estimate->seconds;
    return state->enrichment ? g_steal_pointer(&state) : NULL;
}

static bool next_phase(void *data, LcPhase *phase, GError **error)
{
    State *state = data;
    if (!state->has_scores) {
        if (!lc_gene_tests_next_phase(state->gene_tests, phase, error))
            return false;
        phase->share *= state->gene_test_seconds / state->seconds;
        state->has_scores = !phase->name;
    }
    return !state->has_scores ||
           lc_enrichment_next_phase(state->enrichment, state->seconds, phase, error);
}

static bool finish(void *data, GPtrArray *tables, GError **error)
{
    State *state = data;
    return lc_enrichment_tabulate(state->enrichment, tables, error) &&
           (!state->gene_tests || lc_gene_tests_finish(state->gene_tests, "genes", tables, error));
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
