/* How well two inputs fit together, found with the joins that jobs use. */
#include "request/inspection.h"

#include "locinet/builds.h"
#include "locinet/chromosomes.h"
#include "locinet/genotypes.h"
#include "locinet/links.h"
#include "locinet/memory.h"
#include "locinet/network.h"
#include "locinet/pathways.h"

#include <math.h>

typedef struct {
    const LcInspected *first, *second;
    const LcAliases *aliases; /* the first that were given, or NULL */
    LcReport *report;
} Pair;

static bool fit_samples(const Pair *pair, GError **error)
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

static int compare_places(const void *left, const void *right)
{
    const LcVariant *a = left, *b = right;
    if (a->chromosome != b->chromosome)
        return a->chromosome < b->chromosome ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

/* The first of the sorted `places` that is not before `place`. */
static const LcVariant *first_from(const LcVariant *places, size_t count, LcVariant place)
{
    while (count > 0) {
        size_t half = count / 2;
        bool is_before = compare_places(&places[half], &place) < 0;
        places += is_before ? half + 1 : 0;
        count = is_before ? count - half - 1 : half;
    }
    return places;
}

/* The variants' places on the chromosomes of `genes`, sorted. */
static LcVariant *place_variants(const LcGenotypes *genotypes, const LcGenes *genes,
                                 LcReport *report, GError **error)
{
    LcVariant *places = LC_NEW(LcVariant, genotypes->n_variants, error);
    if (!places)
        return NULL;
    g_autofree uint32_t *partners =
        lc_chromosomes_match(genotypes->chromosomes, genes->chromosomes);
    for (uint32_t i = 0; i < lc_names_count(genotypes->chromosomes); i++) {
        const char *name = lc_names_get(genotypes->chromosomes, i);
        if (partners[i] == LC_NONE) {
            lc_report_drop(report, "chromosomes_without_genes", "%s", name);
        } else if (strcmp(name, lc_names_get(genes->chromosomes, partners[i])) != 0) {
            g_autofree char *both =
                g_strdup_printf("%s = %s", name, lc_names_get(genes->chromosomes, partners[i]));
            lc_report_append(report, "chromosomes_named_otherwise", both);
        }
    }
    for (uint32_t i = 0; i < genotypes->n_variants; i++) {
        places[i] = genotypes->variants[i];
        if (places[i].chromosome != LC_NONE)
            places[i].chromosome = partners[places[i].chromosome];
    }
    qsort(places, genotypes->n_variants, sizeof *places, compare_places);
    return places;
}

static bool fit_positions(const Pair *pair, GError **error)
{
    const LcGenotypes *genotypes = pair->first->content;
    const LcGenes *genes = pair->second->content;
    g_autofree LcVariant *places = place_variants(genotypes, genes, pair->report, error);
    if (!places)
        return false;
    size_t count = genotypes->n_variants, n_genotyped = 0, n_with_variant = 0;
    for (const LcGene *gene = genes->genes; gene < genes->genes + genes->count; gene++) {
        const LcVariant *first =
            first_from(places, count, (LcVariant){NULL, gene->chromosome, .position = 0});
        if (gene->chromosome == LC_NONE || first == places + count ||
            first->chromosome != gene->chromosome) {
            lc_report_drop(pair->report, "genes_on_no_genotyped_chromosome", "%s", gene->id);
            continue;
        }
        n_genotyped++;
        n_with_variant +=
            first_from(places, count,
                       (LcVariant){NULL, gene->chromosome, .position = gene->start}) !=
            first_from(places, count,
                       (LcVariant){NULL, gene->chromosome, .position = gene->end + 1});
    }
    lc_report_count(pair->report, "genes_with_a_variant", n_with_variant);
    lc_report_count(pair->report, "genes_without_a_variant", n_genotyped - n_with_variant);
    return n_genotyped > 0 ||
           lc_fail(error, LC_ERROR_INPUT, "no gene of %s is on a chromosome of %s",
                   pair->second->name, pair->first->name);
}

static bool fit_variant_ids(const Pair *pair, GError **error)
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

static bool fit_network(const Pair *pair, GError **error)
{
    g_autoptr(LcGeneIndex) index = lc_gene_index_new(pair->first->content, pair->aliases);
    g_autoptr(LcGraph) graph =
        lc_network_graph(pair->second->content, index, NAN, pair->report, error);
    return graph != NULL;
}

static bool fit_gene_names(const Pair *pair, const LcNames *names, GError **error)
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

static bool fit_variant_genes(const Pair *pair, GError **error)
{
    return fit_gene_names(pair, ((const LcVariantGenes *)pair->second->content)->genes, error);
}

static bool fit_pathways(const Pair *pair, GError **error)
{
    return fit_gene_names(pair, ((const LcPathways *)pair->second->content)->genes, error);
}

static bool fit_linked_genes(const Pair *pair, GError **error)
{
    return fit_gene_names(pair, ((const LcLinkTable *)pair->second->content)->genes, error);
}

/* A list may well have no link in one tissue, so that is no failure. */
static bool fit_links(const Pair *pair, GError **error G_GNUC_UNUSED)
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

static const struct {
    LcKind first, second;
    bool (*fit)(const Pair *pair, GError **error);
} FITS[] = {
    {LC_KIND_GENOTYPES, LC_KIND_TABLE, fit_samples},
    {LC_KIND_GENOTYPES, LC_KIND_GENES, fit_positions},
    {LC_KIND_GENOTYPES, LC_KIND_VARIANT_GENES, fit_variant_ids},
    {LC_KIND_GENES, LC_KIND_NETWORK, fit_network},
    {LC_KIND_GENES, LC_KIND_VARIANT_GENES, fit_variant_genes},
    {LC_KIND_GENES, LC_KIND_PATHWAYS, fit_pathways},
    {LC_KIND_GENES, LC_KIND_EQTL, fit_linked_genes},
    {LC_KIND_GENES, LC_KIND_CODING, fit_linked_genes},
    {LC_KIND_EQTL, LC_KIND_VARIANTS, fit_links},
    {LC_KIND_CODING, LC_KIND_VARIANTS, fit_links},
};

static LcReport *section_of(const LcInspection *inspection, const Pair *pair)
{
    g_autofree char *key = g_strdup_printf("%s and %s", pair->first->name, pair->second->name);
    return lc_report_section(lc_report_section(inspection->report, "fit"), key);
}

static bool check_builds(const Pair *pair, GError **error)
{
    const char *first = pair->first->dataset->build, *second = pair->second->dataset->build;
    return !first || !second || lc_builds_agree(first, second) ||
           lc_fail(error, LC_ERROR_INPUT, "%s is on the genome build %s, but %s is on %s",
                   pair->first->name, first, pair->second->name, second);
}

static void compare(LcInspection *inspection, Pair pair)
{
    GError *failure = NULL;
    LcKind first = pair.first->dataset->kind, second = pair.second->dataset->kind;
    bool ok = pair.first >= pair.second || check_builds(&pair, &failure);
    for (size_t i = 0; ok && i < G_N_ELEMENTS(FITS); i++) {
        if (FITS[i].first == first && FITS[i].second == second) {
            pair.report = section_of(inspection, &pair);
            ok = FITS[i].fit(&pair, &failure);
        }
    }
    if (!ok)
        lc_inspection_fail(inspection, section_of(inspection, &pair), failure);
}

void lc_inspection_compare(LcInspection *inspection)
{
    const LcInspected *items = (const LcInspected *)inspection->items->data;
    size_t count = inspection->items->len;
    const LcAliases *aliases = NULL;
    for (size_t i = 0; !aliases && i < count; i++)
        aliases = items[i].dataset->kind == LC_KIND_ALIASES ? items[i].content : NULL;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            if (items[i].content && items[j].content)
                compare(inspection, (Pair){&items[i], &items[j], aliases});
}
