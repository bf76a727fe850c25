/* The fields of an LcRankReference, and what the files that build it share. */
#pragma once

#include "analyses/rank/gene_frames.h"
#include "analyses/rank/reference.h"
#include "analyses/rank/walk.h"

/* The kinds of input that a gene can occur in. */
typedef enum {
    LC_ROLE_PATHWAY,
    LC_ROLE_NETWORK,
    LC_ROLE_EQTL,
    LC_ROLE_CODING,
    LC_ROLE_PROXIMITY,
    LC_N_ROLES,
} LcRole;

/* The strata of the null. A random set has as many variants from each pool as the query. */
typedef enum {
    LC_POOL_CODING, /* the variants with a coding link */
    LC_POOL_LISTED, /* the other linked variants of the background, or of the eQTL tables */
    LC_POOL_NEARBY, /* without a background: all positions near a gene */
    LC_N_POOLS,
} LcPoolKind;

struct LcRankReference {
    /* The first `n_annotated` genes are the annotation's. Genes and chromosomes that only other
     * inputs name are appended. */
    LcGenes *genes;
    uint32_t n_annotated;
    LcAliases *aliases; /* or NULL */
    LcGeneIndex *index;
    GByteArray *roles;         /* for each gene, a bit for each LcRole */
    char *sources[LC_N_ROLES]; /* the name of the first file in each role, or NULL */

    LcNames *pathway_ids;
    GPtrArray *pathway_names; /* a string or NULL for each */
    LcSets *pathways;
    LcWalk *walk;

    /* The eQTL and coding links and, without a background, their variants' proximity links. */
    LcLinks table_links;
    LcNames *tissues;         /* those in use */
    uint64_t *tissue_sizes;   /* the number of eQTL variants in each */
    uint64_t n_eqtl_variants; /* in any tissue */
    LcGeneFrame nearby;       /* the positions near a gene; empty without proximity links */
    LcGeneFrame gene_bodies;  /* for drawing genes in proportion to their length */

    bool has_background;
    LcLinks background;
    LcSamplingFrame listed[LC_POOL_NEARBY]; /* LC_POOL_CODING and LC_POOL_LISTED */
    /* For each gene, whether any pool links to it: the universe of the hypergeometric test. */
    bool *is_in_universe;

    /* Needed only while it is being built, and NULL afterwards. */
    GPtrArray *networks;
    LcNames *skipped_tissues;
    char *wanted_tissue;
};

/* The pool that a variant with these links belongs to. */
static inline LcPoolKind lc_pool_of(const LcRankReference *reference, LcVariantLinks links)
{
    if (links.kinds & LC_LINK_CODING)
        return LC_POOL_CODING;
    bool is_listed = reference->has_background || links.kinds & LC_LINK_EQTL;
    return is_listed ? LC_POOL_LISTED : LC_POOL_NEARBY;
}

static inline const LcSamplingFrame *lc_reference_pool(const LcRankReference *reference,
                                                       LcPoolKind pool)
{
    return pool == LC_POOL_NEARBY ? &reference->nearby.frame : &reference->listed[pool];
}

/* reference_genes.c */

/* The gene that each of `names` means, or LC_NONE; free the result with g_free(). Unknown names are
 * added as new genes. `further` is as for lc_gene_index_match(). */
uint32_t *lc_reference_match_genes(LcRankReference *reference, const LcNames *names,
                                   const LcAliases *further, const char *source, LcReport *report,
                                   GError **error);

/* Records that `gene` occurs in the file `source`, whose kind is `role`. */
void lc_reference_add_role(LcRankReference *reference, uint32_t gene, LcRole role,
                           const char *source);

/* Reports how many genes of each input occur in the inputs that it must join, such as linked genes
 * in the pathways or networks. Warns if few do. Fails if none does, except for the coding table. */
bool lc_reference_check_roles(const LcRankReference *reference, bool needs_links, LcReport *report,
                              GError **error) LC_MUST_CHECK;

/* reference_links.c */

/* Adds every link of the variant at `site` to `links`. */
bool lc_reference_add_links_of(const LcRankReference *reference, LcSite site, LcLinks *links,
                               GError **error) LC_MUST_CHECK;

/* After the last input: sorts the links, and fills the pools and `is_in_universe`. */
bool lc_reference_finish_links(LcRankReference *reference, const LcVariantList *background,
                               LcReport *report, GError **error) LC_MUST_CHECK;
