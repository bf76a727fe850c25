#include "request/compatibility.h"

#include "locinet/chromosomes.h"
#include "locinet/gene_windows.h"
#include "locinet/links.h"
#include "locinet/memory.h"
#include "locinet/network.h"
#include "locinet/pathways.h"
#include "request/panel_join.h"

#include <math.h>

typedef struct {
    const LcInspected *first, *second;
    const LcAliases *aliases; /* or NULL */
    LcReport *report;
} Pair;

static bool compare_samples(const Pair *pair, GError **error)
{
    const LcGenotypes *genotypes = pair->first->content;
    const LcSampleTable *table = pair->second->content;
    g_autofree uint32_t *rows =
        lc_samples_join(&genotypes->samples, &table->samples, false, pair->report, error);
    for (uint32_t i = 0; rows && i < genotypes->samples.count; i++)
        if (rows[i] == LC_NONE)
            lc_report_drop(pair->report, "samples_without_row", "%s",
                           genotypes->samples.ids[i].individual);
    return rows != NULL;
}

/* Names the genotyped chromosomes that have no gene, and those that the annotation spells
 * otherwise.
 */
static void report_chromosomes(const LcGenotypes *genotypes, const LcGenes *genes,
                               const LcVariantRange *ranges, LcReport *report)
{
    uint32_t n_chromosomes = lc_names_count(genotypes->chromosomes);
    g_autofree const char **annotated_as = g_new0(const char *, n_chromosomes + 1);
    for (uint32_t g = 0; g < genes->count; g++) {
        if (ranges[g].chromosome != LC_NONE)
            annotated_as[ranges[g].chromosome] =
                lc_names_get(genes->chromosomes, genes->genes[g].chromosome);
    }
    /* The reader has moved the variants of a chromosome's other spellings to its first. */
    g_autofree uint32_t *first =
        lc_chromosomes_match(genotypes->chromosomes, genotypes->chromosomes);
    for (uint32_t c = 0; c < n_chromosomes; c++) {
        const char *name = lc_names_get(genotypes->chromosomes, c);
        if (!annotated_as[first[c]]) {
            lc_report_drop(report, "chromosomes_without_genes", "%s", name);
        } else if (!g_str_equal(name, annotated_as[first[c]])) {
            g_autofree char *both = g_strdup_printf("%s = %s", name, annotated_as[first[c]]);
            lc_report_append(report, "chromosomes_named_otherwise", both);
        }
    }
}

static bool compare_positions(const Pair *pair, GError **error)
{
    const LcGenotypes *genotypes = pair->first->content;
    const LcGenes *genes = pair->second->content;
    g_autofree uint32_t *sorted = lc_sort_variants(genotypes, error);
    g_autofree LcVariantRange *ranges =
        sorted ? lc_variants_in_windows(genotypes, sorted, genes, (LcWindow){0}, error) : NULL;
    if (!ranges)
        return false;
    report_chromosomes(genotypes, genes, ranges, pair->report);
    size_t n_genotyped = 0, n_with_variant = 0;
    for (uint32_t g = 0; g < genes->count; g++) {
        if (ranges[g].chromosome == LC_NONE)
            lc_report_drop(pair->report, "genes_on_no_genotyped_chromosome", "%s",
                           genes->genes[g].id);
        n_genotyped += ranges[g].chromosome != LC_NONE;
        n_with_variant += ranges[g].end > ranges[g].first;
    }
    lc_report_count(pair->report, "genes_with_a_variant", n_with_variant);
    lc_report_count(pair->report, "genes_without_a_variant", n_genotyped - n_with_variant);
    return n_genotyped > 0 ||
           lc_fail(error, LC_ERROR_INPUT, "no gene of %s is on a chromosome of %s",
                   pair->second->name, pair->first->name);
}

static bool compare_variant_ids(const Pair *pair, GError **error)
{
    const LcGenotypes *genotypes = pair->first->content;
    const LcNames *ids = ((const LcVariantGenes *)pair->second->content)->variants;
    g_autofree bool *is_genotyped = LC_NEW(bool, lc_names_count(ids), error);
    if (!is_genotyped)
        return false;
    size_t n_found = 0;
    for (uint32_t i = 0; i < genotypes->n_variants; i++) {
        uint32_t id = lc_names_find(ids, genotypes->variants[i].id);
        if (id != LC_NONE)
            is_genotyped[id] = true;
        n_found += id != LC_NONE;
    }
    for (uint32_t id = 0; id < lc_names_count(ids); id++)
        if (!is_genotyped[id])
            lc_report_drop(pair->report, "variants_without_genotypes", "%s", lc_names_get(ids, id));
    lc_report_count(pair->report, "variants_with_a_gene", n_found);
    return n_found > 0 || lc_fail(error, LC_ERROR_INPUT, "%s and %s share no variant id",
                                  pair->first->name, pair->second->name);
}

static bool compare_network(const Pair *pair, GError **error)
{
    g_autoptr(LcGeneIndex) index = lc_gene_index_new(pair->first->content, pair->aliases);
    g_autoptr(LcGraph) graph =
        lc_network_graph(pair->second->content, index, NAN, pair->report, error);
    return graph != NULL;
}

static bool compare_gene_names(const Pair *pair, const LcNames *names, GError **error)
{
    g_autoptr(LcGeneIndex) index = lc_gene_index_new(pair->first->content, pair->aliases);
    g_autofree uint32_t *genes =
        lc_gene_index_match(index, names, NULL, pair->second->name, pair->report, error);
    for (uint32_t i = 0; genes && i < lc_names_count(names); i++)
        if (genes[i] != LC_NONE)
            return true;
    return genes && lc_fail(error, LC_ERROR_INPUT, "%s names no gene of %s", pair->second->name,
                            pair->first->name);
}

static bool compare_variant_genes(const Pair *pair, GError **error)
{
    const LcVariantGenes *table = pair->second->content;
    g_autoptr(LcGeneIndex) index = lc_gene_index_new(pair->first->content, pair->aliases);
    g_autofree uint32_t *genes = lc_gene_index_match(index, table->genes, table->symbols,
                                                     table->source, pair->report, error);
    return genes &&
           lc_gene_index_check_overlap(index, table->genes, table->symbols, table->source, error);
}

static bool compare_pathways(const Pair *pair, GError **error)
{
    return compare_gene_names(pair, ((const LcPathways *)pair->second->content)->genes, error);
}

static bool compare_linked_genes(const Pair *pair, GError **error)
{
    return compare_gene_names(pair, ((const LcLinkTable *)pair->second->content)->genes, error);
}

/* A list may well have no link in one tissue, so that is no failure. */
static bool compare_links(const Pair *pair, GError **error G_GNUC_UNUSED)
{
    const LcLinkTable *table = pair->first->content;
    const LcVariantList *list = pair->second->content;
    g_autofree uint32_t *partners = lc_chromosomes_match(list->chromosomes, table->chromosomes);
    size_t n_linked = 0;
    for (const LcVariant *variant = list->variants; variant < list->variants + list->count;
         variant++) {
        uint32_t chromosome =
            variant->chromosome == LC_NONE ? LC_NONE : partners[variant->chromosome];
        n_linked += chromosome != LC_NONE &&
                    lc_links_find(&table->links, lc_site(chromosome, variant->position)).count > 0;
    }
    lc_report_count(pair->report, "variants_with_a_link", n_linked);
    lc_report_count(pair->report, "variants_without_a_link", list->count - n_linked);
    return true;
}

/* The rows are read again, and what their reader says has been reported already. */
static bool compare_with_panel(const Pair *pair, GError **error)
{
    const LcDataset *dataset = pair->second->dataset;
    g_autoptr(LcStream) stream = lc_stream_open(dataset->files, error);
    if (!stream || !lc_stream_check_not_pipe(stream, error))
        return false;
    g_autoptr(LcReport) unused = lc_report_new();
    g_autoptr(LcSumstats) study =
        lc_sumstats_open(dataset->files, &(LcColumnChoices){0}, unused, error);
    g_autoptr(LcPanelJoin) join =
        study ? lc_panel_join_new(pair->first->content, pair->first->dataset->build, error) : NULL;
    g_autoptr(LcJoinedFile) joined =
        join ? lc_panel_join_read(join, study, dataset->build, pair->report, error) : NULL;
    return joined && lc_joined_file_check(joined, error);
}

typedef struct {
    LcKind first, second;
    bool (*compare)(const Pair *pair, GError **error);
} Comparison;

static const Comparison COMPARISONS[] = {
    {LC_KIND_GENOTYPES, LC_KIND_TABLE, compare_samples},
    {LC_KIND_GENOTYPES, LC_KIND_GENES, compare_positions},
    {LC_KIND_GENOTYPES, LC_KIND_VARIANT_GENES, compare_variant_ids},
    {LC_KIND_GENOTYPES, LC_KIND_SUMSTATS, compare_with_panel},
    {LC_KIND_GENES, LC_KIND_NETWORK, compare_network},
    {LC_KIND_GENES, LC_KIND_VARIANT_GENES, compare_variant_genes},
    {LC_KIND_GENES, LC_KIND_PATHWAYS, compare_pathways},
    {LC_KIND_GENES, LC_KIND_EQTL, compare_linked_genes},
    {LC_KIND_GENES, LC_KIND_CODING, compare_linked_genes},
    {LC_KIND_EQTL, LC_KIND_VARIANTS, compare_links},
    {LC_KIND_CODING, LC_KIND_VARIANTS, compare_links},
};

static const Comparison *find_comparison(LcKind first, LcKind second)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COMPARISONS); i++)
        if (COMPARISONS[i].first == first && COMPARISONS[i].second == second)
            return &COMPARISONS[i];
    return NULL;
}

bool lc_kinds_are_joined(LcKind first, LcKind second)
{
    return find_comparison(first, second) != NULL;
}

bool lc_compare_datasets(const LcInspected *first, const LcInspected *second,
                         const LcAliases *aliases, LcReport *report, GError **error)
{
    const Comparison *comparison = find_comparison(first->dataset->kind, second->dataset->kind);
    return comparison->compare(&(Pair){first, second, aliases, report}, error);
}
