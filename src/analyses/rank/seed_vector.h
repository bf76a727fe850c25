/* The seed vector of a set of variants, be it the query or a random set: the probability mass b[g]
 * that enters each gene g from the variants. No other part of the walk depends on them.
 *
 * Let c be the restart probability, r[v] the restart weight of variant v, w[v, g] the weight of its
 * link to gene g, and w[v] the sum of those. With x[v] the variant's stationary probability,
 *
 *     b[g] = (1 - c) * sum over v of x[v] * w[v, g] / w[v]
 *     x[v] = c * r[v] + (1 - c) * sum over v's isolated genes g of b[g] / n[g]
 *
 * The last term is there because an isolated gene, one with no edge and no pathway, sends the
 * walker back to one of the n[g] variants that are linked to it. */
#pragma once

#include "analyses/rank/walk.h"
#include "locinet/links.h"

/* What is the same for every set of variants. */
typedef struct {
    const LcWalk *walk;
    uint32_t n_genes; /* including the isolated ones */
    double restart;
    bool is_uniform; /* as in LcRankOptions */
    /* Each variant only stands for its one gene, so no step leads there, and b[g] = c * r[v]. */
    bool starts_at_genes;
    /* With more than one tissue, an eQTL link's weight is the sum of its tissues' relevance. */
    uint32_t n_tissues;
    const uint64_t *tissue_sizes; /* the number of eQTL variants in each */
    uint64_t n_eqtl_variants;     /* in any tissue */
} LcSeedModel;

/* A variant and one of its genes, with all the links between them. */
typedef struct {
    uint32_t variant, target; /* indexes into the seed vector's `variants` and `targets` */
    uint32_t kinds;           /* of LcLinkKind */
    double weight;            /* w[v, g] */
} LcSeedPair;

typedef struct {
    double restart_weight;  /* r[v]; these add up to 1 */
    double step_per_weight; /* (1 - c) / w[v]: times w[v, g], the probability of a step to g */
    double probability;     /* x[v] */
    double loop_gain;       /* private: see solve_private_loops() */
} LcSeedVariant;

/* A gene that some variant of the set is linked to. */
typedef struct {
    uint32_t gene;
    uint32_t node;              /* in the walk; LC_NONE for an isolated gene */
    uint32_t n_variants;        /* n[g] */
    uint32_t n_regulatory;      /* those of them with an eQTL or proximity link to it */
    uint32_t first_shared_pair; /* private: 1 + an index into `shared`, or 0 for none */
    double mass;                /* b[g] */
} LcTargetGene;

typedef struct {
    uint32_t n_hits;  /* how many of the set's variants are eQTLs in this tissue */
    double relevance; /* -ln of the hypergeometric probability of at least that many */
} LcTissueHits;

/* Holds the result for one set, and is reused for the next. Each thread needs its own. */
typedef struct {
    const LcSeedModel *model;
    LcSeedVariant *variants;
    LcSeedPair *pairs; /* in the order of their variants */
    LcTargetGene *targets;
    LcTissueHits *tissues; /* filled only if there are several tissues */
    size_t n_variants, n_pairs, n_targets;
    uint32_t n_eqtl_variants; /* in the set; counted only if there are several tissues */

    /* Private. */
    size_t pairs_capacity;
    uint32_t *target_of_gene;    /* 1 + an index into `targets`, or 0 for none */
    uint32_t *shared_indexes;    /* the pairs whose gene is isolated and has several variants */
    struct LcSharedPair *shared; /* the iteration's state for each of those */
    uint32_t *last_counted;      /* for each tissue, 1 + the last variant counted as a hit */
    struct LcCachedRelevance *cache;
} LcSeedVector;

/* For sets of `n_variants`. `model` must outlive it. */
LcSeedVector *lc_seed_vector_new(const LcSeedModel *model, size_t n_variants, GError **error);
void lc_seed_vector_free(LcSeedVector *seeds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSeedVector, lc_seed_vector_free)

/* `links_of` has the links of each variant, at least one for each. The equations are solved by
 * iteration, which leaves out at most the fraction `tolerance` of the mass. */
bool lc_seed_vector_compute(LcSeedVector *seeds, const LcVariantLinks *links_of, double tolerance,
                            GError **error) LC_MUST_CHECK;

/* Whether a variant of the set is linked to `gene`. */
static inline bool lc_seed_vector_has_gene(const LcSeedVector *seeds, uint32_t gene)
{
    return seeds->target_of_gene[gene] != 0;
}

/* The mass that the pair's variant sends to its gene: one term of the sum for b[g]. */
static inline double lc_seed_vector_pair_mass(const LcSeedVector *seeds, const LcSeedPair *pair)
{
    const LcSeedVariant *variant = &seeds->variants[pair->variant];
    return variant->probability * variant->step_per_weight * pair->weight;
}

/* Writes b as a sparse vector over the walk's nodes, and returns its number of entries. `terms`
 * needs room for `n_targets` entries, or for one more than the walk has genes if that is fewer. */
size_t lc_seed_vector_entries(const LcSeedVector *seeds, LcNodeWeight *terms);
