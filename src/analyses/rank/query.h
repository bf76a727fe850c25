/* The distinct variants of a query, with their links and loci. */
#pragma once

#include "analyses/rank/ranking.h"
#include "analyses/rank/reference_internal.h"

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
} LcQuery;

/* Fails if less than the fraction `min_matched` of `list` has a known position, or if no variant is
 * linked to a gene in a pathway or a network. */
LcQuery *lc_query_new(const LcRankReference *reference, const LcVariantList *list,
                      const LcRankOptions *options, LcReport *report, GError **error);
void lc_query_free(LcQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcQuery, lc_query_free)
