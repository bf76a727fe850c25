#include "analyses/rank/reference_internal.h"

LcRankReference *lc_rank_reference_new(LcGenes *annotation, LcAliases *aliases)
{
    g_autoptr(LcNames) no_names = lc_names_new();
    LcGenes *genes = annotation ? annotation : lc_genes_from_names("the others", no_names, NULL);
    LcRankReference *reference = g_new(LcRankReference, 1);
    *reference = (LcRankReference){
        .genes = genes,
        .n_annotated = genes->count,
        .roles = g_byte_array_new(),
        .pathway_ids = lc_names_new(),
        .pathway_names = g_ptr_array_new_with_free_func(g_free),
        .pathways = lc_sets_new(0),
        .tissues = lc_names_new(),
        .aliases = aliases,
        .index = lc_gene_index_new(genes, aliases),
        .networks = g_ptr_array_new_with_free_func((GDestroyNotify)lc_graph_free),
        .skipped_tissues = lc_names_new(),
    };
    return reference;
}

static void free_build_state(LcRankReference *reference)
{
    g_clear_pointer(&reference->networks, g_ptr_array_unref);
    g_clear_pointer(&reference->skipped_tissues, lc_names_free);
    g_clear_pointer(&reference->wanted_tissue, g_free);
}

void lc_rank_reference_free(LcRankReference *reference)
{
    if (!reference)
        return;
    free_build_state(reference);
    lc_gene_index_free(reference->index);
    lc_aliases_free(reference->aliases);
    lc_genes_free(reference->genes);
    g_byte_array_unref(reference->roles);
    for (int role = 0; role < LC_N_ROLES; role++)
        g_free(reference->sources[role]);
    lc_names_free(reference->pathway_ids);
    g_ptr_array_unref(reference->pathway_names);
    lc_sets_free(reference->pathways);
    lc_walk_free(reference->walk);
    lc_links_clear(&reference->table_links);
    lc_names_free(reference->tissues);
    g_free(reference->tissue_sizes);
    lc_gene_frame_clear(&reference->nearby);
    lc_gene_frame_clear(&reference->gene_bodies);
    lc_links_clear(&reference->background);
    for (size_t pool = 0; pool < G_N_ELEMENTS(reference->listed); pool++)
        lc_frame_clear(&reference->listed[pool]);
    g_free(reference->is_in_universe);
    g_free(reference);
}

/* An alias may point to a gene that only a pathway or a network names, so the aliases are applied
 * again after such genes are added. */
static void reapply_aliases(LcRankReference *reference, uint32_t n_genes_before)
{
    if (reference->aliases && reference->genes->count > n_genes_before)
        lc_gene_index_add_aliases(reference->index, reference->aliases);
}

/* Puts the distinct genes of one set at the start of `out`, and returns their number. `genes` maps
 * the file's gene numbers to the reference's. */
static size_t distinct_genes_of_set(const LcSets *sets, uint32_t set, const uint32_t *genes,
                                    GArray *out)
{
    g_array_set_size(out, 0);
    for (size_t i = 0; i < lc_sets_size(sets, set); i++) {
        uint32_t gene = genes[lc_sets_members(sets, set)[i]];
        if (gene != LC_NONE)
            g_array_append_val(out, gene);
    }
    return lc_sort_distinct((uint32_t *)out->data, out->len);
}

bool lc_rank_set_pathways(LcRankReference *reference, const LcPathways *pathways, size_t min_size,
                          size_t max_size, LcReport *report, GError **error)
{
    g_autofree uint32_t *genes =
        lc_reference_match_genes(reference, pathways->genes, NULL, pathways->source, report, error);
    if (!genes)
        return false;
    reapply_aliases(reference, reference->n_annotated);
    if (reference->n_annotated == 0) /* the networks must then meet these genes */
        reference->genes->source =
            g_string_chunk_insert(reference->genes->strings, pathways->source);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    size_t smallest = SIZE_MAX, largest = 0;
    for (uint32_t set = 0; set < pathways->members->count; set++) {
        size_t size = distinct_genes_of_set(pathways->members, set, genes, members);
        smallest = MIN(smallest, size);
        largest = MAX(largest, size);
        if (size < min_size || size > max_size) {
            lc_report_drop(report, size < min_size ? "too_small" : "too_large", "%s",
                           lc_names_get(pathways->ids, set));
            continue;
        }
        const uint32_t *distinct = (uint32_t *)members->data;
        lc_names_add(reference->pathway_ids, lc_names_get(pathways->ids, set));
        g_ptr_array_add(reference->pathway_names, g_strdup(pathways->descriptions->pdata[set]));
        for (size_t i = 0; i < size; i++)
            lc_reference_add_role(reference, distinct[i], LC_ROLE_PATHWAY, pathways->source);
        if (!lc_sets_add(reference->pathways, distinct, size, error))
            return false;
    }
    lc_report_count(report, "pathways_used", reference->pathways->count);
    return reference->pathways->count > 0 ||
           lc_fail(error, LC_ERROR_INPUT,
                   "no set of %s is within min_pathway_size (%zu) and max_pathway_size; its sets "
                   "have %zu to %zu genes",
                   pathways->source, min_size, smallest, largest);
}

bool lc_rank_add_network(LcRankReference *reference, const LcNetwork *network, double min_score,
                         LcReport *report, GError **error)
{
    uint32_t n_genes_before = reference->genes->count;
    if (!lc_gene_index_check_overlap(reference->index, network->nodes, network->aliases,
                                     network->source, error) ||
        !lc_gene_index_adopt(reference->index, reference->genes, network->nodes, network->aliases,
                             error))
        return false;
    reapply_aliases(reference, n_genes_before);
    LcGraph *graph = lc_network_graph(network, reference->index, min_score, report, error);
    if (!graph)
        return false;
    g_ptr_array_add(reference->networks, graph);
    for (uint32_t gene = 0; gene < graph->n_nodes; gene++) {
        if (lc_graph_degree(graph, gene) > 0)
            lc_reference_add_role(reference, gene, LC_ROLE_NETWORK, network->source);
    }
    return true;
}

bool lc_rank_reference_finish(LcRankReference *reference, const LcVariantList *background,
                              bool needs_links, LcReport *report, GError **error)
{
    if (!lc_reference_finish_links(reference, background, report, error) ||
        !lc_reference_check_roles(reference, needs_links, report, error))
        return false;
    reference->pathways->universe = reference->genes->count;
    reference->walk = lc_walk_new(reference->networks, reference->pathways, error);
    free_build_state(reference);
    return reference->walk && lc_gene_frame_of_bodies(&reference->gene_bodies, reference->genes,
                                                      reference->walk->node_of_gene, error);
}

const LcGenes *lc_rank_genes(const LcRankReference *reference)
{
    return reference->genes;
}

uint32_t lc_rank_n_pathways(const LcRankReference *reference)
{
    return reference->pathways->count;
}
