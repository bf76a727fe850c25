#include "study/tested_genes.h"

#include "locinet/memory.h"
#include "study/carriers.h"

#include <stdlib.h>
#include <string.h>

void lc_tested_genes_free(LcTestedGenes *tested)
{
    if (!tested)
        return;
    g_free(tested->genes);
    g_free(tested->tested_as);
    lc_graph_free(tested->graph);
    g_free(tested->variants);
    lc_sets_free(tested->gene_variants);
    g_free(tested);
}

typedef struct {
    const LcStudy *study;
    const LcSampleGroup *group;
    /* The ordinal of each annotated gene's first usable variant, or LC_NONE. */
    uint32_t *first_usable;
    LcReport *report;
} Builder;

static bool is_usable_at(const Builder *builder, uint32_t ordinal)
{
    return builder->group->is_usable[builder->study->map->sorted_variants[ordinal]];
}

static uint32_t find_first_usable(const Builder *builder, uint32_t gene)
{
    const LcSets *gene_ordinals = builder->study->map->gene_ordinals;
    for (size_t at = gene_ordinals->offsets[gene]; at < gene_ordinals->offsets[gene + 1]; at++) {
        if (is_usable_at(builder, gene_ordinals->members[at]))
            return gene_ordinals->members[at];
    }
    return LC_NONE;
}

/* Whether the gene or a neighbor in its set has enough carriers. */
static bool has_carriers(const Builder *builder, uint32_t gene)
{
    const LcGraph *graph = builder->study->options.hops > 0 ? builder->study->network : NULL;
    const bool *is_rare = builder->group->is_rare_gene;
    bool has_enough = !is_rare[gene];
    if (!graph)
        return has_enough;
    for (size_t at = graph->offsets[gene]; !has_enough && at < graph->offsets[gene + 1]; at++)
        has_enough = !is_rare[graph->neighbors[at]];
    return has_enough;
}

static bool has_edge(const Builder *builder, const LcGraph *graph, uint32_t gene)
{
    for (size_t at = graph->offsets[gene]; at < graph->offsets[gene + 1]; at++) {
        if (builder->first_usable[graph->neighbors[at]] != LC_NONE)
            return true;
    }
    return false;
}

/* NULL for a gene that is tested. */
static const char *reason_to_drop(const Builder *builder, uint32_t gene)
{
    const LcGraph *graph = builder->study->network;
    if (builder->first_usable[gene] == LC_NONE)
        return "no_variant";
    if (graph && !builder->study->options.lone_genes && !has_edge(builder, graph, gene))
        return "no_edge";
    return has_carriers(builder, gene) ? NULL : LC_TOO_FEW_CARRIERS;
}

/* Genome order, with ties broken by id, so that the order of the annotation's file cannot change
 * what a seed draws. */
static int compare_genes(const void *left, const void *right, void *data)
{
    const Builder *builder = data;
    const LcGene *genes = builder->study->map->genes->genes;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    if (builder->first_usable[a] != builder->first_usable[b])
        return builder->first_usable[a] < builder->first_usable[b] ? -1 : 1;
    return strcmp(genes[a].id, genes[b].id);
}

static bool choose_genes(Builder *builder, LcTestedGenes *tested, GError **error)
{
    const LcGenes *genes = builder->study->map->genes;
    LcReport *report = lc_report_section(builder->report, "genes");
    lc_report_count(report, "used", 0);
    for (uint32_t gene = 0; gene < genes->count; gene++) {
        const char *reason = reason_to_drop(builder, gene);
        tested->tested_as[gene] = LC_NONE;
        if (reason)
            lc_report_drop(report, reason, "%s", genes->genes[gene].id);
        else
            tested->genes[tested->n_genes++] = gene;
    }
    lc_report_count(report, "used", tested->n_genes);
    qsort_r(tested->genes, tested->n_genes, sizeof *tested->genes, compare_genes, builder);
    for (uint32_t index = 0; index < tested->n_genes; index++)
        tested->tested_as[tested->genes[index]] = index;
    if (tested->n_genes > 0)
        return true;
    return lc_fail(error, LC_ERROR_INPUT, "no gene is left to test for the trait '%s': %s",
                   lc_group_trait(builder->study, builder->group, 0)->column->name,
                   lc_report_dropped(report, LC_TOO_FEW_CARRIERS) > 0
                       ? "each has fewer carriers than 'min_carriers'"
                   : lc_report_dropped(report, "no_edge") > 0
                       ? "no edge joins two genes that have variants; 'lone_genes' tests each alone"
                       : "every variant in a gene is constant in its samples, or filtered out");
}

static bool join_genes(const Builder *builder, LcTestedGenes *tested, GError **error)
{
    const LcGeneMap *map = builder->study->map;
    const LcGraph *whole = builder->study->network;
    tested->graph = whole ? lc_graph_subset(whole, tested->tested_as, tested->n_genes, error)
                          : lc_graph_new(tested->n_genes, NULL, 0, error);
    if (!tested->graph || !whole)
        return tested->graph != NULL;
    LcReport *report = lc_report_section(builder->report, "edges");
    lc_report_count(report, "used", tested->graph->n_edges);
    for (uint32_t a = 0; a < whole->n_nodes; a++) {
        for (size_t at = whole->offsets[a]; at < whole->offsets[a + 1]; at++) {
            uint32_t b = whole->neighbors[at];
            if (a < b && (tested->tested_as[a] == LC_NONE || tested->tested_as[b] == LC_NONE))
                lc_report_drop(report, "gene_without_variant", "%s %s", map->genes->genes[a].id,
                               map->genes->genes[b].id);
        }
    }
    return true;
}

/* Lists the tested variants, and sets `number_of` each ordinal to its place in that list, or to
 * LC_NONE. Until then, `number_of` holds the states below. */
static void number_variants(const Builder *builder, LcTestedGenes *tested, uint32_t *number_of)
{
    enum {
        IN_NO_GENE,
        IN_UNTESTED_GENE,
        IN_RARE_GENE,
        IN_TESTED_GENE
    };
    const LcGeneMap *map = builder->study->map;
    const LcSets *gene_ordinals = map->gene_ordinals;
    for (uint32_t gene = 0; gene < gene_ordinals->count; gene++) {
        uint32_t state = IN_TESTED_GENE;
        if (tested->tested_as[gene] == LC_NONE)
            state = g_strcmp0(reason_to_drop(builder, gene), LC_TOO_FEW_CARRIERS) == 0
                        ? IN_RARE_GENE
                        : IN_UNTESTED_GENE;
        for (size_t at = gene_ordinals->offsets[gene]; at < gene_ordinals->offsets[gene + 1]; at++)
            number_of[gene_ordinals->members[at]] =
                MAX(number_of[gene_ordinals->members[at]], state);
    }
    LcReport *report = lc_report_section(builder->report, "variants");
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t ordinal = 0; ordinal < gene_ordinals->universe; ordinal++) {
        uint32_t state = is_usable_at(builder, ordinal) ? number_of[ordinal] : IN_NO_GENE;
        uint32_t variant = map->sorted_variants[ordinal];
        number_of[ordinal] = state == IN_TESTED_GENE ? tested->n_variants : LC_NONE;
        if (state == IN_TESTED_GENE)
            tested->variants[tested->n_variants++] = variant;
        else if (state != IN_NO_GENE)
            lc_report_drop(report,
                           state == IN_RARE_GENE ? LC_TOO_FEW_CARRIERS : "in_genes_without_edge",
                           "%s", lc_variant_name(builder->study->inputs.genotypes, variant, name));
    }
    lc_report_count(report, "used", tested->n_variants);
}

static bool assign_variants(const Builder *builder, LcTestedGenes *tested, GError **error)
{
    const LcSets *gene_ordinals = builder->study->map->gene_ordinals;
    g_autofree uint32_t *number_of = LC_NEW(uint32_t, gene_ordinals->universe, error);
    g_autofree uint32_t *members = LC_NEW(uint32_t, builder->group->n_usable, error);
    tested->variants = LC_NEW(uint32_t, builder->group->n_usable, error);
    if (!tested->variants)
        return false;
    number_variants(builder, tested, number_of);
    size_t n_members = 0;
    for (uint32_t index = 0; index < tested->n_genes; index++)
        for (size_t at = gene_ordinals->offsets[tested->genes[index]];
             at < gene_ordinals->offsets[tested->genes[index] + 1]; at++)
            n_members += number_of[gene_ordinals->members[at]] != LC_NONE;
    tested->gene_variants = lc_sets_new(tested->n_variants);
    if (!lc_sets_reserve(tested->gene_variants, tested->n_genes, n_members, error))
        return false;
    for (uint32_t index = 0; index < tested->n_genes; index++) {
        uint32_t gene = tested->genes[index];
        size_t count = 0;
        for (size_t at = gene_ordinals->offsets[gene]; at < gene_ordinals->offsets[gene + 1];
             at++) {
            if (number_of[gene_ordinals->members[at]] != LC_NONE)
                members[count++] = number_of[gene_ordinals->members[at]];
        }
        if (!lc_sets_add(tested->gene_variants, members, count, error))
            return false;
    }
    return true;
}

LcTestedGenes *lc_tested_genes_new(const LcStudy *study, const LcSampleGroup *group,
                                   LcReport *report, GError **error)
{
    uint32_t n_annotated = study->map->genes->count;
    g_autoptr(LcReport) unused = lc_report_new();
    g_autoptr(LcTestedGenes) tested = g_new0(LcTestedGenes, 1);
    tested->hops = study->options.hops;
    tested->genes = LC_NEW(uint32_t, n_annotated, error);
    tested->tested_as = LC_NEW(uint32_t, n_annotated, error);
    g_autofree uint32_t *first_usable = LC_NEW(uint32_t, n_annotated, error);
    if (!first_usable)
        return NULL;
    Builder builder = {study, group, first_usable, report ? report : unused};
    for (uint32_t gene = 0; gene < n_annotated; gene++)
        first_usable[gene] = find_first_usable(&builder, gene);
    if (!choose_genes(&builder, tested, error) || !join_genes(&builder, tested, error) ||
        !assign_variants(&builder, tested, error))
        return NULL;
    return g_steal_pointer(&tested);
}

size_t lc_tested_genes_bytes(const LcTestedGenes *tested)
{
    size_t n_links = tested->gene_variants->offsets[tested->n_genes] +
                     (tested->graph ? 2 * tested->graph->n_edges : 0);
    return (n_links + tested->n_variants) * sizeof(uint32_t);
}
