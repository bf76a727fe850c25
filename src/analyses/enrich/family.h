/* A family of tests: the sets of one kind, among the genes that one trait has scores for. Each
 * family has its own adjusted scores, locus gap and q-values. */
#pragma once

#include "analyses/enrich/traits.h"
#include "locinet/neighbor_search.h"
#include "locinet/network.h"
#include "locinet/pathways.h"

typedef enum {
    LC_SET_NEIGHBORHOOD,
    LC_SET_PATHWAY,
    LC_N_SET_KINDS,
} LcSetKind;

/* As the column `kind` has it. */
const char *lc_set_kind_name(LcSetKind kind);

/* The sets of all traits. Genes are numbered as in the annotation. */
typedef struct {
    const LcGenes *annotation;
    char *network_source; /* NULL without a network, like `graph` */
    LcGraph *graph;
    unsigned hops;
    LcPathways *pathways; /* NULL without pathways, like `pathway_genes` */
    LcSets *pathway_genes;
    size_t min_pathway_size, max_pathway_size;
    /* For each kind that is given: how many gene names its file has, and one of them. */
    uint32_t n_names[LC_N_SET_KINDS];
    char *example_names[LC_N_SET_KINDS];
} LcGeneSets;

/* From the inputs `network` and `pathways`, and their parameters. */
LcGeneSets *lc_gene_sets_read(LcRequest *request, const LcGeneIndex *index, LcReport *report,
                              GError **error);
void lc_gene_sets_free(LcGeneSets *sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGeneSets, lc_gene_sets_free)

typedef struct {
    const LcEnrichTrait *trait;
    LcSetKind kind;
    LcReport *report; /* `traits.NAME.neighborhoods` or `traits.NAME.pathways` */

    /* The universe: those of the trait's genes that lie in some set, in genome order. The sets'
     * members are indexes into it. */
    LcPlacedGene *genes;
    uint32_t n_genes;

    uint32_t n_sets;
    LcGraph *graph; /* for neighborhoods, of which gene i is the center of set i */
    unsigned hops;
    LcSets *members;    /* for pathways */
    uint32_t *pathways; /* the index of each in its file */
} LcFamily;

/* Counts the genes and sets that are left out. Fails, with the cause, where too few are left. */
LcFamily *lc_family_new(const LcEnrichTrait *trait, const LcGeneSets *sets, LcSetKind kind,
                        GError **error);
void lc_family_free(LcFamily *family);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcFamily, lc_family_free)

/* The `count` members of a set, in genome order. Neighborhoods are never all held at once, since at
 * three hops they would take gigabytes: they are found in `search`, and last until its next use. */
const uint32_t *lc_family_members(const LcFamily *family, uint32_t set, LcNeighborSearch *search,
                                  uint32_t *count);
