#include "locinet/tested_genes.h"

#include "locinet/memory.h"

#include <stdlib.h>
#include <string.h>

void lc_tested_genes_free(LcTestedGenes *layout)
{
    if (!layout)
        return;
    g_free(layout->genes);
    g_free(layout->tested_as);
    lc_graph_free(layout->graph);
    g_free(layout->variants);
    lc_sets_free(layout->gene_slots);
    g_free(layout);
}

typedef struct {
    const LcStudy *study;
    const LcSampleGroup *group;
    uint32_t *first_place; /* of each annotated gene's usable variants, or LC_NONE */
    LcReport *report;
} Builder;

static bool is_usable_at(const Builder *builder, uint32_t place)
{
    return builder->group->is_usable[builder->study->map.by_position[place]];
}

static void find_first_places(Builder *builder)
{
    const LcSets *gene_places = builder->study->map.gene_places;
    for (uint32_t gene = 0; gene < gene_places->count; gene++) {
        const uint32_t *places = lc_sets_members(gene_places, gene);
        size_t at = 0;
        while (at < lc_sets_size(gene_places, gene) && !is_usable_at(builder, places[at]))
            at++;
        builder->first_place[gene] = at < lc_sets_size(gene_places, gene) ? places[at] : LC_NONE;
    }
}

static const char *find_fault(const Builder *builder, uint32_t gene)
{
    const LcGraph *graph = builder->study->map.graph;
    if (builder->first_place[gene] == LC_NONE)
        return "no_variant";
    if (!graph || builder->study->options.lone_genes)
        return NULL;
    for (size_t at = graph->offsets[gene]; at < graph->offsets[gene + 1]; at++) {
        if (builder->first_place[graph->neighbors[at]] != LC_NONE)
            return NULL;
    }
    return "no_edge";
}

/* The order of the annotation's file must not decide what a seed draws. */
static int compare_genes(const void *left, const void *right, void *data)
{
    const Builder *builder = data;
    const LcGene *genes = builder->study->map.genes->genes;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    if (builder->first_place[a] != builder->first_place[b])
        return builder->first_place[a] < builder->first_place[b] ? -1 : 1;
    return strcmp(genes[a].id, genes[b].id);
}

static bool choose_genes(Builder *builder, LcTestedGenes *layout, GError **error)
{
    const LcGenes *genes = builder->study->map.genes;
    LcReport *report = lc_report_section(builder->report, "genes");
    lc_report_count(report, "used", 0);
    for (uint32_t gene = 0; gene < genes->count; gene++) {
        const char *fault = find_fault(builder, gene);
        layout->tested_as[gene] = LC_NONE;
        if (fault)
            lc_report_drop(report, fault, "%s", genes->genes[gene].id);
        else
            layout->genes[layout->n_genes++] = gene;
    }
    lc_report_count(report, "used", layout->n_genes);
    qsort_r(layout->genes, layout->n_genes, sizeof *layout->genes, compare_genes, builder);
    for (uint32_t tested = 0; tested < layout->n_genes; tested++)
        layout->tested_as[layout->genes[tested]] = tested;
    if (layout->n_genes > 0)
        return true;
    return lc_fail(error, LC_ERROR_INPUT, "no gene is left to test for the trait '%s': %s",
                   lc_group_trait(builder->study, builder->group, 0)->column->name,
                   lc_report_dropped(report, "no_edge") > 0
                       ? "no edge joins two genes that have variants; 'lone_genes' tests each alone"
                       : "every variant in a gene is constant in its samples, or filtered out");
}

static bool join_genes(const Builder *builder, LcTestedGenes *layout, GError **error)
{
    const LcGeneMap *map = &builder->study->map;
    const LcGraph *whole = map->graph;
    layout->graph = whole ? lc_graph_subset(whole, layout->tested_as, layout->n_genes, error)
                          : lc_graph_new(layout->n_genes, NULL, 0, error);
    if (!layout->graph || !whole)
        return layout->graph != NULL;
    LcReport *report = lc_report_section(builder->report, "edges");
    lc_report_count(report, "used", layout->graph->n_edges);
    for (uint32_t a = 0; a < whole->n_nodes; a++) {
        for (size_t at = whole->offsets[a]; at < whole->offsets[a + 1]; at++) {
            uint32_t b = whole->neighbors[at];
            if (a < b && (layout->tested_as[a] == LC_NONE || layout->tested_as[b] == LC_NONE))
                lc_report_drop(report, "gene_without_variant", "%s %s", map->genes->genes[a].id,
                               map->genes->genes[b].id);
        }
    }
    return true;
}

/* Sets `slot_of` each place to its slot, or to LC_NONE. */
static void fill_circle(const Builder *builder, LcTestedGenes *layout, uint32_t *slot_of)
{
    enum {
        IN_NO_GENE,
        IN_UNTESTED_GENE,
        IN_TESTED_GENE
    };
    const LcGeneMap *map = &builder->study->map;
    const LcSets *gene_places = map->gene_places;
    for (uint32_t gene = 0; gene < gene_places->count; gene++) {
        uint32_t state = layout->tested_as[gene] == LC_NONE ? IN_UNTESTED_GENE : IN_TESTED_GENE;
        for (size_t at = gene_places->offsets[gene]; at < gene_places->offsets[gene + 1]; at++)
            slot_of[gene_places->members[at]] = MAX(slot_of[gene_places->members[at]], state);
    }
    LcReport *report = lc_report_section(builder->report, "variants");
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t place = 0; place < gene_places->universe; place++) {
        uint32_t state = is_usable_at(builder, place) ? slot_of[place] : IN_NO_GENE;
        uint32_t variant = map->by_position[place];
        slot_of[place] = state == IN_TESTED_GENE ? layout->n_slots : LC_NONE;
        if (state == IN_TESTED_GENE)
            layout->variants[layout->n_slots++] = variant;
        if (state == IN_UNTESTED_GENE)
            lc_report_drop(report, "in_genes_without_edge", "%s",
                           lc_variant_name(builder->study->inputs.genotypes, variant, name));
    }
    lc_report_count(report, "used", layout->n_slots);
}

static bool assign_slots(const Builder *builder, LcTestedGenes *layout, GError **error)
{
    const LcSets *gene_places = builder->study->map.gene_places;
    g_autofree uint32_t *slot_of = LC_NEW(uint32_t, gene_places->universe, error);
    g_autofree uint32_t *slots = LC_NEW(uint32_t, builder->group->n_usable, error);
    layout->variants = LC_NEW(uint32_t, builder->group->n_usable, error);
    if (!layout->variants)
        return false;
    fill_circle(builder, layout, slot_of);
    layout->gene_slots = lc_sets_new(layout->n_slots);
    for (uint32_t tested = 0; tested < layout->n_genes; tested++) {
        uint32_t gene = layout->genes[tested];
        size_t count = 0;
        for (size_t at = gene_places->offsets[gene]; at < gene_places->offsets[gene + 1]; at++) {
            if (slot_of[gene_places->members[at]] != LC_NONE)
                slots[count++] = slot_of[gene_places->members[at]];
        }
        if (!lc_sets_add(layout->gene_slots, slots, count, error))
            return false;
    }
    return true;
}

LcTestedGenes *lc_tested_genes_new(const LcStudy *study, const LcSampleGroup *group,
                                   LcReport *report, GError **error)
{
    uint32_t n_annotated = study->map.genes->count;
    g_autoptr(LcReport) unwanted = lc_report_new();
    g_autoptr(LcTestedGenes) layout = g_new0(LcTestedGenes, 1);
    layout->hops = study->options.hops;
    layout->genes = LC_NEW(uint32_t, n_annotated, error);
    layout->tested_as = LC_NEW(uint32_t, n_annotated, error);
    g_autofree uint32_t *first_place = LC_NEW(uint32_t, n_annotated, error);
    if (!first_place)
        return NULL;
    Builder builder = {study, group, first_place, report ? report : unwanted};
    find_first_places(&builder);
    if (!choose_genes(&builder, layout, error) || !join_genes(&builder, layout, error) ||
        !assign_slots(&builder, layout, error))
        return NULL;
    return g_steal_pointer(&layout);
}
