#include "analyses/rank/sampler.h"

#include "locinet/memory.h"
#include "locinet/random.h"

#include <string.h>

enum {
    MIN_POOL_TO_QUERY = 10,
    /* In a pool this many times the query, as all positions are, collisions are too rare to matter.
     */
    VAST_POOL_TO_QUERY = 10000,
    MAX_TRIES = 1000, /* to find a free place; then a locus may overlap another */
    /* How far apart, in the genes' summed lengths, the links of one stand-in go. */
    LINK_STRIDE = 500000,
    LOOK_AHEAD = 16, /* members, which covers a fetch from memory */
};

typedef struct {
    const LcCircle *circle;
    uint32_t n_query;
    bool is_by_length, avoids_collisions;
    LcCircle with_query; /* used where the reference's pool lacks some of the query */
} Pool;

typedef struct {
    uint32_t variant, locus;
    LcPoolKind pool;
    uint32_t locus_size;
    uint64_t offset; /* from the locus's place on this member's circle, below its size */
} Member;

struct LcSampler {
    const LcRankReference *reference;
    const LcQuery *query;
    uint64_t seed;
    Pool pools[LC_N_POOLS];
    Member *members; /* locus by locus, and in each locus pool by pool */
};

struct LcDraw {
    const LcSampler *sampler;
    uint64_t *indexes; /* for each member */
    LcSpan *spans;
    LcLink *redrawn; /* a copy of the query's links */
    uint64_t *taken; /* a hash set of the places in use, in which 0 is free */
    unsigned taken_bits;
};

void lc_sampler_free(LcSampler *sampler)
{
    if (!sampler)
        return;
    for (LcPoolKind kind = 0; kind < LC_N_POOLS; kind++)
        lc_circle_clear(&sampler->pools[kind].with_query);
    g_free(sampler->members);
    g_free(sampler);
}

size_t lc_sampler_bytes(const LcSampler *sampler)
{
    size_t bytes = sampler->query->n_linked * sizeof(Member);
    for (LcPoolKind kind = 0; kind < LC_N_POOLS; kind++)
        bytes += lc_circle_bytes(&sampler->pools[kind].with_query);
    return bytes;
}

/* Merges the query's variants of this kind into a copy of a pool of listed variants. */
static bool add_query_to_pool(LcSampler *sampler, LcPoolKind kind, GError **error)
{
    Pool *pool = &sampler->pools[kind];
    const LcStretch *next = pool->circle->stretches;
    for (uint32_t v = 0; v <= sampler->query->n_linked; v++) {
        bool is_end = v == sampler->query->n_linked;
        if (!is_end && lc_pool_of(sampler->reference, sampler->query->spans[v]) != kind)
            continue;
        LcSite site = is_end ? LC_NO_SITE : sampler->query->variants[v].site;
        for (; next->start < site; next++) {
            if (!lc_circle_add(&pool->with_query, next->start, 1, next->links, error))
                return false;
        }
        if (next->start != site &&
            !lc_circle_add(&pool->with_query, site, 1, sampler->query->spans[v], error))
            return false;
    }
    pool->circle = &pool->with_query;
    return lc_circle_close(&pool->with_query, error);
}

static bool fill_pool(LcSampler *sampler, LcPoolKind kind, GError **error)
{
    Pool *pool = &sampler->pools[kind];
    pool->circle = lc_reference_pool(sampler->reference, kind);
    bool has_all = true;
    for (uint32_t v = 0; v < sampler->query->n_linked; v++) {
        if (lc_pool_of(sampler->reference, sampler->query->spans[v]) != kind)
            continue;
        pool->n_query++;
        has_all &= lc_circle_find(pool->circle, sampler->query->variants[v].site).count > 0;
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

static bool check_pool(LcSampler *sampler, LcPoolKind kind, LcReport *report, GError **error)
{
    static const char *const KEYS[LC_N_POOLS] = {"coding", "listed", "nearby"};
    Pool *pool = &sampler->pools[kind];
    const char *name = pool_name(sampler->reference, kind);
    pool->is_by_length = (uint64_t)pool->n_query * MIN_POOL_TO_QUERY > pool->circle->size;
    pool->avoids_collisions =
        !pool->is_by_length && (uint64_t)pool->n_query * VAST_POOL_TO_QUERY > pool->circle->size;
    LcReport *section = lc_report_section(lc_report_section(report, "universe"), KEYS[kind]);
    lc_report_text(section, "drawn_from", pool->is_by_length ? "genes, by their length" : name);
    lc_report_count(section, "pool", pool->circle->size);
    lc_report_count(section, "drawn", pool->n_query);
    if (!pool->is_by_length)
        return true;
    g_autofree char *fault = g_strdup_printf("the query makes up %u of the %" G_GUINT64_FORMAT
                                             " %s, which is more than a tenth, so "
                                             "random sets drawn from them would be much like it",
                                             pool->n_query, pool->circle->size, name);
    pool->circle = &sampler->reference->bodies.circle;
    if (pool->circle->size == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s; give inputs that cover many more variants, or an annotation (genes) "
                       "of the pathways' genes to draw from, or set random_sets to 0",
                       fault);
    lc_report_warn(report, "pool_is_mostly_query",
                   "%s; their links are drawn to genes in proportion to length instead", fault);
    return true;
}

/* Large loci come first, while there is still room for them. */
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

static uint64_t offset_from(const LcSampler *sampler, const Member *anchor, const Member *member)
{
    const Pool *pool = &sampler->pools[member->pool];
    LcSite from = sampler->query->variants[anchor->variant].site;
    LcSite to = sampler->query->variants[member->variant].site;
    int64_t offset = pool->is_by_length ? lc_site_position(to) - lc_site_position(from)
                                        : (int64_t)lc_circle_seek(pool->circle, to) -
                                              (int64_t)lc_circle_seek(pool->circle, from);
    int64_t size = (int64_t)pool->circle->size;
    return (uint64_t)((offset % size + size) % size);
}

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
                (Member){v, first, lc_pool_of(sampler->reference, query->spans[v]), end - first};
    }
    qsort(members, query->n_linked, sizeof *members, compare_members);
    for (Member *anchor = members; anchor < members + query->n_linked; anchor += anchor->locus_size)
        for (Member *member = anchor; member < anchor + anchor->locus_size; member++)
            member->offset = offset_from(sampler, anchor, member);
}

LcSampler *lc_sampler_new(const LcRankReference *reference, const LcQuery *query,
                          const LcRankOptions *options, LcReport *report, GError **error)
{
    g_autoptr(LcSampler) sampler = g_new(LcSampler, 1);
    *sampler = (LcSampler){reference, query, options->seed};
    for (LcPoolKind kind = 0; kind < LC_N_POOLS; kind++) {
        if (!fill_pool(sampler, kind, error) ||
            (sampler->pools[kind].n_query > 0 && !check_pool(sampler, kind, report, error)))
            return NULL;
    }
    sampler->members = LC_NEW(Member, query->n_linked, error);
    if (!sampler->members)
        return NULL;
    arrange_members(sampler, options->keeps_loci);
    return g_steal_pointer(&sampler);
}

LcDraw *lc_draw_new(const LcSampler *sampler, GError **error)
{
    const LcQuery *query = sampler->query;
    g_autoptr(LcDraw) draw = g_new0(LcDraw, 1);
    draw->sampler = sampler;
    uint32_t n_taken = 0;
    for (const Pool *pool = sampler->pools; pool < sampler->pools + LC_N_POOLS; pool++)
        n_taken += pool->avoids_collisions ? pool->n_query : 0;
    draw->taken_bits = g_bit_storage(n_taken) + 3;
    draw->indexes = LC_NEW(uint64_t, query->n_linked, error);
    draw->spans = LC_NEW(LcSpan, query->n_linked, error);
    draw->taken = LC_NEW(uint64_t, (size_t)1 << draw->taken_bits, error);
    draw->redrawn = LC_NEW(LcLink, query->links.count, error);
    if (!draw->redrawn)
        return NULL;
    memcpy(draw->redrawn, query->links.at, query->links.count * sizeof(LcLink));
    return g_steal_pointer(&draw);
}

void lc_draw_free(LcDraw *draw)
{
    if (!draw)
        return;
    g_free(draw->indexes);
    g_free(draw->spans);
    g_free(draw->taken);
    g_free(draw->redrawn);
    g_free(draw);
}

static uint64_t place_key(const Member *member, uint64_t index)
{
    return index * LC_N_POOLS + member->pool + 1;
}

/* The slot that holds `key`, or else the free one where it belongs. */
static uint64_t *taken_slot(const LcDraw *draw, uint64_t key)
{
    uint64_t slot = key * 0x9e3779b97f4a7c15 >> (64 - draw->taken_bits);
    while (draw->taken[slot] && draw->taken[slot] != key)
        slot = (slot + 1) & ((UINT64_C(1) << draw->taken_bits) - 1);
    return &draw->taken[slot];
}

/* Moves a locus to a random place; false, at once, if a member lands on a variant that is taken. */
static bool try_place(const LcDraw *draw, const Member *anchor, bool may_overlap, LcRandom *random,
                      uint64_t *indexes)
{
    const Pool *pools = draw->sampler->pools;
    uint64_t start = lc_random_below(random, pools[anchor->pool].circle->size);
    uint64_t base = start;
    for (uint32_t m = 0; m < anchor->locus_size; m++) {
        const Pool *pool = &pools[anchor[m].pool];
        if (m > 0 && anchor[m].pool != anchor[m - 1].pool)
            base = lc_circle_seek(pool->circle, lc_circle_site(pools[anchor->pool].circle, start));
        uint64_t index = base + anchor[m].offset;
        indexes[m] = index < pool->circle->size ? index : index - pool->circle->size;
        if (!may_overlap && pool->avoids_collisions &&
            *taken_slot(draw, place_key(&anchor[m], indexes[m])))
            return false;
    }
    return true;
}

static void place_locus(LcDraw *draw, const Member *anchor, LcRandom *random)
{
    uint64_t *indexes = draw->indexes + (anchor - draw->sampler->members);
    for (int tries = 1; !try_place(draw, anchor, tries == MAX_TRIES, random, indexes);)
        tries++;
    for (uint32_t m = 0; m < anchor->locus_size; m++) {
        uint64_t key = place_key(&anchor[m], indexes[m]);
        if (draw->sampler->pools[anchor[m].pool].avoids_collisions)
            *taken_slot(draw, key) = key;
    }
}

/* Links to lone genes stay as they are. The genes drawn are never lone, since most of an
 * annotation's lone genes code for nothing and could not have had the link. */
static LcSpan redraw_links(LcDraw *draw, uint32_t variant, uint64_t index)
{
    const LcRankReference *reference = draw->sampler->reference;
    const LcCircle *bodies = &reference->bodies.circle;
    LcSpan original = draw->sampler->query->spans[variant];
    LcLink *links = draw->redrawn + (original.at - draw->sampler->query->links.at);
    for (uint32_t i = 0; i < original.count; i++) {
        if (i > 0 && original.at[i].gene == original.at[i - 1].gene) {
            links[i].gene = links[i - 1].gene;
        } else if (reference->walk->node_of_gene[original.at[i].gene] != LC_NONE) {
            links[i].gene = lc_circle_stretch(bodies, index)->links.at->gene;
            index = (index + LINK_STRIDE) % bodies->size;
        }
    }
    return (LcSpan){links, original.count, original.kinds};
}

const LcSpan *lc_draw_set(LcDraw *draw, uint64_t set)
{
    const LcSampler *sampler = draw->sampler;
    uint32_t n_members = sampler->query->n_linked;
    LcRandom random = lc_random_new(sampler->seed, "random set", set);
    memset(draw->taken, 0, sizeof *draw->taken << draw->taken_bits);
    for (uint32_t m = 0; m < n_members; m += sampler->members[m].locus_size)
        place_locus(draw, &sampler->members[m], &random);
    for (uint32_t m = 0; m < n_members; m++) {
        const Member *member = &sampler->members[m];
        if (m + 2 * LOOK_AHEAD < n_members) {
            lc_circle_prefetch_guide(sampler->pools[member[2 * LOOK_AHEAD].pool].circle,
                                     draw->indexes[m + 2 * LOOK_AHEAD]);
            lc_circle_prefetch(sampler->pools[member[LOOK_AHEAD].pool].circle,
                               draw->indexes[m + LOOK_AHEAD]);
        }
        const Pool *pool = &sampler->pools[member->pool];
        draw->spans[member->variant] =
            pool->is_by_length ? redraw_links(draw, member->variant, draw->indexes[m])
                               : lc_circle_stretch(pool->circle, draw->indexes[m])->links;
    }
    return draw->spans;
}
