/* The distinct variants of a query, with their links and loci.
 *
 * In a query of genes, each gene is a variant without a site that is linked to that gene alone, and
 * is a locus of its own. */
#pragma once

#include "analyses/rank/ranking.h"
#include "analyses/rank/reference_internal.h"
#include "study/regions.h"

typedef struct {
    const char *id;
    LcSite site;          /* LC_NO_SITE without a position on a known chromosome */
    uint32_t row;         /* in the list that it came from */
    const char *left_out; /* the reason's key in the summary; NULL if it is linked */
} LcQueryVariant;

typedef struct {
    LcQueryVariant *variants; /* the linked ones first, in genome order */
    uint32_t count, n_linked;
    LcVariantLinks *links_of; /* for each linked variant; they point into `links` */
    uint32_t *locus_of;       /* for each linked variant; loci are numbered in genome order */
    uint32_t n_loci;
    LcLinks links;
    GStringChunk *strings;
    GArray *excluded; /* of LcRegion, on the reference's chromosomes */

    bool is_of_genes;
    bool *may_be_drawn; /* with `is_of_genes`: for each gene, whether random sets can have it */
} LcQuery;

/* The one link of a gene that stands for a variant. Its kind only gives it the weight 1. */
static inline LcLink lc_link_to_gene(uint32_t gene)
{
    return (LcLink){.gene = gene, .kinds = LC_LINK_PROXIMITY};
}

static inline LcVariantLinks lc_links_of_gene(const LcLink *link)
{
    return (LcVariantLinks){link, 1, link->kinds};
}

/* Fails if less than the fraction `min_matched` of `list` has a known position, or if no variant is
 * linked to a gene in a pathway or a network. */
LcQuery *lc_query_new(const LcRankReference *reference, const LcGivenQuery *given,
                      const LcRankOptions *options, LcReport *report, GError **error);

/* gene_query.c. Fails if less than `min_matched` of the names are known, or none can be used. */
LcQuery *lc_gene_query_new(const LcRankReference *reference, const LcGivenQuery *given,
                           const LcRankOptions *options, LcReport *report, GError **error);

/* What both start from: a query with its excluded regions, and room for `count` variants. */
LcQuery *lc_query_start(const LcRankReference *reference, const LcGivenQuery *given, uint32_t count,
                        GError **error);

/* Whether an excluded region has any of the `length` bases from `site` on. */
bool lc_query_excludes(const LcQuery *query, LcSite site, int64_t length);

void lc_query_free(LcQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcQuery, lc_query_free)
