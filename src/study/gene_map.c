#include "study/gene_map.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"

void lc_gene_map_free(LcGeneMap *map)
{
    if (!map)
        return;
    lc_gene_index_free(map->index);
    g_free(map->sorted_variants);
    lc_sets_free(map->gene_ordinals);
    lc_sets_free(map->segments);
    g_free(map->annotated_chromosomes);
    lc_genes_free(map->own_genes);
    g_free(map);
}

static bool check_chromosomes(const LcGeneMap *map, uint32_t n_on_genotyped, LcReport *report,
                              GError **error)
{
    const LcGenes *genes = map->genes;
    if (n_on_genotyped >= genes->count / 2 && n_on_genotyped > 0)
        return true;
    g_autofree char *annotated = lc_names_abridge(genes->chromosomes);
    g_autofree char *genotyped = lc_names_abridge(map->genotypes->chromosomes);
    if (n_on_genotyped == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "no gene of %s is on a genotyped chromosome: it has %s, and the genotypes "
                       "have %s",
                       genes->source, annotated, genotyped);
    lc_report_warn(
        report, "few_genes_on_genotyped_chromosomes",
        "only %u of the %u genes of %s are on a genotyped chromosome: it has %s, and the "
        "genotypes have %s",
        n_on_genotyped, genes->count, genes->source, annotated, genotyped);
    return true;
}

static bool map_by_position(LcGeneMap *map, LcWindow window, LcReport *report, GError **error)
{
    const LcGenes *genes = map->genes;
    LcReport *section = lc_input_report(report, "genes");
    g_autofree LcVariantRange *ranges =
        lc_variants_in_windows(map->genotypes, map->sorted_variants, genes, window, error);
    g_autofree uint32_t *ordinals = LC_NEW(uint32_t, map->genotypes->n_variants, error);
    if (!ordinals)
        return false;
    for (uint32_t ordinal = 0; ordinal < map->genotypes->n_variants; ordinal++)
        ordinals[ordinal] = ordinal;
    map->gene_ordinals = lc_sets_new(map->genotypes->n_variants);
    size_t n_members = 0;
    for (uint32_t gene = 0; gene < genes->count; gene++)
        n_members += ranges[gene].end - ranges[gene].first;
    if (!lc_sets_reserve(map->gene_ordinals, genes->count, n_members, error)) {
        g_prefix_error(error, "with this 'window', a gene holds %zu variants on average: ",
                       n_members / MAX(genes->count, 1));
        return false;
    }
    uint32_t n_on_genotyped = 0;
    for (uint32_t gene = 0; gene < genes->count; gene++) {
        LcVariantRange range = ranges[gene];
        if (range.chromosome == LC_NONE)
            lc_report_drop(section, "genes_on_no_genotyped_chromosome", "%s",
                           genes->genes[gene].id);
        else
            n_on_genotyped++;
        if (!lc_sets_add(map->gene_ordinals, ordinals + range.first, range.end - range.first,
                         error))
            return false;
    }
    return check_chromosomes(map, n_on_genotyped, report, error);
}

/* For each variant of the table, its annotated genes. */
static LcSets *genes_of_named_variants(const LcGeneMap *map, const LcVariantGenes *table,
                                       LcReport *report, GError **error)
{
    g_autofree uint32_t *annotated =
        lc_gene_index_match(map->index, table->genes, table->symbols, table->source, report, error);
    g_autofree uint32_t *genes = LC_NEW(uint32_t, lc_names_count(table->genes), error);
    g_autoptr(LcSets) sets = lc_sets_new(map->genes->count);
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

static bool report_ungenotyped(const LcGeneMap *map, const LcVariantGenes *table,
                               const bool *is_genotyped, LcReport *report, GError **error)
{
    for (uint32_t variant = 0; variant < lc_names_count(table->variants); variant++) {
        if (!is_genotyped[variant])
            lc_report_drop(report, "variants_not_genotyped", "%s",
                           lc_names_get(table->variants, variant));
    }
    if (lc_report_dropped(report, "variants_not_genotyped") < lc_names_count(table->variants))
        return true;
    g_autofree char *listed = lc_names_abridge(table->variants);
    return lc_fail(
        error, LC_ERROR_INPUT,
        "no variant of %s is genotyped: it has %s, and the genotypes have ids such as %s",
        table->source, listed, map->genotypes->variants[0].id);
}

static bool map_by_table(LcGeneMap *map, const LcVariantGenes *table, LcReport *report,
                         GError **error)
{
    const LcGenotypes *genotypes = map->genotypes;
    const LcNames *names = table->variants;
    if (!lc_gene_index_check_overlap(map->index, table->genes, table->symbols, table->source,
                                     error))
        return false;
    g_autoptr(LcSets) named_genes = genes_of_named_variants(map, table, report, error);
    g_autofree bool *is_genotyped = LC_NEW(bool, lc_names_count(names), error);
    if (!is_genotyped)
        return false;
    g_autoptr(LcSets) variant_genes = lc_sets_new(map->genes->count);
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t ordinal = 0; ordinal < genotypes->n_variants; ordinal++) {
        uint32_t named =
            lc_names_find(names, lc_variant_name(genotypes, map->sorted_variants[ordinal], name));
        bool is_named = named != LC_NONE;
        if (is_named)
            is_genotyped[named] = true;
        if (!lc_sets_add(variant_genes, is_named ? lc_sets_members(named_genes, named) : NULL,
                         is_named ? lc_sets_size(named_genes, named) : 0, error))
            return false;
    }
    map->gene_ordinals = lc_sets_invert(variant_genes, error);
    return map->gene_ordinals && report_ungenotyped(map, table, is_genotyped, report, error);
}

static LcGenes *genes_of_table(const LcVariantGenes *table, GError **error)
{
    LcGenes *genes = lc_genes_from_names(table->source, table->genes, error);
    for (size_t i = 0; genes && i < table->symbols->count; i++) {
        LcAlias pair = table->symbols->pairs[i];
        genes->genes[lc_names_find(table->genes, pair.name)].symbol =
            g_string_chunk_insert(genes->strings, pair.other_name);
    }
    return genes;
}

LcGeneMap *lc_gene_map_new(LcGeneMapInputs inputs, LcReport *report, GError **error)
{
    const LcVariantGenes *table = inputs.variant_genes;
    g_assert(inputs.genes || table);
    g_autoptr(LcGeneMap) map = g_new0(LcGeneMap, 1);
    if (!inputs.genes)
        map->own_genes = genes_of_table(table, error);
    map->genes = inputs.genes ? inputs.genes : map->own_genes;
    map->genotypes = inputs.genotypes;
    map->sorted_variants = lc_sort_variants(inputs.genotypes, error);
    if (!map->sorted_variants)
        return NULL;
    map->annotated_chromosomes =
        lc_genotyped_chromosomes_match(inputs.genotypes, map->genes->chromosomes);
    map->index = lc_gene_index_new(map->genes, inputs.aliases);
    if (table ? !map_by_table(map, table, lc_input_report(report, "variant_genes"), error)
              : !map_by_position(map, inputs.window, report, error))
        return NULL;
    if (map->gene_ordinals->offsets[map->gene_ordinals->count] == 0) {
        lc_fail(error, LC_ERROR_INPUT,
                "no genotyped variant lies in a gene of %s; are both on one genome build? "
                "A 'window' takes in variants near a gene",
                map->genes->source);
        return NULL;
    }
    map->segments = lc_sets_partition(map->gene_ordinals, error);
    return map->segments ? g_steal_pointer(&map) : NULL;
}

const char *lc_variant_chromosome(const LcGeneMap *map, const LcVariant *variant)
{
    if (variant->chromosome == LC_NONE)
        return NULL;
    uint32_t annotated = map->annotated_chromosomes[variant->chromosome];
    return annotated == LC_NONE ? lc_names_get(map->genotypes->chromosomes, variant->chromosome)
                                : lc_names_get(map->genes->chromosomes, annotated);
}
