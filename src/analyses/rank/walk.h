/* The part of the walk that no query changes: the steps among genes and pathways.
 *
 * With T the matrix of those steps and c the restart probability, mass b that flows in from the
 * variants settles as x = b + (1 - c) T'x. That is linear in b, so one solve for each pathway, its
 * column of the influence matrix, serves every query and every random set. */
#pragma once

#include "locinet/graph.h"
#include "locinet/names.h"
#include "locinet/phase.h"
#include "locinet/sets.h"

/* The influence matrix is cut into blocks of this many pathways, so that one fits in the cache. */
#define LC_LANES 32

/* One node's row of a block. */
typedef struct {
    float lane[LC_LANES];
} LcRow;

typedef struct {
    uint32_t node;
    float weight;
} LcTerm;

/* The nodes are the genes that have an edge or a pathway, and then the pathways. All other genes
 * are lone. */
typedef struct {
    uint32_t n_genes, n_pathways, n_nodes;
    uint32_t *node_of_gene; /* LC_NONE for a lone gene */
    uint32_t *gene_of_node;
    /* The steps from node v are steps[offsets[v] .. offsets[v + 1] - 1], those to pathways last. */
    size_t *offsets;
    LcTerm *steps;
    double *exact_weights; /* of the steps */
    double *strength;      /* the sum of a node's weights, before they were scaled to 1 */
} LcWalk;

/* `networks` holds LcGraphs, whose nodes are genes, as the members of `pathways` are. The universe
 * of `pathways` is all genes; a graph may end before it. */
LcWalk *lc_walk_new(const GPtrArray *networks, const LcSets *pathways, GError **error);
void lc_walk_free(LcWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcWalk, lc_walk_free)

/* Turns the mass that flows in at each node into the node's probability, in double precision. */
bool lc_walk_settle(const LcWalk *walk, double restart, double *mass, const LcStop *stop,
                    GError **error) LC_MUST_CHECK;

static inline uint32_t lc_walk_n_blocks(const LcWalk *walk)
{
    return (walk->n_pathways + LC_LANES - 1) / LC_LANES;
}

/* An LcRow for each gene node: the probability that a unit of mass there gives each of the
 * pathways from `block` x LC_LANES on. It is good to about five digits. */
GBytes *lc_walk_influence(const LcWalk *walk, double restart, uint32_t block, const LcStop *stop,
                          GError **error);

/* Adds weighted rows of a block to each of `sums`: to sum s, those that the terms from ends[s] to
 * ends[s + 1] - 1 name. */
void lc_add_rows(const LcRow *rows, const LcTerm *terms, const uint32_t *ends, size_t n_sums,
                 LcRow *sums);
