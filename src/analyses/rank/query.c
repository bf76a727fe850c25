#include "analyses/rank/query.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"

enum {
    MAX_QUERY_VARIANTS = 1000000
};

/* A warning is given if a smaller fraction of the query is linked to a gene. */
static const double FEW_LINKED = 0.05;

/* Why a variant is left out. These are compared by address. */
static const char UNPLACED[] = "unplaced";
static const char UNKNOWN_CHROMOSOME[] = "on_unknown_chromosomes";
static const char UNLINKED[] = "without_link";
static const char EXCLUDED[] = "in_excluded_regions";

void lc_given_query_clear(LcGivenQuery *given)
{
    lc_variant_list_free(given->variants);
    lc_names_free(given->genes);
    lc_names_free(given->background_genes);
    g_strfreev(given->exclude_regions);
}

LcQuery *lc_query_start(const LcRankReference *reference, const LcGivenQuery *given, uint32_t count,
                        GError **error)
{
    g_autoptr(LcQuery) query = g_new0(LcQuery, 1);
    query->strings = g_string_chunk_new(4096);
    query->excluded = g_array_new(false, false, sizeof(LcRegion));
    g_auto(GStrv) texts = g_strdupv(given->exclude_regions);
    lc_rejoin_positions(texts, reference->genes->chromosomes);
    for (size_t i = 0; texts && texts[i]; i++) {
        LcRegion region;
        if (!lc_region_parse(texts[i], reference->genes->chromosomes, "other inputs'", &region,
                             error)) {
            g_prefix_error(error, "exclude_regions: ");
            return NULL;
        }
        g_array_append_val(query->excluded, region);
    }
    query->variants = LC_NEW(LcQueryVariant, count, error);
    query->links_of = LC_NEW(LcVariantLinks, count, error);
    query->locus_of = LC_NEW(uint32_t, count, error);
    return query->locus_of ? g_steal_pointer(&query) : NULL;
}

bool lc_query_excludes(const LcQuery *query, LcSite site, int64_t length)
{
    for (guint i = 0; i < query->excluded->len; i++) {
        LcRegion region = g_array_index(query->excluded, LcRegion, i);
        region.start -= length - 1;
        LcVariant first = {.chromosome = lc_site_chromosome(site),
                           .position = lc_site_position(site)};
        if (lc_region_holds(region, &first))
            return true;
    }
    return false;
}

void lc_query_free(LcQuery *query)
{
    if (!query)
        return;
    g_free(query->variants);
    g_free(query->links_of);
    g_free(query->locus_of);
    lc_links_clear(&query->links);
    g_string_chunk_free(query->strings);
    g_array_unref(query->excluded);
    g_free(query->may_be_drawn);
    g_free(query);
}

static void place_variants(LcQuery *query, const LcRankReference *reference,
                           const LcVariantList *list)
{
    g_autofree uint32_t *chromosomes =
        lc_chromosomes_match(list->chromosomes, reference->genes->chromosomes);
    for (uint32_t row = 0; row < list->count; row++) {
        const LcVariant *given = &list->variants[row];
        LcQueryVariant *variant = &query->variants[query->count++];
        *variant =
            (LcQueryVariant){g_string_chunk_insert(query->strings, given->id), LC_NO_SITE, row};
        if (given->chromosome == LC_NONE)
            variant->left_out = UNPLACED;
        else if (chromosomes[given->chromosome] == LC_NONE)
            variant->left_out = UNKNOWN_CHROMOSOME;
        else
            variant->site = lc_site(chromosomes[given->chromosome], given->position);
        if (!variant->left_out && lc_query_excludes(query, variant->site, 1))
            variant->left_out = EXCLUDED;
    }
}

/* Variants are the same if they have the same site or, lacking one, the same id. */
static int compare_identity(const LcQueryVariant *a, const LcQueryVariant *b)
{
    if (a->site != b->site)
        return a->site < b->site ? -1 : 1;
    return a->site == LC_NO_SITE ? strcmp(a->id, b->id) : 0;
}

/* Genome order, with the variants that are left out last. Repeats keep the order of the file. */
static int compare_variants(const void *left, const void *right)
{
    const LcQueryVariant *a = left, *b = right;
    if (!a->left_out != !b->left_out)
        return a->left_out ? 1 : -1;
    int order = compare_identity(a, b);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static void remove_repeats(LcQuery *query, LcReport *report)
{
    qsort(query->variants, query->count, sizeof *query->variants, compare_variants);
    uint32_t count = 1;
    for (uint32_t i = 1; i < query->count; i++) {
        if (compare_identity(&query->variants[i], &query->variants[count - 1]) != 0)
            query->variants[count++] = query->variants[i];
        else
            lc_report_drop(report, "repeated", "%s", query->variants[i].id);
    }
    query->count = count;
}

static bool link_variants(LcQuery *query, const LcRankReference *reference, GError **error)
{
    for (uint32_t i = 0; i < query->count && !query->variants[i].left_out; i++) {
        if (!lc_reference_add_links_of(reference, query->variants[i].site, &query->links, error))
            return false;
    }
    if (!lc_links_sort_and_merge(&query->links, error))
        return false;
    for (uint32_t i = 0; i < query->count && !query->variants[i].left_out; i++) {
        LcVariantLinks links = lc_links_find(&query->links, query->variants[i].site);
        if (links.count > 0)
            query->links_of[query->n_linked++] = links;
        else
            query->variants[i].left_out = UNLINKED;
    }
    qsort(query->variants, query->count, sizeof *query->variants, compare_variants);
    return true;
}

/* A variant joins the locus of the one before it if they are at most `gap` bases apart. */
static void group_into_loci(LcQuery *query, int64_t gap)
{
    for (uint32_t i = 0; i < query->n_linked; i++) {
        LcSite site = query->variants[i].site;
        LcSite before = i > 0 ? query->variants[i - 1].site : LC_NO_SITE;
        bool is_same_locus = lc_site_chromosome(site) == lc_site_chromosome(before) &&
                             site - before <= (uint64_t)gap;
        query->n_loci += !is_same_locus;
        query->locus_of[i] = query->n_loci - 1;
    }
}

static void report_query(const LcQuery *query, LcReport *report)
{
    uint32_t n_coding = 0;
    for (uint32_t i = 0; i < query->n_linked; i++)
        n_coding += (query->links_of[i].kinds & LC_LINK_CODING) != 0;
    for (uint32_t i = query->n_linked; i < query->count; i++)
        lc_report_drop(report, query->variants[i].left_out, "%s", query->variants[i].id);
    lc_report_count(report, "variants", query->count);
    lc_report_count(report, "linked_variants", query->n_linked);
    lc_report_count(report, "coding_variants", n_coding);
    lc_report_count(report, "loci", query->n_loci);
    uint32_t n_wanted = query->count - (uint32_t)lc_report_dropped(report, EXCLUDED);
    if (query->n_linked > 0 && query->n_linked < FEW_LINKED * n_wanted)
        lc_report_warn(report, "few_variants_linked",
                       "only %u of the query's %u variants are linked to a gene; the tables may be "
                       "sparse, or on another genome build",
                       query->n_linked, n_wanted);
}

static const LcQueryVariant *first_left_out(const LcQuery *query, const char *left_out)
{
    const LcQueryVariant *variant = query->variants;
    while (variant->left_out != left_out)
        variant++;
    return variant;
}

/* Most genes of a list are known to some input, and hardly any variant's id is. */
static bool check_is_no_gene_list(const LcQuery *query, const LcRankReference *reference,
                                  const char *source, GError **error)
{
    uint32_t n_genes = 0;
    const char *example = NULL;
    for (uint32_t v = query->count; v-- > query->n_linked;) {
        const LcQueryVariant *variant = &query->variants[v];
        if (variant->left_out == UNPLACED &&
            lc_gene_index_find(reference->index, variant->id) != LC_NONE) {
            example = variant->id;
            n_genes++;
        }
    }
    return 3 * n_genes <= query->count || lc_fail(error, LC_ERROR_INPUT,
                                                  "%s lists genes, such as '%.60s'; give it as the "
                                                  "input 'query_genes' in place of 'variants'",
                                                  source, example);
}

/* Without an annotation, a variant on an unknown chromosome counts as placed, because a table of
 * links need not cover every chromosome. That does not hold if no variant is on a known one. */
static bool check_placed(const LcQuery *query, const LcRankReference *reference, const char *source,
                         double min_matched, const LcReport *report, GError **error)
{
    uint64_t n_unplaced = lc_report_dropped(report, UNPLACED);
    uint64_t n_unknown_chromosome = lc_report_dropped(report, UNKNOWN_CHROMOSOME);
    if (reference->n_annotated == 0 && n_unplaced + n_unknown_chromosome < query->count)
        n_unknown_chromosome = 0;
    uint64_t n_placed = query->count - n_unplaced - n_unknown_chromosome;
    if (n_placed > 0 && (double)n_placed >= min_matched * query->count)
        return true;
    const LcNames *known = reference->genes->chromosomes;
    g_autofree char *cause =
        n_unplaced >= n_unknown_chromosome
            ? g_strdup_printf("those such as '%.60s' have no position, so give variant_ids that "
                              "hold them, write them as chromosome:position, or lower min_matched "
                              "to do without them",
                              first_left_out(query, UNPLACED)->id)
            : g_strdup_printf("those such as '%.60s' are on chromosomes that the other inputs "
                              "lack, which have names such as '%.60s'",
                              first_left_out(query, UNKNOWN_CHROMOSOME)->id,
                              lc_names_count(known) ? lc_names_get(known, 0) : "");
    return lc_fail(error, LC_ERROR_INPUT,
                   "only %" G_GUINT64_FORMAT " of the %u variants of %s can be placed, and "
                   "min_matched is %g: %s",
                   n_placed, query->count, source, min_matched, cause);
}

static bool check_linked(const LcQuery *query, const LcRankReference *reference, const char *source,
                         const LcReport *report, GError **error)
{
    for (size_t i = 0; i < query->links.count; i++) {
        if (reference->walk->node_of_gene[query->links.at[i].gene] != LC_NONE)
            return true;
    }
    if (query->n_linked > 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "the variants of %s are linked only to genes, such as '%.60s', that are in "
                       "no pathway and no network; the query may be too small, or the inputs may "
                       "name genes in different ways",
                       source, reference->genes->genes[query->links.at->gene].id);
    if (lc_report_dropped(report, EXCLUDED) > lc_report_dropped(report, UNLINKED))
        return lc_fail(error, LC_ERROR_INPUT,
                       "exclude_regions leaves no variant of %s that is linked to a gene", source);
    return lc_fail(error, LC_ERROR_INPUT,
                   "none of the %u variants of %s is linked to a gene; most likely their positions "
                   "are on another genome build than the other inputs, or else %s",
                   query->count, source,
                   reference->sources[LC_ROLE_PROXIMITY]
                       ? "the window is too narrow"
                       : "the tables are too sparse, and proximity links from genes would help");
}

LcQuery *lc_query_new(const LcRankReference *reference, const LcGivenQuery *given,
                      const LcRankOptions *options, LcReport *report, GError **error)
{
    const LcVariantList *list = given->variants;
    if (list->count > MAX_QUERY_VARIANTS) {
        lc_fail(error, LC_ERROR_LIMIT,
                "%s has %u variants, and the limit for a query is %d; give the associated "
                "variants alone, and all that were tested as the background",
                list->source, list->count, MAX_QUERY_VARIANTS);
        return NULL;
    }
    g_autoptr(LcQuery) query = lc_query_start(reference, given, list->count, error);
    if (!query)
        return NULL;
    place_variants(query, reference, list);
    remove_repeats(query, report);
    if (!link_variants(query, reference, error))
        return NULL;
    group_into_loci(query, options->locus_gap);
    report_query(query, report);
    bool ok = check_is_no_gene_list(query, reference, list->source, error) &&
              check_placed(query, reference, list->source, options->min_matched, report, error) &&
              check_linked(query, reference, list->source, report, error);
    return ok ? g_steal_pointer(&query) : NULL;
}
