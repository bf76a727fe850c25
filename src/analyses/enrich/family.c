#include "analyses/enrich/family.h"

#include "locinet/memory.h"

#include <math.h>

enum {
    MIN_GENES = 10, /* the regression of the scores has up to six terms */
    MIN_SET_SIZE = 2,
};

/* If fewer genes meet, of as many as could, the inputs name genes in different ways. */
static const double MIN_MET_SHARE = 0.1;

const char *lc_set_kind_name(LcSetKind kind)
{
    return kind == LC_SET_NEIGHBORHOOD ? "neighborhood" : "pathway";
}

static void note_names(LcGeneSets *sets, LcSetKind kind, const LcNames *names)
{
    sets->n_names[kind] = lc_names_count(names);
    sets->example_names[kind] = g_strdup(lc_names_get(names, 0));
}

static bool read_network(LcGeneSets *sets, LcRequest *request, const LcGeneIndex *index,
                         LcReport *report, GError **error)
{
    g_autoptr(LcNetwork) network = lc_request_read(request, "network", 0, report, error);
    if (!network)
        return !*error;
    if (!isnan(network->usual_min_score))
        lc_parameter_settle(request->parameters, "min_score", json_real(network->usual_min_score));
    sets->network_source = g_strdup(network->source);
    note_names(sets, LC_SET_NEIGHBORHOOD, network->nodes);
    sets->graph =
        lc_network_graph(network, index, lc_parameter_number(request->parameters, "min_score"),
                         lc_input_report(report, "network"), error);
    return sets->graph != NULL;
}

static bool read_pathways(LcGeneSets *sets, LcRequest *request, const LcGeneIndex *index,
                          LcReport *report, GError **error)
{
    sets->pathways = lc_request_read(request, "pathways", 0, report, error);
    if (!sets->pathways)
        return !*error;
    note_names(sets, LC_SET_PATHWAY, sets->pathways->genes);
    sets->pathway_genes =
        lc_annotate_pathways(sets->pathways, index, lc_input_report(report, "pathways"), error);
    return sets->pathway_genes != NULL;
}

LcGeneSets *lc_gene_sets_read(LcRequest *request, const LcGeneIndex *index, LcReport *report,
                              GError **error)
{
    const json_t *parameters = request->parameters;
    size_t max_size = (size_t)lc_integer_at(parameters, "max_pathway_size");
    g_autoptr(LcGeneSets) sets = g_new(LcGeneSets, 1);
    *sets = (LcGeneSets){
        .annotation = lc_gene_index_genes(index),
        .hops = (unsigned)lc_integer_at(parameters, "hops"),
        .min_pathway_size =
            (size_t)MAX(lc_integer_at(parameters, "min_pathway_size"), MIN_SET_SIZE),
        .max_pathway_size = max_size > 0 ? max_size : SIZE_MAX,
    };
    if (!read_network(sets, request, index, report, error) ||
        !read_pathways(sets, request, index, report, error))
        return NULL;
    return g_steal_pointer(&sets);
}

void lc_gene_sets_free(LcGeneSets *sets)
{
    if (!sets)
        return;
    g_free(sets->network_source);
    lc_graph_free(sets->graph);
    lc_pathways_free(sets->pathways);
    lc_sets_free(sets->pathway_genes);
    for (LcSetKind kind = 0; kind < LC_N_SET_KINDS; kind++)
        g_free(sets->example_names[kind]);
    g_free(sets);
}

void lc_family_free(LcFamily *family)
{
    if (!family)
        return;
    g_free(family->genes);
    lc_graph_free(family->graph);
    lc_sets_free(family->members);
    g_free(family->pathways);
    g_free(family);
}

/* What a family's sets make of each gene of the annotation. */
typedef struct {
    bool is_scored;
    bool is_named;  /* by the network or the pathways */
    bool is_member; /* of a set that is tested */
} Role;

static void mark_neighborhoods(const LcFamily *family, const LcGeneSets *sets, Role *roles)
{
    const LcGraph *graph = sets->graph;
    for (uint32_t gene = 0; gene < graph->n_nodes; gene++) {
        Role *role = &roles[gene];
        role->is_named = lc_graph_degree(graph, gene) > 0;
        if (role->is_named && !role->is_scored)
            lc_report_drop(family->report, "genes_without_score", "%s",
                           lc_gene_label(&sets->annotation->genes[gene]));
        for (size_t at = graph->offsets[gene];
             role->is_scored && !role->is_member && at < graph->offsets[gene + 1]; at++)
            role->is_member = roles[graph->neighbors[at]].is_scored;
    }
}

/* Also chooses the family's pathways. */
static void mark_pathways(LcFamily *family, const LcGeneSets *sets, Role *roles)
{
    for (uint32_t pathway = 0; pathway < sets->pathway_genes->count; pathway++) {
        const uint32_t *genes = lc_sets_members(sets->pathway_genes, pathway);
        size_t size = lc_sets_size(sets->pathway_genes, pathway), n_scored = 0;
        for (size_t i = 0; i < size; i++) {
            Role *role = &roles[genes[i]];
            if (!role->is_named && !role->is_scored)
                lc_report_drop(family->report, "genes_without_score", "%s",
                               lc_gene_label(&sets->annotation->genes[genes[i]]));
            role->is_named = true;
            n_scored += role->is_scored;
        }
        if (n_scored < sets->min_pathway_size || n_scored > sets->max_pathway_size) {
            lc_report_drop(family->report,
                           n_scored < sets->min_pathway_size ? "too_small" : "too_large", "%s",
                           lc_names_get(sets->pathways->ids, pathway));
            continue;
        }
        family->pathways[family->n_sets++] = pathway;
        for (size_t i = 0; i < size; i++)
            roles[genes[i]].is_member = roles[genes[i]].is_scored;
    }
}

/* Writes for each gene of the annotation its place in the universe, or LC_NONE. */
static void gather_universe(LcFamily *family, const LcGenes *annotation, const Role *roles,
                            uint32_t *member_of)
{
    for (uint32_t gene = 0; gene < annotation->count; gene++)
        member_of[gene] = LC_NONE;
    const LcEnrichTrait *trait = family->trait;
    for (const LcPlacedGene *placed = trait->genes; placed < trait->genes + trait->count;
         placed++) {
        if (roles[placed->gene].is_member) {
            member_of[placed->gene] = family->n_genes;
            family->genes[family->n_genes++] = *placed;
        } else {
            lc_report_drop(family->report, "genes_in_no_set", "%s",
                           lc_gene_label(&annotation->genes[placed->gene]));
        }
    }
}

static bool check_universe(const LcFamily *family, const LcGeneSets *sets, const Role *roles,
                           GError **error)
{
    const LcEnrichTrait *trait = family->trait;
    bool is_network = family->kind == LC_SET_NEIGHBORHOOD;
    const char *source = is_network ? sets->network_source : sets->pathways->source;
    if (trait->count < MIN_GENES)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%.100s has only %u genes with a score and a position; the test needs %d",
                       trait->name, trait->count, MIN_GENES);
    uint32_t n_met = 0;
    for (uint32_t g = 0; g < trait->count; g++)
        n_met += roles[trait->genes[g].gene].is_named;
    if (n_met < MIN_MET_SHARE * MIN(trait->count, sets->n_names[family->kind]))
        return lc_fail(
            error, LC_ERROR_INPUT,
            "only %u of the %u genes of %.100s are in %s; if they name genes in different ways, "
            "give an annotation (genes) or aliases that hold both. The one has names such as "
            "'%.60s', the other such as '%.60s'",
            n_met, trait->count, trait->name, source,
            sets->annotation->genes[trait->genes[0].gene].id, sets->example_names[family->kind]);
    if (!is_network && family->n_sets == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "no set of %s is within min_pathway_size (%zu) and max_pathway_size, "
                       "counting the genes that have a score for %.100s",
                       source, sets->min_pathway_size, trait->name);
    return family->n_genes >= MIN_GENES ||
           lc_fail(error, LC_ERROR_INPUT,
                   "only %u genes of %.100s lie in a %s of %s; the test needs %d", family->n_genes,
                   trait->name, lc_set_kind_name(family->kind), source, MIN_GENES);
}

static bool gather_pathways(LcFamily *family, const LcSets *pathway_genes,
                            const uint32_t *member_of, GError **error)
{
    family->members = lc_sets_new(family->n_genes);
    g_autofree uint32_t *members = LC_NEW(uint32_t, family->n_genes + 1, error);
    for (uint32_t set = 0; members && set < family->n_sets; set++) {
        uint32_t pathway = family->pathways[set];
        size_t count = 0;
        for (size_t i = 0; i < lc_sets_size(pathway_genes, pathway); i++) {
            members[count] = member_of[lc_sets_members(pathway_genes, pathway)[i]];
            count += members[count] != LC_NONE;
        }
        if (!lc_sets_add(family->members, members, lc_sort_distinct(members, count), error))
            return false;
    }
    return members != NULL;
}

static bool gather_sets(LcFamily *family, const LcGeneSets *sets, const uint32_t *member_of,
                        GError **error)
{
    if (family->kind == LC_SET_PATHWAY)
        return gather_pathways(family, sets->pathway_genes, member_of, error);
    family->n_sets = family->n_genes;
    family->hops = sets->hops;
    family->graph = lc_graph_subset(sets->graph, member_of, family->n_genes, error);
    return family->graph != NULL;
}

LcFamily *lc_family_new(const LcEnrichTrait *trait, const LcGeneSets *sets, LcSetKind kind,
                        GError **error)
{
    g_autofree char *section = g_strconcat(lc_set_kind_name(kind), "s", NULL);
    g_autoptr(LcFamily) family = g_new(LcFamily, 1);
    *family = (LcFamily){trait, kind, lc_report_section(trait->report, section)};
    family->genes = LC_NEW(LcPlacedGene, trait->count, error);
    if (kind == LC_SET_PATHWAY)
        family->pathways = LC_NEW(uint32_t, sets->pathway_genes->count, error);
    g_autofree Role *roles = LC_NEW(Role, sets->annotation->count, error);
    g_autofree uint32_t *member_of = LC_NEW(uint32_t, sets->annotation->count, error);
    if (!member_of)
        return NULL;
    for (uint32_t g = 0; g < trait->count; g++)
        roles[trait->genes[g].gene].is_scored = true;
    if (kind == LC_SET_PATHWAY)
        mark_pathways(family, sets, roles);
    else
        mark_neighborhoods(family, sets, roles);
    gather_universe(family, sets->annotation, roles, member_of);
    if (!check_universe(family, sets, roles, error) || !gather_sets(family, sets, member_of, error))
        return NULL;
    lc_report_count(family->report, "genes", family->n_genes);
    lc_report_count(family->report, "tested", family->n_sets);
    return g_steal_pointer(&family);
}

const uint32_t *lc_family_members(const LcFamily *family, uint32_t set, LcNeighborSearch *search,
                                  uint32_t *count)
{
    if (family->kind == LC_SET_PATHWAY) {
        *count = (uint32_t)lc_sets_size(family->members, set);
        return lc_sets_members(family->members, set);
    }
    lc_find_within_hops(search, family->graph, set, family->hops);
    lc_sort_found(search, family->n_genes);
    *count = search->count;
    return search->nodes;
}
