/* Draws random sets of variants that are matched to a query.
 *
 * Each linked variant of the query is replaced by a random one from the same pool (LcPoolKind), so
 * a set has as many variants, and as many coding ones, as the query.
 *
 * A locus is shifted as a whole, which keeps the clustering of its variants. Its anchor, the first
 * of its variants in the order of LcPoolKind, goes to a uniformly random index of its pool. Each
 * other member goes to the position of its own pool that is nearest to its old distance from the
 * anchor, in bases. Where the pool is sparse, several members may so meet at one position. Were
 * distances counted in variants, a locus would spread over more genes there than a real one can,
 * and the null's tail would be too light.
 *
 * If the query is more than a tenth of a pool, sets from that pool would resemble the query too
 * much. Its variants then keep the number and kinds of their links, and the genes at the other end
 * are drawn in proportion to their length. */
#pragma once

#include "analyses/rank/query.h"

typedef struct LcSampler LcSampler;

/* Says in `report` what the sets are drawn from. The first two arguments outlive the sampler. */
LcSampler *lc_sampler_new(const LcRankReference *reference, const LcQuery *query,
                          const LcRankOptions *options, LcReport *report, GError **error);
void lc_sampler_free(LcSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSampler, lc_sampler_free)

/* One thread's workspace. */
typedef struct LcSamplerScratch LcSamplerScratch;

LcSamplerScratch *lc_sampler_scratch_new(const LcSampler *sampler, GError **error);
void lc_sampler_scratch_free(LcSamplerScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSamplerScratch, lc_sampler_scratch_free)

/* Random set number `set`, which depends only on that number and the seed: the links of the
 * replacement for each linked variant of the query, in the query's order. They are valid until the
 * next call. */
const LcVariantLinks *lc_sampler_draw(LcSamplerScratch *scratch, uint64_t set);
