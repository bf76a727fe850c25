/* Which variants belong to which genes, and which genes are neighbors. */
#include "study/steps.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"

#include <stdlib.h>
#include <string.h>

void lc_gene_map_clear(LcGeneMap *map)
{
    lc_gene_index_free(map->index);
    lc_graph_free(map->graph);
    g_free(map->by_position);
    lc_sets_free(map->gene_places);
    lc_sets_free(map->segments);
    lc_genes_free(map->own_genes);
}

/* Chromosomes go in the natural order of their names, whatever order the file has. */
static int compare_sites(const LcGenotypes *genotypes, const LcVariant *a, const LcVariant *b)
{
    if (a->chromosome == b->chromosome)
        return (a->position > b->position) - (a->position < b->position);
    if (a->chromosome == LC_NONE || b->chromosome == LC_NONE)
        return a->chromosome == LC_NONE ? 1 : -1;
    return strverscmp(lc_names_get(genotypes->chromosomes, a->chromosome),
                      lc_names_get(genotypes->chromosomes, b->chromosome));
}

static int compare_variants(const void *left, const void *right, void *data)
{
    const LcGenotypes *genotypes = data;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = compare_sites(genotypes, &genotypes->variants[a], &genotypes->variants[b]);
    return order != 0 ? order : (a > b) - (a < b);
}

static uint32_t *order_by_position(LcGenotypes *genotypes, GError **error)
{
    uint32_t *order = LC_NEW(uint32_t, genotypes->n_variants, error);
    if (!order)
        return NULL;
    for (uint32_t v = 0; v < genotypes->n_variants; v++)
        order[v] = v;
    qsort_r(order, genotypes->n_variants, sizeof *order, compare_variants, genotypes);
    return order;
}

/* The place of the first variant that is not before the position. */
static uint32_t first_place_from(const LcStudy *study, uint32_t chromosome, int64_t position)
{
    const LcGenotypes *genotypes = study->inputs.genotypes;
    LcVariant site = {.chromosome = chromosome, .position = position};
    uint32_t low = 0;
    uint32_t high = genotypes->n_variants;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_sites(genotypes, &genotypes->variants[study->map.by_position[middle]], &site) <
            0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool check_chromosomes(const LcStudy *study, uint32_t n_on_genotyped, GError **error)
{
    const LcGenes *genes = study->map.genes;
    if (n_on_genotyped >= genes->count / 2 && n_on_genotyped > 0)
        return true;
    g_autofree char *annotated = lc_list_some(genes->chromosomes);
    g_autofree char *genotyped = lc_list_some(study->inputs.genotypes->chromosomes);
    if (n_on_genotyped == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "no gene of %s is on a genotyped chromosome: it has %s, and the genotypes "
                       "have %s",
                       genes->source, annotated, genotyped);
    lc_report_warn(
        study->report, "few_genes_on_genotyped_chromosomes",
        "only %u of the %u genes of %s are on a genotyped chromosome: it has %s, and the "
        "genotypes have %s",
        n_on_genotyped, genes->count, genes->source, annotated, genotyped);
    return true;
}

static bool map_by_position(LcStudy *study, GError **error)
{
    const LcGenotypes *genotypes = study->inputs.genotypes;
    const LcGenes *genes = study->map.genes;
    LcReport *report = lc_input_report(study->report, "genes");
    g_autofree uint32_t *genotyped =
        lc_chromosomes_match(genes->chromosomes, genotypes->chromosomes);
    g_autofree uint32_t *places = LC_NEW(uint32_t, genotypes->n_variants, error);
    if (!places)
        return false;
    for (uint32_t place = 0; place < genotypes->n_variants; place++)
        places[place] = place;
    uint32_t n_on_genotyped = 0;
    for (const LcGene *gene = genes->genes; gene < genes->genes + genes->count; gene++) {
        uint32_t chromosome = gene->chromosome == LC_NONE ? LC_NONE : genotyped[gene->chromosome];
        uint32_t first = 0;
        uint32_t end = 0;
        if (chromosome == LC_NONE) {
            lc_report_drop(report, "genes_on_no_genotyped_chromosome", "%s", gene->id);
        } else {
            first = first_place_from(study, chromosome, gene->start - study->options.window);
            end = first_place_from(study, chromosome, gene->end + study->options.window + 1);
            n_on_genotyped++;
        }
        if (!lc_sets_add(study->map.gene_places, places + first, end - first, error))
            return false;
    }
    return check_chromosomes(study, n_on_genotyped, error);
}

/* For each variant of the table, its annotated genes. */
static LcSets *genes_of_named_variants(const LcStudy *study, LcReport *report, GError **error)
{
    const LcVariantGenes *table = study->inputs.variant_genes;
    g_autofree uint32_t *annotated =
        lc_gene_index_match(study->map.index, table->genes, NULL, table->source, report, error);
    g_autofree uint32_t *genes = LC_NEW(uint32_t, lc_names_count(table->genes), error);
    g_autoptr(LcSets) sets = lc_sets_new(study->map.genes->count);
    const LcVariantGene *link = table->links;
    for (uint32_t variant = 0; genes && variant < lc_names_count(table->variants); variant++) {
        size_t count = 0;
        for (; link < table->links + table->n_links && link->variant == variant; link++) {
            if (annotated[link->gene] != LC_NONE)
                genes[count++] = annotated[link->gene];
        }
        if (!lc_sets_add(sets, genes, lc_sort_distinct(genes, count), error))
            return NULL;
    }
    return genes ? g_steal_pointer(&sets) : NULL;
}

static bool report_ungenotyped(const LcStudy *study, const bool *is_genotyped, LcReport *report,
                               GError **error)
{
    const LcVariantGenes *table = study->inputs.variant_genes;
    for (uint32_t variant = 0; variant < lc_names_count(table->variants); variant++) {
        if (!is_genotyped[variant])
            lc_report_drop(report, "variants_not_genotyped", "%s",
                           lc_names_get(table->variants, variant));
    }
    if (lc_report_dropped(report, "variants_not_genotyped") < lc_names_count(table->variants))
        return true;
    g_autofree char *listed = lc_list_some(table->variants);
    return lc_fail(
        error, LC_ERROR_INPUT,
        "no variant of %s is genotyped: it has %s, and the genotypes have ids such as %s",
        table->source, listed, study->inputs.genotypes->variants[0].id);
}

static bool map_by_table(LcStudy *study, GError **error)
{
    const LcGenotypes *genotypes = study->inputs.genotypes;
    const LcNames *names = study->inputs.variant_genes->variants;
    LcReport *report = lc_input_report(study->report, "variant_genes");
    g_autoptr(LcSets) named_genes = genes_of_named_variants(study, report, error);
    g_autofree bool *is_genotyped = LC_NEW(bool, lc_names_count(names), error);
    if (!is_genotyped)
        return false;
    g_autoptr(LcSets) place_genes = lc_sets_new(study->map.genes->count);
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t place = 0; place < genotypes->n_variants; place++) {
        uint32_t named =
            lc_names_find(names, lc_variant_name(genotypes, study->map.by_position[place], name));
        bool is_named = named != LC_NONE;
        if (is_named)
            is_genotyped[named] = true;
        if (!lc_sets_add(place_genes, is_named ? lc_sets_members(named_genes, named) : NULL,
                         is_named ? lc_sets_size(named_genes, named) : 0, error))
            return false;
    }
    lc_sets_free(study->map.gene_places);
    study->map.gene_places = lc_sets_invert(place_genes, error);
    return study->map.gene_places && report_ungenotyped(study, is_genotyped, report, error);
}

bool lc_map_genes(LcStudy *study, GError **error)
{
    const LcStudyInputs *inputs = &study->inputs;
    LcGeneMap *map = &study->map;
    g_assert(inputs->genes || inputs->variant_genes);
    if (!inputs->genes)
        map->own_genes =
            lc_genes_from_names(inputs->variant_genes->source, inputs->variant_genes->genes, error);
    map->genes = inputs->genes ? inputs->genes : map->own_genes;
    map->by_position = order_by_position(inputs->genotypes, error);
    if (!map->by_position)
        return false;
    map->index = lc_gene_index_new(map->genes, inputs->aliases);
    map->gene_places = lc_sets_new(inputs->genotypes->n_variants);
    if (!(inputs->variant_genes ? map_by_table(study, error) : map_by_position(study, error)))
        return false;
    if (map->gene_places->offsets[map->gene_places->count] == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "no genotyped variant lies in a gene of %s; are both on one genome build? "
                       "A 'window' takes in variants near a gene",
                       map->genes->source);
    map->segments = lc_sets_partition(map->gene_places, error);
    if (!map->segments || !inputs->network)
        return map->segments != NULL;
    map->graph = lc_network_graph(inputs->network, map->index, study->options.min_score,
                                  lc_input_report(study->report, "network"), error);
    return map->graph != NULL;
}
