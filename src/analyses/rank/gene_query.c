/* A query that is a list of genes. */
#include "analyses/rank/query.h"

#include "locinet/memory.h"

enum {
    LONGEST_LIKELY_SELECTION = 5000 /* genes */
};

static const char UNKNOWN[] = "unknown_or_ambiguous";
static const char ISOLATED[] = "without_edge_or_pathway";

/* Why the walk cannot start at a gene, which may be LC_NONE; or NULL if it can. */
static const char *why_unusable(const LcQuery *query, const LcRankReference *reference,
                                uint32_t number)
{
    if (number == LC_NONE)
        return UNKNOWN;
    if (reference->walk->node_of_gene[number] == LC_NONE)
        return ISOLATED;
    const LcGene *gene = &reference->genes->genes[number];
    bool is_excluded =
        gene->chromosome != LC_NONE &&
        lc_query_excludes(query, lc_site(gene->chromosome, CLAMP(gene->start, 1, LC_MAX_POSITION)),
                          gene->end - gene->start + 1);
    return is_excluded ? "in_excluded_regions" : NULL;
}

/* Fills the query with the genes that are used, in the reference's order, and then the others. */
static bool take_genes(LcQuery *query, const LcRankReference *reference, const LcNames *names,
                       LcReport *report, GError **error)
{
    g_autofree const char **name_of = LC_NEW(const char *, reference->genes->count, error);
    if (!name_of)
        return false;
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(LcQueryVariant));
    for (uint32_t row = 0; row < lc_names_count(names); row++) {
        const char *name = g_string_chunk_insert(query->strings, lc_names_get(names, row));
        uint32_t gene = lc_gene_index_find(reference->index, name);
        const char *left_out = why_unusable(query, reference, gene);
        if (!left_out && !name_of[gene]) {
            name_of[gene] = name;
            continue;
        }
        LcQueryVariant other = {name, LC_NO_SITE, row, left_out ? left_out : "repeated"};
        lc_report_drop(report, other.left_out, "%s", name);
        g_array_append_val(others, other);
    }
    for (uint32_t gene = 0; gene < reference->genes->count; gene++) {
        if (!name_of[gene])
            continue;
        query->variants[query->count++] = (LcQueryVariant){name_of[gene], LC_NO_SITE};
        if (!lc_links_add(&query->links, lc_link_to_gene(gene), error))
            return false;
    }
    query->n_loci = query->n_linked = query->count;
    for (uint32_t v = 0; v < query->n_linked; v++) {
        query->links_of[v] = lc_links_of_gene(&query->links.at[v]);
        query->locus_of[v] = v;
    }
    for (guint i = 0; i < others->len; i++)
        query->variants[query->count++] = g_array_index(others, LcQueryVariant, i);
    lc_report_count(report, "genes", query->count);
    lc_report_count(report, "used_genes", query->n_linked);
    return true;
}

/* `report` has counted the names that were left out. */
static bool check_matched(const LcNames *names, const char *source, uint32_t n_used,
                          double min_matched, const LcReport *report, GError **error)
{
    uint32_t count = lc_names_count(names);
    uint32_t n_known = count - (uint32_t)lc_report_dropped(report, UNKNOWN);
    if (n_known == 0 || n_known < min_matched * count)
        return lc_fail(error, LC_ERROR_INPUT,
                       "only %u of the %u names of %s, which starts with '%.60s', are genes of the "
                       "other inputs, and min_matched is %g; if they name genes in different ways, "
                       "give an annotation (genes) or aliases that hold both",
                       n_known, count, source, lc_names_get(names, 0), min_matched);
    return n_used > 0 ||
           lc_fail(error, LC_ERROR_INPUT, "no gene of %s is in a pathway or a network%s", source,
                   lc_report_dropped(report, ISOLATED) < n_known ? " and outside exclude_regions"
                                                                 : "");
}

static bool take_background(LcQuery *query, const LcRankReference *reference,
                            const LcGivenQuery *given, double min_matched, LcReport *report,
                            GError **error)
{
    const LcNames *names = given->background_genes;
    uint32_t n_used = 0;
    for (uint32_t row = 0; row < lc_names_count(names); row++) {
        uint32_t gene = lc_gene_index_find(reference->index, lc_names_get(names, row));
        const char *left_out = why_unusable(query, reference, gene);
        if (left_out || query->may_be_drawn[gene]) {
            lc_report_drop(report, left_out ? left_out : "repeated", "%s",
                           lc_names_get(names, row));
        } else {
            query->may_be_drawn[gene] = true;
            n_used++;
        }
    }
    lc_report_count(report, "used_genes", n_used);
    return check_matched(names, given->background_source, n_used, min_matched, report, error);
}

/* A small network may be mostly in a real selection, so the list must also be long. */
static bool check_is_selection(const LcQuery *query, const LcRankReference *reference,
                               const char *source, GError **error)
{
    return query->count <= LONGEST_LIKELY_SELECTION ||
           2 * query->n_linked <= reference->walk->n_genes ||
           lc_fail(error, LC_ERROR_INPUT,
                   "%s has %u of the %u genes that are in a pathway or a network, so it seems to "
                   "list all that were tested; keep only the significant ones, or run `enrich` on "
                   "their p-values. If it is a selection, give background_genes",
                   source, query->n_linked, reference->walk->n_genes);
}

LcQuery *lc_gene_query_new(const LcRankReference *reference, const LcGivenQuery *given,
                           const LcRankOptions *options, LcReport *report, GError **error)
{
    g_autoptr(LcQuery) query =
        lc_query_start(reference, given, lc_names_count(given->genes), error);
    if (!query || !take_genes(query, reference, given->genes, report, error) ||
        !check_matched(given->genes, given->genes_source, query->n_linked, options->min_matched,
                       report, error) ||
        (!given->background_genes &&
         !check_is_selection(query, reference, given->genes_source, error)))
        return NULL;
    query->is_of_genes = true;
    query->may_be_drawn = LC_NEW(bool, reference->genes->count, error);
    if (!query->may_be_drawn ||
        (given->background_genes &&
         !take_background(query, reference, given, options->min_matched,
                          lc_report_section(report, "background_genes"), error)))
        return NULL;
    for (uint32_t gene = 0; !given->background_genes && gene < reference->genes->count; gene++)
        query->may_be_drawn[gene] = !why_unusable(query, reference, gene);
    for (uint32_t v = 0; v < query->n_linked; v++)
        query->may_be_drawn[query->links.at[v].gene] = true;
    return g_steal_pointer(&query);
}
