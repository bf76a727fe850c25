/* The graph of genes and pathways that the walk moves on. No query changes it.
 *
 * Let W be the symmetric matrix of edge weights, D the diagonal matrix of its row sums, T = D^-1 W
 * the transition matrix, and c the restart probability. The seed vector b has the probability mass
 * that enters each node from the variants. The nodes' stationary probabilities x solve
 *
 *     x = b + (1 - c) T'x.
 *
 * So with M = (I - (1 - c) T)^-1, the probability of pathway p is
 *
 *     x[p] = sum over genes g of b[g] * M[g, p].
 *
 * The gene rows and pathway columns of M are the influence matrix. It is computed once, and serves
 * the query and every random set. */
#pragma once

#include "locinet/graph.h"
#include "locinet/names.h"
#include "locinet/phase.h"
#include "locinet/sets.h"

/* The influence matrix is cut into blocks of this many pathways (columns), so that a block fits in
 * the processor's cache. */
#define LC_BLOCK_WIDTH 32

/* A value for each pathway of one block. */
typedef struct {
    float column[LC_BLOCK_WIDTH];
} LcBlockRow;

/* An entry of a sparse vector over the nodes. */
typedef struct {
    uint32_t node;
    float weight;
} LcNodeWeight;

/* Nodes 0 to `n_genes` - 1 are the genes that have an edge or a pathway, and node `n_genes` + p is
 * pathway p. Any other gene is called isolated, and has no node. */
typedef struct {
    uint32_t n_genes, n_pathways, n_nodes;
    uint32_t *node_of_gene; /* LC_NONE for an isolated gene */
    uint32_t *gene_of_node;
    /* T, in compressed sparse rows: node v has the steps from offsets[v] to offsets[v + 1] - 1,
     * those to pathways last. An edge of several networks has a step for each. */
    size_t *offsets;
    LcNodeWeight *steps;
    double *step_probabilities; /* the steps' weights again, in double precision */
    double *strength;           /* each node's weighted degree: the diagonal of D */
} LcWalk;

/* `networks` holds LcGraphs. Their nodes and the members of `pathways` are gene numbers, below
 * `pathways->universe`. A graph may have fewer nodes than that. */
LcWalk *lc_walk_new(const GPtrArray *networks, const LcSets *pathways, GError **error);
void lc_walk_free(LcWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcWalk, lc_walk_free)

/* Solves for x in double precision. `mass` has a value for each node: b on entry, x on return. */
bool lc_walk_solve(const LcWalk *walk, double restart, double *mass, const LcStop *stop,
                   GError **error) LC_MUST_CHECK;

static inline uint32_t lc_walk_n_blocks(const LcWalk *walk)
{
    return (walk->n_pathways + LC_BLOCK_WIDTH - 1) / LC_BLOCK_WIDTH;
}

/* One block of the influence matrix: an LcBlockRow for each gene node, whose column i is for
 * pathway `block` * LC_BLOCK_WIDTH + i. It is accurate to about five digits. */
GBytes *lc_walk_influence(const LcWalk *walk, double restart, uint32_t block, const LcStop *stop,
                          GError **error);

/* Multiplies `n_sums` sparse vectors by a block, and adds the products to `sums`:
 *
 *     sums[s] += terms[t].weight * rows[terms[t].node]  for ends[s] <= t < ends[s + 1]. */
void lc_add_weighted_rows(const LcBlockRow *rows, const LcNodeWeight *terms, const uint32_t *ends,
                          size_t n_sums, LcBlockRow *sums);
