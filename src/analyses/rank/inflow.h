/* The part of the walk that depends on the variants: from a set of them, the query or a random
 * one, to the mass that flows into each gene. */
#pragma once

#include "analyses/rank/walk.h"
#include "locinet/links.h"

typedef struct {
    const LcWalk *walk;
    uint32_t n_genes; /* lone ones too */
    double restart;
    bool is_uniform; /* the restart weights, which are otherwise shared out gene by gene */
    /* With more than one tissue, an eQTL link weighs the relevance of its tissues. */
    uint32_t n_tissues;
    const uint64_t *tissue_sizes; /* the eQTL variants of each */
    uint64_t n_eqtl_variants;     /* in any tissue */
} LcInflowRules;

/* A variant and one of its genes. */
typedef struct {
    uint32_t variant, target; /* indexes into the inflow's arrays */
    uint32_t kinds;
    double weight;
} LcPair;

typedef struct {
    double restart_weight; /* these add up to 1 */
    double per_weight;     /* the share of its probability that a pair of weight 1 takes on */
    double probability;
    double echo; /* private: the factor by which lone genes that are its alone raise that */
} LcSource;

typedef struct {
    uint32_t gene;
    uint32_t node; /* LC_NONE for a lone gene, which sends its mass back */
    uint32_t n_variants, n_regulatory;
    uint32_t first_trip; /* private; plus 1, so that 0 is none */
    double mass;
} LcTarget;

typedef struct {
    uint32_t n_hits; /* of the set's variants */
    double relevance;
} LcTissueHits;

/* One thread's workspace, which holds the outcome for the last set. */
typedef struct {
    const LcInflowRules *rules;
    LcSource *sources; /* one for each variant */
    LcPair *pairs;     /* variant by variant */
    LcTarget *targets; /* one for each linked gene */
    LcTissueHits *tissues;
    size_t n_sources, n_pairs, n_targets;
    uint32_t n_eqtl_variants; /* counted, as the tissues' hits are, only with several tissues */

    /* Private. */
    size_t pairs_capacity;
    uint32_t *target_of_gene; /* plus 1, so that 0 is none */
    uint32_t *shared_pairs;   /* those whose gene is lone and has several variants */
    struct LcTrip *trips;     /* for each of those */
    uint32_t *last_counted;   /* for each tissue, the last variant that hit it, plus 1 */
    struct LcRelevanceMemo *memo;
} LcInflow;

/* For sets of `n_variants`. `rules` must outlive it. */
LcInflow *lc_inflow_new(const LcInflowRules *rules, size_t n_variants, GError **error);
void lc_inflow_free(LcInflow *inflow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcInflow, lc_inflow_free)

/* Every variant has a link. What passes between variants and lone genes is followed until less than
 * the share `tolerance` of it is left. */
bool lc_inflow_compute(LcInflow *inflow, const LcSpan *variants, double tolerance,
                       GError **error) LC_MUST_CHECK;

static inline bool lc_inflow_reaches(const LcInflow *inflow, uint32_t gene)
{
    return inflow->target_of_gene[gene] != 0;
}

/* The mass that passes along one pair. */
static inline double lc_inflow_along(const LcInflow *inflow, const LcPair *pair)
{
    const LcSource *source = &inflow->sources[pair->variant];
    return source->probability * source->per_weight * pair->weight;
}

/* Writes the mass of the genes that are not lone, at most `n_targets`, and returns their number. */
size_t lc_inflow_terms(const LcInflow *inflow, LcTerm *terms);
