/* The inside of an LcRankReference. */
#pragma once

#include "analyses/rank/proximity.h"
#include "analyses/rank/rank_reference.h"
#include "analyses/rank/walk.h"

/* The ways in which a gene can take part. */
typedef enum {
    LC_ROLE_PATHWAY,
    LC_ROLE_NETWORK,
    LC_ROLE_EQTL,
    LC_ROLE_CODING,
    LC_ROLE_PROXIMITY,
    LC_N_ROLES,
} LcRole;

/* A random set takes as many variants from each of these as the query has in it. */
typedef enum {
    LC_POOL_CODING, /* the variants with a coding link */
    LC_POOL_LISTED, /* the others of the background or, without one, of the eQTL tables */
    LC_POOL_NEARBY, /* without a background: all positions near a gene */
    LC_N_POOLS,
} LcPoolKind;

struct LcRankReference {
    LcGenes *genes; /* the annotation's, then those of other inputs; its chromosomes grow too */
    uint32_t n_annotated;
    GByteArray *roles;         /* for each gene, a bit for each LcRole */
    char *sources[LC_N_ROLES]; /* the first file in each role, or NULL */

    LcNames *pathway_ids;
    GPtrArray *pathway_names; /* a string or NULL for each */
    LcSets *pathways;
    LcWalk *walk;

    LcLinks table;          /* eQTL and coding links */
    LcNames *tissues;       /* those in use */
    uint64_t *tissue_sizes; /* in variants */
    uint64_t n_eqtl_variants;
    LcRegions nearby; /* empty without proximity links */
    LcRegions bodies; /* of the annotated genes that are not lone */

    bool has_background;
    LcLinks background;
    LcCircle listed[LC_POOL_NEARBY]; /* the pools before that one */
    bool *is_in_universe;            /* for each gene, whether any pool links to it */

    /* Only until it is finished. */
    LcAliases *aliases;
    LcGeneIndex *index;
    GPtrArray *networks;
    LcNames *skipped_tissues;
    char *wanted_tissue;
};

static inline LcPoolKind lc_pool_of(const LcRankReference *reference, LcSpan links)
{
    if (links.kinds & LC_LINK_CODING)
        return LC_POOL_CODING;
    bool is_listed = reference->has_background || links.kinds & LC_LINK_EQTL;
    return is_listed ? LC_POOL_LISTED : LC_POOL_NEARBY;
}

static inline const LcCircle *lc_reference_pool(const LcRankReference *reference, LcPoolKind pool)
{
    return pool == LC_POOL_NEARBY ? &reference->nearby.circle : &reference->listed[pool];
}

/* reference_genes.c */

/* The gene of each of `names`, or LC_NONE; free the result with g_free(). Names that are new become
 * genes. `further` is as for lc_gene_index_match(). */
uint32_t *lc_reference_meet(LcRankReference *reference, const LcNames *names,
                            const LcAliases *further, const char *source, LcReport *report,
                            GError **error);

void lc_reference_cast(LcRankReference *reference, uint32_t gene, LcRole role, const char *source);

/* Reports the genes of each role that have no other, and fails where a role is cut off. */
bool lc_reference_check_roles(const LcRankReference *reference, LcReport *report,
                              GError **error) LC_MUST_CHECK;

/* reference_links.c */

/* Adds every link of the variant at `site` to `links`. */
bool lc_reference_link(const LcRankReference *reference, LcSite site, LcLinks *links,
                       GError **error) LC_MUST_CHECK;

/* Settles the links, and makes the pools and the universe. */
bool lc_reference_finish_links(LcRankReference *reference, const LcVariantList *background,
                               LcReport *report, GError **error) LC_MUST_CHECK;
