/* The distinct variants of a query, with their links and loci. */
#pragma once

#include "analyses/rank/rank.h"
#include "analyses/rank/reference.h"

typedef struct {
    const char *id;
    LcSite site;     /* LC_NO_SITE where it has none among the reference's chromosomes */
    uint32_t row;    /* in the list that it came from */
    const char *why; /* the reason that it is left out; NULL if it is linked */
} LcQueryVariant;

typedef struct {
    LcQueryVariant *variants; /* the linked ones first, in genome order */
    uint32_t count, n_linked;
    LcSpan *spans;      /* of the linked ones */
    uint32_t *locus_of; /* the same; loci are numbered in genome order */
    uint32_t n_loci;
    LcLinks links;
    GStringChunk *strings;
} LcQuery;

/* Fails where too little of `list` has a place, or none of it leads to a pathway or a network. */
LcQuery *lc_query_new(const LcRankReference *reference, const LcVariantList *list,
                      const LcRankOptions *options, LcReport *report, GError **error);
void lc_query_free(LcQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcQuery, lc_query_free)
