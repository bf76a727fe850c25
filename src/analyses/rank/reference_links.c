/* The reference's links from variants to genes, and the pools that random sets are drawn from. */
#include "analyses/rank/reference_internal.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"

/* The reference's chromosome for each of `names`, after adding those that it lacks. */
static uint32_t *match_chromosomes(LcRankReference *reference, const LcNames *names)
{
    LcNames *known = reference->genes->chromosomes;
    uint32_t n_known = lc_names_count(known);
    uint32_t *found = lc_chromosomes_match(names, known);
    g_autofree uint32_t *first_spelling = lc_chromosomes_match(names, names);
    for (uint32_t i = 0; i < lc_names_count(names); i++) {
        if (found[i] >= n_known)
            found[i] = lc_names_add(known, lc_names_get(names, first_spelling[i]));
    }
    return found;
}

/* The reference's gene for each of the table's. Where an id is unknown, its symbol is tried. */
static uint32_t *match_genes(LcRankReference *reference, const LcLinkTable *table, LcReport *report,
                             GError **error)
{
    g_autofree LcAlias *pairs = LC_NEW(LcAlias, table->symbols->len, error);
    if (!pairs)
        return NULL;
    LcAliases symbols = {pairs};
    for (uint32_t gene = 0; gene < table->symbols->len; gene++) {
        if (table->symbols->pdata[gene])
            pairs[symbols.count++] =
                (LcAlias){lc_names_get(table->genes, gene), table->symbols->pdata[gene]};
    }
    return lc_reference_match_genes(reference, table->genes, &symbols, table->source, report,
                                    error);
}

/* Maps one table's chromosome, gene and tissue numbers to the reference's. LC_NONE leaves a gene or
 * a tissue out. `tissues` is NULL for a table of coding variants. */
typedef struct {
    const uint32_t *chromosomes, *genes, *tissues;
    unsigned coding_kinds; /* the kinds that make a coding link; 0 for an eQTL table */
} Renumbering;

static bool add_link(LcRankReference *reference, const Renumbering *renumbering, LcLink given,
                     const char *source, GError **error)
{
    uint32_t gene = renumbering->genes[given.gene];
    LcSite site = lc_site(renumbering->chromosomes[lc_site_chromosome(given.site)],
                          lc_site_position(given.site));
    if (gene == LC_NONE)
        return true;
    if (given.kinds & renumbering->coding_kinds) {
        lc_reference_add_role(reference, gene, LC_ROLE_CODING, source);
        LcLink link = {site, .gene = gene, .kinds = LC_LINK_CODING};
        return lc_links_add(&reference->table_links, link, error);
    }
    /* Renumbering can move tissues to other words of the bit set. `link` collects them, and is
     * added whenever the next tissue is in another word. */
    LcLink link = {0};
    while (renumbering->tissues && given.tissues) {
        uint32_t tissue = renumbering->tissues[lc_link_pop_tissue(&given)];
        if (tissue == LC_NONE)
            continue;
        LcLink next = lc_eqtl_link(site, gene, tissue);
        if (next.tissue_word == link.tissue_word)
            next.tissues |= link.tissues;
        else if (link.tissues && !lc_links_add(&reference->table_links, link, error))
            return false;
        link = next;
    }
    if (link.tissues)
        lc_reference_add_role(reference, gene, LC_ROLE_EQTL, source);
    return !link.tissues || lc_links_add(&reference->table_links, link, error);
}

static bool add_table(LcRankReference *reference, const LcLinkTable *table, Renumbering renumbering,
                      LcReport *report, GError **error)
{
    g_autofree uint32_t *chromosomes = match_chromosomes(reference, table->chromosomes);
    g_autofree uint32_t *genes = match_genes(reference, table, report, error);
    renumbering.chromosomes = chromosomes;
    renumbering.genes = genes;
    for (size_t i = 0; genes && i < table->links.count; i++) {
        if (!add_link(reference, &renumbering, table->links.at[i], table->source, error))
            return false;
    }
    return genes != NULL;
}

static char normalize_letter(char letter)
{
    return letter == ' ' || letter == '-' ? '_' : g_ascii_tolower(letter);
}

/* Ignores case, and takes spaces and hyphens for underscores: "whole blood" is Whole_Blood. */
static bool is_same_tissue(const char *name, const char *other)
{
    for (; *name && normalize_letter(*name) == normalize_letter(*other); other++)
        name++;
    return !*name && !*other;
}

/* A name that comes from a file, such as study.liver, also answers to each of its parts. */
static bool answers_to(const char *name, const char *wanted)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    bool answers = is_same_tissue(name, wanted);
    for (char **part = parts; *part; part++)
        answers |= is_same_tissue(*part, wanted);
    return answers;
}

static uint32_t find_or_add_tissue(LcNames *tissues, const char *name)
{
    for (uint32_t t = 0; t < lc_names_count(tissues); t++) {
        if (is_same_tissue(lc_names_get(tissues, t), name))
            return t;
    }
    return lc_names_add(tissues, name);
}

bool lc_rank_add_eqtl(LcRankReference *reference, const LcLinkTable *table, const char *tissue,
                      LcReport *report, GError **error)
{
    g_autofree uint32_t *tissues = g_new(uint32_t, lc_names_count(table->tissues));
    bool is_used = false;
    for (uint32_t t = 0; t < lc_names_count(table->tissues); t++) {
        const char *name = lc_names_get(table->tissues, t);
        bool is_wanted = !tissue || answers_to(name, tissue);
        if (!is_wanted)
            lc_names_add(reference->skipped_tissues, name);
        tissues[t] = is_wanted ? find_or_add_tissue(reference->tissues, name) : LC_NONE;
        is_used |= is_wanted;
    }
    if (!reference->wanted_tissue)
        reference->wanted_tissue = g_strdup(tissue);
    if (lc_names_count(reference->tissues) > LC_MAX_TISSUES)
        return lc_fail(error, LC_ERROR_LIMIT, "there are more than %d tissues, which is the limit",
                       LC_MAX_TISSUES);
    return !is_used ||
           add_table(reference, table, (Renumbering){.tissues = tissues}, report, error);
}

bool lc_rank_add_coding(LcRankReference *reference, const LcLinkTable *table, bool takes_possibly,
                        LcReport *report, GError **error)
{
    unsigned kinds = LC_LINK_CODING | (takes_possibly ? LC_LINK_POSSIBLY_CODING : 0);
    return add_table(reference, table, (Renumbering){.coding_kinds = kinds}, report, error);
}

bool lc_rank_add_proximity(LcRankReference *reference, int64_t window, bool is_from_start,
                           GError **error)
{
    const LcGenes *genes = reference->genes;
    bool has_strands = false;
    for (uint32_t gene = 0; gene < reference->n_annotated; gene++) {
        if (genes->genes[gene].chromosome != LC_NONE)
            lc_reference_add_role(reference, gene, LC_ROLE_PROXIMITY, genes->source);
        has_strands |= genes->genes[gene].strand != '.';
    }
    if (is_from_start && !has_strands)
        return lc_fail(error, LC_ERROR_INPUT,
                       "anchor is 'tss', but %s gives no gene a strand, so it does not say where "
                       "genes start; add a column 'strand', or use the anchor 'gene'",
                       genes->source);
    LcWindow both_sides = {
        .upstream = window, .downstream = window, .is_around_start = is_from_start};
    return lc_gene_frame_of_windows(&reference->nearby, genes, both_sides, error);
}

/* Appends `found` to `links`, as links of the variant at `site`. */
static bool copy_links(LcLinks *links, LcSite site, LcVariantLinks found, GError **error)
{
    for (uint32_t i = 0; i < found.count; i++) {
        LcLink link = found.at[i];
        link.site = site;
        if (!lc_links_add(links, link, error))
            return false;
    }
    return true;
}

bool lc_reference_add_links_of(const LcRankReference *reference, LcSite site, LcLinks *links,
                               GError **error)
{
    return copy_links(links, site, lc_links_find(&reference->table_links, site), error) &&
           copy_links(links, site, lc_frame_links_at(&reference->nearby.frame, site), error);
}

static bool check_tissue(const LcRankReference *reference, GError **error)
{
    if (!reference->wanted_tissue || lc_names_count(reference->tissues) > 0)
        return true;
    g_autoptr(GString) known = g_string_new(NULL);
    for (uint32_t t = 0; t < lc_names_count(reference->skipped_tissues); t++)
        g_string_append_printf(known, "%s%s", t ? ", " : "",
                               lc_names_get(reference->skipped_tissues, t));
    return lc_fail(error, LC_ERROR_INPUT, "tissue is '%.60s', but the eQTL input has only %.2000s",
                   reference->wanted_tissue, known->str);
}

/* Counts the distinct eQTL variants of each tissue, and of all together. */
static void count_tissues(LcRankReference *reference)
{
    uint32_t n_tissues = lc_names_count(reference->tissues);
    reference->tissue_sizes = g_new0(uint64_t, n_tissues);
    g_autofree LcSite *last_counted = g_new0(LcSite, n_tissues);
    LcSite last_site = 0; /* no variant is at position 0 */
    for (size_t i = 0; i < reference->table_links.count; i++) {
        for (LcLink link = reference->table_links.at[i]; link.tissues; last_site = link.site) {
            uint32_t tissue = lc_link_pop_tissue(&link);
            reference->tissue_sizes[tissue] += last_counted[tissue] != link.site;
            reference->n_eqtl_variants += last_site != link.site;
            last_counted[tissue] = link.site;
        }
    }
}

/* Without a background, random sets are drawn from the variants of the eQTL and coding tables. They
 * need their proximity links, just as the query's variants have them. */
static bool link_table_by_proximity(LcRankReference *reference, GError **error)
{
    g_auto(LcLinks) found = {0};
    LcLinks *table = &reference->table_links;
    for (size_t i = 0; i < table->count; i += lc_links_of_variant_at(table, i).count) {
        LcSite site = table->at[i].site;
        if (!copy_links(&found, site, lc_frame_links_at(&reference->nearby.frame, site), error))
            return false;
    }
    for (size_t i = 0; i < found.count; i++) {
        if (!lc_links_add(table, found.at[i], error))
            return false;
    }
    return lc_links_sort_and_merge(table, error);
}

static bool link_background(LcRankReference *reference, const LcVariantList *list, LcReport *report,
                            GError **error)
{
    g_autofree uint32_t *chromosomes =
        lc_chromosomes_match(list->chromosomes, reference->genes->chromosomes);
    for (const LcVariant *variant = list->variants; variant < list->variants + list->count;
         variant++) {
        if (variant->chromosome == LC_NONE)
            lc_report_drop(report, "unplaced", "%s", variant->id);
        else if (chromosomes[variant->chromosome] == LC_NONE)
            lc_report_drop(report, "on_unknown_chromosomes", "%s", variant->id);
        else if (!lc_reference_add_links_of(
                     reference, lc_site(chromosomes[variant->chromosome], variant->position),
                     &reference->background, error))
            return false;
    }
    if (reference->background.count == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "no variant of the background %s is linked to a gene; it may be on another "
                       "genome build, or hold ids (such as '%.60s') that need variant_ids",
                       list->source, list->variants[0].id);
    uint64_t n_lost = lc_report_dropped(report, "unplaced");
    if (n_lost > list->count / 2)
        lc_report_warn(report, "background_mostly_unplaced",
                       "%" G_GUINT64_FORMAT " of the %u variants of the background %s have no "
                       "position, so random sets are drawn from the rest; give variant_ids that "
                       "hold them",
                       n_lost, list->count, list->source);
    return lc_links_sort_and_merge(&reference->background, error);
}

static bool fill_pools(LcRankReference *reference, const LcLinks *links, GError **error)
{
    for (size_t i = 0; i < links->count;) {
        LcVariantLinks variant = lc_links_of_variant_at(links, i);
        LcSamplingFrame *pool = &reference->listed[lc_pool_of(reference, variant)];
        if (!lc_frame_add(pool, variant.at->site, 1, variant, error))
            return false;
        i += variant.count;
    }
    return lc_frame_finish(&reference->listed[LC_POOL_CODING], error) &&
           lc_frame_finish(&reference->listed[LC_POOL_LISTED], error);
}

static void add_to_universe(LcRankReference *reference, const LcLinks *links)
{
    for (size_t i = 0; i < links->count; i++)
        reference->is_in_universe[links->at[i].gene] = true;
}

bool lc_reference_finish_links(LcRankReference *reference, const LcVariantList *background,
                               LcReport *report, GError **error)
{
    if (!check_tissue(reference, error) || !lc_links_sort_and_merge(&reference->table_links, error))
        return false;
    count_tissues(reference);
    reference->has_background = background != NULL;
    LcReport *section = background ? lc_report_section(report, "background") : NULL;
    if (background ? !link_background(reference, background, section, error)
                   : !link_table_by_proximity(reference, error))
        return false;
    const LcLinks *listed = background ? &reference->background : &reference->table_links;
    reference->is_in_universe = LC_NEW(bool, reference->genes->count, error);
    if (!reference->is_in_universe || !fill_pools(reference, listed, error))
        return false;
    add_to_universe(reference, listed);
    if (background)
        lc_report_count(section, "linked_variants",
                        reference->listed[LC_POOL_CODING].size +
                            reference->listed[LC_POOL_LISTED].size);
    else
        add_to_universe(reference, &reference->nearby.links);
    return true;
}
