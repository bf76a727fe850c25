#include "analyses/rank/sampler.h"

#include "analyses/rank/gene_strata.h"
#include "locinet/memory.h"
#include "locinet/random.h"

#include <string.h>

enum {
    /* A pool must be this many times as large as the query's part of it, to be drawn from. */
    MIN_POOL_TO_QUERY = 10,
    /* From this ratio on, so few variants of a set collide that collisions are not looked for. */
    COLLISION_FREE_POOL_TO_QUERY = 10000,
    MAX_TRIES = 1000, /* for one locus; the last try is accepted even if it collides */
    /* When genes are drawn by length, a variant's next gene is this many bases further along the
     * concatenated gene bodies. */
    LINK_STRIDE = 500000,
    LOOK_AHEAD = 16, /* how many members ahead their intervals are prefetched */
};

typedef struct {
    const LcSamplingFrame *frame;
    uint32_t n_query;  /* how many of the query's variants belong to this pool */
    bool is_by_length; /* `frame` is the gene bodies, because the pool itself is too small */
    bool avoids_collisions;
    LcSamplingFrame with_query; /* a copy of the reference's frame, if that lacks query variants */
} Pool;

/* A linked variant of the query, as a member of its locus. */
typedef struct {
    uint32_t variant, locus; /* a locus is labeled by its first variant */
    LcPoolKind pool;
    uint32_t locus_size;
    int64_t offset; /* from the anchor, in bases */
} Member;

struct LcSampler {
    const LcRankReference *reference;
    const LcQuery *query;
    uint64_t seed;
    Pool pools[LC_N_POOLS];
    Member *members;      /* sorted by compare_members(); the first of each locus is its anchor */
    LcGeneStrata *strata; /* for a query of genes, in place of pools and members */
};

struct LcSamplerScratch {
    const LcSampler *sampler;
    uint64_t *indexes; /* for each member, its replacement's index in its frame */
    LcVariantLinks *links_of;
    LcLink *redrawn_links; /* a copy of the query's, for genes that are drawn by length */
    uint64_t *taken;     /* a hash set of position_key()s, with linear probing; 0 is a free slot */
    unsigned taken_bits; /* it has 2^taken_bits slots */
};

void lc_sampler_free(LcSampler *sampler)
{
    if (!sampler)
        return;
    for (LcPoolKind kind = 0; kind < LC_N_POOLS; kind++)
        lc_frame_clear(&sampler->pools[kind].with_query);
    g_free(sampler->members);
    lc_gene_strata_free(sampler->strata);
    g_free(sampler);
}

/* The query counts as part of the background. This merges its variants of one kind into a copy of
 * their pool. The extra last iteration copies the rest of the pool. */
static bool add_query_to_pool(LcSampler *sampler, LcPoolKind kind, GError **error)
{
    Pool *pool = &sampler->pools[kind];
    const LcFrameInterval *next = pool->frame->intervals;
    for (uint32_t v = 0; v <= sampler->query->n_linked; v++) {
        bool is_end = v == sampler->query->n_linked;
        if (!is_end && lc_pool_of(sampler->reference, sampler->query->links_of[v]) != kind)
            continue;
        LcSite site = is_end ? LC_NO_SITE : sampler->query->variants[v].site;
        for (; next->start < site; next++) {
            if (!lc_frame_add(&pool->with_query, next->start, 1, next->links, error))
                return false;
        }
        if (next->start != site &&
            !lc_frame_add(&pool->with_query, site, 1, sampler->query->links_of[v], error))
            return false;
    }
    pool->frame = &pool->with_query;
    return lc_frame_finish(&pool->with_query, error);
}

static bool init_pool(LcSampler *sampler, LcPoolKind kind, GError **error)
{
    Pool *pool = &sampler->pools[kind];
    pool->frame = lc_reference_pool(sampler->reference, kind);
    bool has_all = true;
    for (uint32_t v = 0; v < sampler->query->n_linked; v++) {
        if (lc_pool_of(sampler->reference, sampler->query->links_of[v]) != kind)
            continue;
        pool->n_query++;
        has_all &= lc_frame_links_at(pool->frame, sampler->query->variants[v].site).count > 0;
    }
    return has_all || add_query_to_pool(sampler, kind, error);
}

static const char *pool_name(const LcRankReference *reference, LcPoolKind kind)
{
    static const char *const NAMES[][LC_N_POOLS] = {
        {"variants of the coding table", "variants of the eQTL tables", "positions near a gene"},
        {"coding variants of the background", "linked variants of the background"},
    };
    return NAMES[reference->has_background][kind];
}

/* Decides whether to draw from the pool or to draw genes by length, and reports it. */
static bool choose_how_to_draw(LcSampler *sampler, LcPoolKind kind, LcReport *report,
                               GError **error)
{
    static const char *const KEYS[LC_N_POOLS] = {"coding", "listed", "nearby"};
    Pool *pool = &sampler->pools[kind];
    const char *name = pool_name(sampler->reference, kind);
    pool->is_by_length = (uint64_t)pool->n_query * MIN_POOL_TO_QUERY > pool->frame->size;
    pool->avoids_collisions =
        !pool->is_by_length &&
        (uint64_t)pool->n_query * COLLISION_FREE_POOL_TO_QUERY > pool->frame->size;
    LcReport *section = lc_report_section(lc_report_section(report, "universe"), KEYS[kind]);
    lc_report_text(section, "drawn_from", pool->is_by_length ? "genes, by their length" : name);
    lc_report_count(section, "pool", pool->frame->size);
    lc_report_count(section, "drawn", pool->n_query);
    if (!pool->is_by_length)
        return true;
    g_autofree char *problem = g_strdup_printf("the query makes up %u of the %" G_GUINT64_FORMAT
                                               " %s, which is more than a tenth, so "
                                               "random sets drawn from them would be much like it",
                                               pool->n_query, pool->frame->size, name);
    pool->frame = &sampler->reference->gene_bodies.frame;
    if (pool->frame->size == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s; give inputs that cover many more variants, or an annotation (genes) "
                       "of the pathways' genes to draw from, or set random_sets to 0",
                       problem);
    lc_report_warn(report, "pool_is_mostly_query",
                   "%s; their links are drawn to genes in proportion to length instead", problem);
    return true;
}

/* Large loci come first, so that they are placed while there is most room. Within a locus, members
 * are in the order of their pools, and then of the genome. */
static int compare_members(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    if (a->locus_size != b->locus_size)
        return a->locus_size > b->locus_size ? -1 : 1;
    if (a->locus != b->locus)
        return a->locus < b->locus ? -1 : 1;
    if (a->pool != b->pool)
        return a->pool < b->pool ? -1 : 1;
    return (a->variant > b->variant) - (a->variant < b->variant);
}

/* Without `keeps_loci`, each variant is a locus of its own. */
static void arrange_members(LcSampler *sampler, bool keeps_loci)
{
    const LcQuery *query = sampler->query;
    Member *members = sampler->members;
    for (uint32_t first = 0, end = 0; first < query->n_linked; first = end) {
        end++;
        while (keeps_loci && end < query->n_linked &&
               query->locus_of[end] == query->locus_of[first])
            end++;
        for (uint32_t v = first; v < end; v++)
            members[v] =
                (Member){v, first, lc_pool_of(sampler->reference, query->links_of[v]), end - first};
    }
    qsort(members, query->n_linked, sizeof *members, compare_members);
    for (Member *anchor = members; anchor < members + query->n_linked; anchor += anchor->locus_size)
        for (Member *member = anchor; member < anchor + anchor->locus_size; member++)
            member->offset = lc_site_position(query->variants[member->variant].site) -
                             lc_site_position(query->variants[anchor->variant].site);
}

LcSampler *lc_sampler_new(const LcRankReference *reference, const LcQuery *query,
                          const LcRankOptions *options, LcReport *report, GError **error)
{
    g_autoptr(LcSampler) sampler = g_new(LcSampler, 1);
    *sampler = (LcSampler){reference, query, options->seed};
    if (query->is_of_genes) {
        sampler->strata = lc_gene_strata_new(reference, query, report);
        return g_steal_pointer(&sampler);
    }
    for (LcPoolKind kind = 0; kind < LC_N_POOLS; kind++) {
        if (!init_pool(sampler, kind, error) ||
            (sampler->pools[kind].n_query > 0 && !choose_how_to_draw(sampler, kind, report, error)))
            return NULL;
    }
    sampler->members = LC_NEW(Member, query->n_linked, error);
    if (!sampler->members)
        return NULL;
    arrange_members(sampler, options->keeps_loci);
    return g_steal_pointer(&sampler);
}

LcSamplerScratch *lc_sampler_scratch_new(const LcSampler *sampler, GError **error)
{
    const LcQuery *query = sampler->query;
    g_autoptr(LcSamplerScratch) scratch = g_new0(LcSamplerScratch, 1);
    scratch->sampler = sampler;
    uint32_t n_taken = 0;
    for (const Pool *pool = sampler->pools; pool < sampler->pools + LC_N_POOLS; pool++)
        n_taken += pool->avoids_collisions ? pool->n_query : 0;
    scratch->taken_bits = g_bit_storage(n_taken) + 3;
    scratch->indexes = LC_NEW(uint64_t, query->n_linked, error);
    scratch->links_of = LC_NEW(LcVariantLinks, query->n_linked, error);
    scratch->taken = LC_NEW(uint64_t, (size_t)1 << scratch->taken_bits, error);
    scratch->redrawn_links = LC_NEW(LcLink, query->links.count, error);
    if (!scratch->redrawn_links)
        return NULL;
    memcpy(scratch->redrawn_links, query->links.at, query->links.count * sizeof(LcLink));
    return g_steal_pointer(&scratch);
}

void lc_sampler_scratch_free(LcSamplerScratch *scratch)
{
    if (!scratch)
        return;
    g_free(scratch->indexes);
    g_free(scratch->links_of);
    g_free(scratch->taken);
    g_free(scratch->redrawn_links);
    g_free(scratch);
}

/* A nonzero number that identifies one index of one pool. */
static uint64_t position_key(const Member *member, uint64_t index)
{
    return index * LC_N_POOLS + member->pool + 1;
}

/* The slot that holds `key`, or else the free one where it belongs. */
static uint64_t *taken_slot(const LcSamplerScratch *scratch, uint64_t key)
{
    uint64_t slot = key * 0x9e3779b97f4a7c15 >> (64 - scratch->taken_bits);
    while (scratch->taken[slot] && scratch->taken[slot] != key)
        slot = (slot + 1) & ((UINT64_C(1) << scratch->taken_bits) - 1);
    return &scratch->taken[slot];
}

/* Where a member goes if its anchor goes to `site`. Genes that are drawn by length lie end to end
 * in their frame, so there the offset counts along them. `from` is as for lc_frame_nearest(). */
static uint64_t follow_anchor(const Pool *pool, LcSite site, int64_t offset,
                              const LcFrameInterval **from)
{
    if (pool->is_by_length) {
        int64_t size = (int64_t)pool->frame->size;
        int64_t index = (int64_t)lc_frame_lower_bound(pool->frame, site) + offset;
        return (uint64_t)((index % size + size) % size);
    }
    int64_t position = CLAMP(lc_site_position(site) + offset, 1, LC_MAX_POSITION);
    return lc_frame_nearest(pool->frame, lc_site(lc_site_chromosome(site), position), from);
}

static bool collides(const LcSamplerScratch *scratch, const Member *member, uint64_t index)
{
    const LcQuery *query = scratch->sampler->query;
    const Pool *pool = &scratch->sampler->pools[member->pool];
    return (pool->avoids_collisions && *taken_slot(scratch, position_key(member, index))) ||
           (query->excluded->len > 0 &&
            lc_query_excludes(query, lc_frame_site(pool->frame, index), 1));
}

/* Moves the locus whose members start at `anchor` to indexes[0], and writes the other `indexes`.
 * Unless `may_overlap`, returns false as soon as a member lands on a position of an earlier
 * locus, or in an excluded region. */
static bool try_place(const LcSamplerScratch *scratch, const Member *anchor, bool may_overlap,
                      uint64_t *indexes)
{
    const Pool *pool = &scratch->sampler->pools[anchor->pool];
    if (!may_overlap && collides(scratch, anchor, indexes[0]))
        return false;
    if (anchor->locus_size == 1)
        return true;
    LcSite site = lc_frame_site(pool->frame, indexes[0]);
    const LcFrameInterval *from = lc_frame_interval(pool->frame, indexes[0]);
    for (uint32_t m = 1; m < anchor->locus_size; m++) {
        if (anchor[m].pool != anchor[m - 1].pool) {
            pool = &scratch->sampler->pools[anchor[m].pool];
            from = pool->frame->intervals;
        }
        indexes[m] = follow_anchor(pool, site, anchor[m].offset, &from);
        if (!may_overlap && collides(scratch, &anchor[m], indexes[m]))
            return false;
    }
    return true;
}

static void place_locus(LcSamplerScratch *scratch, const Member *anchor, LcRandom *random)
{
    uint64_t *indexes = scratch->indexes + (anchor - scratch->sampler->members);
    for (int tries = 1; !try_place(scratch, anchor, tries == MAX_TRIES, indexes); tries++)
        indexes[0] = lc_random_below(random, scratch->sampler->pools[anchor->pool].frame->size);
    for (uint32_t m = 0; m < anchor->locus_size; m++) {
        uint64_t key = position_key(&anchor[m], indexes[m]);
        if (scratch->sampler->pools[anchor[m].pool].avoids_collisions)
            *taken_slot(scratch, key) = key;
    }
}

/* Each locus's first place is drawn ahead, so that it can be fetched from memory in time. */
static void place_loci(LcSamplerScratch *scratch, LcRandom *random)
{
    const Member *members = scratch->sampler->members;
    const Pool *pools = scratch->sampler->pools;
    uint32_t n_members = scratch->sampler->query->n_linked;
    for (uint32_t m = 0; m < n_members; m += members[m].locus_size) {
        scratch->indexes[m] = lc_random_below(random, pools[members[m].pool].frame->size);
        lc_frame_prefetch_bucket(pools[members[m].pool].frame, scratch->indexes[m]);
    }
    for (uint32_t m = 0, ahead = 0; m < n_members; m += members[m].locus_size) {
        for (; ahead < MIN(m + 2 * LOOK_AHEAD, n_members); ahead += members[ahead].locus_size)
            lc_frame_prefetch_stretch(pools[members[ahead].pool].frame, scratch->indexes[ahead],
                                      members[ahead].locus_size);
        place_locus(scratch, &members[m], random);
    }
}

/* Gives the links of a query variant new genes, starting with the gene at `index` of the gene
 * bodies. Links to one gene get the same new gene.
 *
 * Links to isolated genes stay as they are, and isolated genes are never drawn: in an annotation
 * most of them are non-coding, and could not have had the link. */
static LcVariantLinks redraw_links(LcSamplerScratch *scratch, uint32_t variant, uint64_t index)
{
    const LcRankReference *reference = scratch->sampler->reference;
    const LcSamplingFrame *gene_bodies = &reference->gene_bodies.frame;
    LcVariantLinks original = scratch->sampler->query->links_of[variant];
    LcLink *links = scratch->redrawn_links + (original.at - scratch->sampler->query->links.at);
    for (uint32_t i = 0; i < original.count; i++) {
        if (i > 0 && original.at[i].gene == original.at[i - 1].gene) {
            links[i].gene = links[i - 1].gene;
        } else if (reference->walk->node_of_gene[original.at[i].gene] != LC_NONE) {
            links[i].gene = lc_frame_interval(gene_bodies, index)->links.at->gene;
            index = (index + LINK_STRIDE) % gene_bodies->size;
        }
    }
    return (LcVariantLinks){links, original.count, original.kinds};
}

const LcVariantLinks *lc_sampler_draw(LcSamplerScratch *scratch, uint64_t set)
{
    const LcSampler *sampler = scratch->sampler;
    uint32_t n_members = sampler->query->n_linked;
    LcRandom random = lc_random_new(sampler->seed, "random set", set);
    if (sampler->strata) {
        lc_gene_strata_draw(sampler->strata, &random, scratch->links_of);
        return scratch->links_of;
    }
    memset(scratch->taken, 0, sizeof *scratch->taken << scratch->taken_bits);
    place_loci(scratch, &random);
    for (uint32_t m = 0; m < n_members; m++) {
        const Member *member = &sampler->members[m];
        if (m + 2 * LOOK_AHEAD < n_members) {
            lc_frame_prefetch_bucket(sampler->pools[member[2 * LOOK_AHEAD].pool].frame,
                                     scratch->indexes[m + 2 * LOOK_AHEAD]);
            lc_frame_prefetch_interval(sampler->pools[member[LOOK_AHEAD].pool].frame,
                                       scratch->indexes[m + LOOK_AHEAD]);
        }
        const Pool *pool = &sampler->pools[member->pool];
        scratch->links_of[member->variant] =
            pool->is_by_length ? redraw_links(scratch, member->variant, scratch->indexes[m])
                               : lc_frame_interval(pool->frame, scratch->indexes[m])->links;
    }
    return scratch->links_of;
}
