#include "analyses/rank/job.h"

#include "analyses/rank/detail.h"
#include "analyses/rank/plots.h"
#include "analyses/rank/ranking.h"

#include <math.h>

enum {
    SETS_FOR_A_PATHWAY = 40,
    FEWEST_SETS = 10000,
    MOST_SETS = 100000,
};

static const LcInput INPUTS[] = {
    {"variants", LC_KIND_VARIANTS,
     .help = "the query: positions or rsIDs, a VCF, or rows of the GWAS Catalog"},
    {"sumstats", LC_KIND_SUMSTATS, .help = "or a GWAS, whose hits are the query"},
    {"query_genes", LC_KIND_GENE_LIST, .help = "or a list of genes, where the walk then starts"},
    {"pathways", LC_KIND_PATHWAYS, .required = true, .help = "gene sets, as GMT"},
    {"eqtl", LC_KIND_EQTL, .several = true,
     .help = "GTEx's pairs or egenes, or tables of variant and gene; a file for each tissue"},
    {"coding", LC_KIND_CODING,
     .help = "the output of VEP or PolyPhen-2, or a table of variant and gene"},
    {"genes", LC_KIND_GENES, .help = "an annotation, for proximity links and for gene names"},
    {"network", LC_KIND_NETWORK, .several = true, .help = "gene networks, each an edge type"},
    {"background", LC_KIND_VARIANTS, .help = "the variants that could have been in the query"},
    {"background_genes", LC_KIND_GENE_LIST,
     .help = "the genes that could have been in query_genes"},
    {"variant_ids", LC_KIND_VARIANT_IDS,
     .help = "the positions of rsIDs: a VCF, a .bim, or the GWAS Catalog"},
    {"aliases", LC_KIND_ALIASES, .help = "further names of genes, such as STRING's proteins"},
    {0},
};

static const LcParameter PARAMETERS[] = {
    {"p_threshold", LC_PARAMETER_NUMBER, NULL, 1e-300, 1,
     .help = "Keep the variants with a smaller p; by default 5e-8, but all of a list of hits"},
    {"exclude_regions", LC_PARAMETER_LIST,
     .help = "Keep the query and the random sets out of regions such as 6:25000000-34000000"},
    {"links", LC_PARAMETER_CHOICE, LC_CHOICES("eqtl", "proximity", "both", "none"),
     .help = "The regulatory links; by default all that the inputs eqtl and genes give"},
    {"tissue", LC_PARAMETER_TEXT,
     .help = "Use this tissue's eQTLs alone; by default all tissues, weighted by relevance"},
    {"window", LC_PARAMETER_INTEGER, "10000", 0, 2000000,
     .help = "A proximity link reaches this many bases from its anchor"},
    {"anchor", LC_PARAMETER_CHOICE, "gene", LC_CHOICES("gene", "tss"),
     .help = "Measure proximity from the whole gene, or from its strand-aware start"},
    {"polyphen", LC_PARAMETER_CHOICE, "possibly", LC_CHOICES("possibly", "probably"),
     .help = "The weakest damaging call that makes a coding link"},
    {"min_score", LC_PARAMETER_NUMBER, NULL, -INFINITY, INFINITY,
     .help = "Keep edges with at least this score; by default 700 for STRING, and else all"},
    {"min_pathway_size", LC_PARAMETER_INTEGER, "10", 1, 1e9,
     .help = "Leave out pathways with fewer genes"},
    {"max_pathway_size", LC_PARAMETER_INTEGER, NULL, 1, 1e9,
     .help = "Leave out pathways with more genes; by default none is too large"},
    {"min_matched", LC_PARAMETER_NUMBER, "0.5", 0, 1,
     .help = "Refuse a query of which a smaller share can be placed"},
    {"weighting", LC_PARAMETER_CHOICE, "snp", LC_CHOICES("snp", "uniform"),
     .help = "Restart weights: the variants of a gene share one, or each variant has one"},
    {"restart", LC_PARAMETER_NUMBER, "0.5", 0.01, 0.99,
     .help = "The chance at each step that the walk starts again"},
    {"null_model", LC_PARAMETER_CHOICE, "locus", LC_CHOICES("locus", "variant"),
     .help = "Random sets move whole loci, or draw each variant on its own as VarSAn does"},
    {"locus_gap", LC_PARAMETER_INTEGER, "250000", 0, 1e9,
     .help = "Query variants at most this many bases apart are in one locus"},
    {"random_sets", LC_PARAMETER_INTEGER, NULL, 0, 1e7,
     .help = "The most random sets to draw; by default 40 a pathway, from 10,000 to 100,000"},
    {"stop_early", LC_PARAMETER_FLAG,
     .help =
         "Stop drawing for a pathway once it is settled; by default unless random_sets is given"},
    {"fdr", LC_PARAMETER_NUMBER, "0.05", 0, 1, .help = "A pathway is significant up to this q"},
    {"seed", LC_PARAMETER_INTEGER, "1", 0, INFINITY, .help = "Decides the random sets"},
    {"detail_rows", LC_PARAMETER_INTEGER, "20", 0, 100000,
     .help = "How many genes, variants and paths to list behind each pathway"},
    LC_COLUMN_PARAMETER("id", "variant ids"),
    LC_COLUMN_PARAMETER("chrom", "chromosomes"),
    LC_COLUMN_PARAMETER("pos", "positions"),
    LC_COLUMN_PARAMETER("p", "p-values"),
    LC_COLUMN_PARAMETER("neg_log10_p", "-log10 p"),
    LC_COLUMN_PARAMETER("z", "z-scores"),
    LC_COLUMN_PARAMETER("effect", "effects"),
    LC_COLUMN_PARAMETER("se", "standard errors"),
    {0},
};

static const LcPlot *const PLOTS[] = {&lc_pathway_plot, &lc_tissue_plot, &lc_flow_plot, NULL};

static const LcHighlight HIGHLIGHTS[] = {
    {"variants", "query", "variants"},
    {"linked", "query", "linked_variants"},
    {"genes", "query", "genes"},
    {"used", "query", "used_genes"},
    {"loci", "query", "loci"},
    {"pathways", "pathways", "tested"},
    {"significant", "pathways", "significant"},
    {0},
};

static const LcDerived INFLUENCE = {
    .name = "influence matrix",
    .inputs = (const char *const[]){"genes", "aliases", "pathways", "network", NULL},
    .parameters =
        (const char *const[]){"min_pathway_size", "max_pathway_size", "min_score", "restart", NULL},
};

typedef struct {
    LcShared *reference;
    LcRanking *ranking;
    LcCache *cache;
    char *influence_key; /* NULL once the cache has had the matrix, or if it cannot */
} State;

static void free_state(State *state)
{
    lc_ranking_free(state->ranking);
    lc_shared_release(state->reference);
    g_free(state->influence_key);
    g_free(state);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(State, free_state)

static LcRankOptions choose_options(json_t *parameters, uint32_t n_pathways)
{
    json_int_t wanted = (json_int_t)n_pathways * SETS_FOR_A_PATHWAY;
    lc_parameter_settle(parameters, "stop_early",
                        json_boolean(json_is_null(json_object_get(parameters, "random_sets"))));
    lc_parameter_settle(parameters, "random_sets",
                        json_integer(CLAMP(wanted, FEWEST_SETS, MOST_SETS)));
    return (LcRankOptions){
        .restart = lc_parameter_number(parameters, "restart"),
        .is_uniform = lc_text_is(parameters, "weighting", "uniform"),
        .min_matched = lc_parameter_number(parameters, "min_matched"),
        .random_sets = (uint32_t)lc_integer_at(parameters, "random_sets"),
        .stops_early = json_is_true(json_object_get(parameters, "stop_early")),
        .keeps_loci = lc_text_is(parameters, "null_model", "locus"),
        .locus_gap = lc_integer_at(parameters, "locus_gap"),
        .seed = (uint64_t)lc_integer_at(parameters, "seed"),
        .fdr = lc_parameter_number(parameters, "fdr"),
        .detail_rows = (uint32_t)lc_integer_at(parameters, "detail_rows"),
    };
}

static void find_influence(State *state, const LcRequest *request)
{
    state->cache = request->cache;
    state->influence_key = lc_request_key(request, &INFLUENCE);
    g_autoptr(LcShared) found = lc_cache_find(state->cache, state->influence_key);
    if (found) {
        lc_ranking_use_influence(state->ranking, found->value);
        g_clear_pointer(&state->influence_key, g_free);
    }
}

static void offer_influence(State *state)
{
    size_t bytes = 0;
    GPtrArray *influence = lc_ranking_influence(state->ranking, &bytes);
    if (!influence || !state->influence_key)
        return;
    g_autoptr(LcShared) shared =
        lc_shared_new(g_ptr_array_ref(influence), bytes, (GDestroyNotify)g_ptr_array_unref);
    lc_cache_offer(state->cache, state->influence_key, shared);
    g_clear_pointer(&state->influence_key, g_free);
}

static void *plan(LcRequest *request, LcReport *report, const LcStop *stop, LcEstimate *estimate,
                  GError **error)
{
    g_auto(LcGivenQuery) query = {0};
    g_autoptr(State) state = g_new0(State, 1);
    state->reference = lc_rank_read_inputs(request, &query, report, error);
    if (!state->reference)
        return NULL;
    const LcRankReference *reference = state->reference->value;
    LcRankOptions options = choose_options(request->parameters, lc_rank_n_pathways(reference));
    state->ranking = lc_ranking_new(reference, &query, &options, report, stop, error);
    if (!state->ranking)
        return NULL;
    find_influence(state, request);
    *estimate = lc_ranking_estimate(state->ranking);
    return g_steal_pointer(&state);
}

static bool next_phase(void *state, LcPhase *phase, GError **error)
{
    offer_influence(state);
    return lc_ranking_next_phase(((State *)state)->ranking, phase, error);
}

static bool finish(void *state, GPtrArray *tables, GError **error)
{
    return lc_ranking_finish(((State *)state)->ranking, tables, error);
}

const LcJobType lc_rank_job = {
    .name = "rank",
    .help = "Rank the pathways behind a set of variants or genes",
    .inputs = INPUTS,
    .parameters = PARAMETERS,
    .check = lc_rank_check_request,
    .plan = plan,
    .next_phase = next_phase,
    .finish = finish,
    .free_state = (GDestroyNotify)free_state,
    .detail = lc_rank_detail,
    .plots = PLOTS,
    .highlights = HIGHLIGHTS,
};
