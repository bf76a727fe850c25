#include "analyses/explain/focus.h"

#include "locinet/memory.h"

void lc_focus_free(LcFocus *focus)
{
    if (!focus)
        return;
    lc_tested_genes_free(focus->tested);
    g_free(focus->is_center);
    g_free(focus->is_member);
    g_free(focus->members);
    g_free(focus->variants);
    lc_sets_free(focus->gene_variants);
    lc_sets_free(focus->variant_genes);
    g_free(focus);
}

static bool has_usable_variant(const LcGeneMap *map, const LcSampleGroup *group, uint32_t gene)
{
    for (size_t i = 0; i < lc_gene_n_variants(map, gene); i++) {
        if (group->is_usable[lc_gene_variant(map, gene, i)])
            return true;
    }
    return false;
}

static const char *why_untested(const LcGeneMap *map, const LcSampleGroup *group, uint32_t gene)
{
    if (!has_usable_variant(map, group, gene))
        return "it has no variant that varies and passes the filters";
    return group->is_rare_gene[gene]
               ? "it has fewer carriers than 'min_carriers', and no neighbor with more"
               : "no edge joins it to a gene with a variant; 'lone_genes' keeps it";
}

static bool mark_center(LcFocus *focus, const LcSampleGroup *group, const LcTrait *trait,
                        const char *name, GError **error)
{
    const LcGeneMap *map = focus->study->map;
    uint32_t gene = lc_gene_index_find(map->index, name);
    if (gene == LC_NONE)
        return lc_fail(error, LC_ERROR_USAGE,
                       "centers: '%.100s' names no gene of %s, or several; expected an id from a "
                       "scan's column 'gene'",
                       name, map->genes->source);
    if (focus->tested->tested_as[gene] == LC_NONE)
        return lc_fail(error, LC_ERROR_INPUT, "centers: %s is not tested for the trait '%s': %s",
                       name, trait->column->name, why_untested(map, group, gene));
    focus->is_center[focus->tested->tested_as[gene]] = true;
    return true;
}

static bool gather_members(LcFocus *focus, GError **error)
{
    const LcTestedGenes *tested = focus->tested;
    g_autoptr(LcNeighborhood) neighborhood = lc_neighborhood_new(tested, error);
    if (!neighborhood)
        return false;
    for (uint32_t center = 0; center < tested->n_genes; center++) {
        if (!focus->is_center[center])
            continue;
        lc_neighborhood_gather(neighborhood, tested->graph, center);
        for (uint32_t i = 0; i < neighborhood->n_genes; i++)
            focus->is_member[neighborhood->genes[i]] = true;
    }
    for (uint32_t gene = 0; gene < tested->n_genes; gene++) {
        if (focus->is_member[gene])
            focus->members[focus->n_members++] = gene;
    }
    return true;
}

/* Sets `index_of` each of the members' tested variants to its index into `variants`. */
static void gather_variants(LcFocus *focus, uint32_t *index_of)
{
    const LcTestedGenes *tested = focus->tested;
    for (uint32_t m = 0; m < focus->n_members; m++) {
        for (size_t i = 0; i < lc_sets_size(tested->gene_variants, focus->members[m]); i++)
            index_of[lc_sets_members(tested->gene_variants, focus->members[m])[i]] = LC_NONE;
    }
    for (uint32_t variant = 0; variant < tested->n_variants; variant++) {
        if (index_of[variant] == LC_NONE) {
            index_of[variant] = focus->n_variants;
            focus->variants[focus->n_variants++] = tested->variants[variant];
        }
    }
}

static bool link_variants(LcFocus *focus, GError **error)
{
    const LcSets *gene_variants = focus->tested->gene_variants;
    g_autofree uint32_t *index_of = LC_NEW(uint32_t, gene_variants->universe, error);
    g_autofree uint32_t *indexes = LC_NEW(uint32_t, gene_variants->universe, error);
    if (!indexes)
        return false;
    gather_variants(focus, index_of);
    focus->gene_variants = lc_sets_new(focus->n_variants);
    for (uint32_t m = 0; m < focus->n_members; m++) {
        size_t count = lc_sets_size(gene_variants, focus->members[m]);
        for (size_t i = 0; i < count; i++)
            indexes[i] = index_of[lc_sets_members(gene_variants, focus->members[m])[i]];
        if (!lc_sets_add(focus->gene_variants, indexes, count, error))
            return false;
    }
    focus->variant_genes = lc_sets_invert(focus->gene_variants, error);
    return focus->variant_genes != NULL;
}

LcFocus *lc_focus_new(const LcStudy *study, const LcSampleGroup *group, const LcTrait *trait,
                      char *const *centers, GError **error)
{
    g_autoptr(LcFocus) focus = g_new0(LcFocus, 1);
    focus->study = study;
    focus->tested = lc_tested_genes_new(study, group, NULL, error);
    if (!focus->tested)
        return NULL;
    focus->is_center = LC_NEW(bool, focus->tested->n_genes, error);
    focus->is_member = LC_NEW(bool, focus->tested->n_genes, error);
    focus->members = LC_NEW(uint32_t, focus->tested->n_genes, error);
    focus->variants = LC_NEW(uint32_t, focus->tested->n_variants, error);
    if (!focus->variants)
        return NULL;
    for (char *const *name = centers; *name; name++) {
        if (!mark_center(focus, group, trait, *name, error))
            return NULL;
    }
    if (!gather_members(focus, error) || !link_variants(focus, error))
        return NULL;
    return g_steal_pointer(&focus);
}

void lc_list_gene(GString *list, const LcGene *gene, bool by_symbol)
{
    if (list->len > 0)
        g_string_append_c(list, ',');
    g_string_append(list, by_symbol && gene->symbol ? gene->symbol : gene->id);
}
