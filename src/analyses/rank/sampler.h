/* Random sets of variants that resemble a query.
 *
 * Each query variant has a stand-in from its own pool, so a set has as many variants, and as many
 * coding ones, as the query. A locus moves as one: its member from the first of its pools goes to a
 * uniform place, and every other member keeps its distance from that place, counted in the variants
 * of its own pool.
 *
 * A pool that is more than a tenth query is no null. Its stand-ins keep the query variant's links,
 * which go to genes in proportion to their length. */
#pragma once

#include "analyses/rank/query.h"

typedef struct LcSampler LcSampler;

/* Says in `report` what the sets are drawn from. The first two arguments outlive the sampler. */
LcSampler *lc_sampler_new(const LcRankReference *reference, const LcQuery *query,
                          const LcRankOptions *options, LcReport *report, GError **error);
void lc_sampler_free(LcSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSampler, lc_sampler_free)

size_t lc_sampler_bytes(const LcSampler *sampler);

/* One thread's workspace. */
typedef struct LcDraw LcDraw;

LcDraw *lc_draw_new(const LcSampler *sampler, GError **error);
void lc_draw_free(LcDraw *draw);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcDraw, lc_draw_free)

/* Random set number `set`: the links of a stand-in for each linked variant of the query, in the
 * query's order. They last until the next call. */
const LcSpan *lc_draw_set(LcDraw *draw, uint64_t set);
