#include "locinet/sets.h"

#include "locinet/memory.h"
#include "locinet/names.h"

#include <stdlib.h>
#include <string.h>

LcSets *lc_sets_new(uint32_t universe)
{
    LcSets *sets = g_new(LcSets, 1);
    *sets = (LcSets){
        .universe = universe,
        .offsets = g_new0(size_t, 1),
        .members = g_new0(uint32_t, 1),
        .offsets_capacity = 1,
        .members_capacity = 1,
    };
    return sets;
}

void lc_sets_free(LcSets *sets)
{
    if (!sets)
        return;
    g_free(sets->offsets);
    g_free(sets->members);
    g_free(sets);
}

bool lc_sets_reserve(LcSets *sets, size_t n_sets, size_t n_members, GError **error)
{
    if (n_sets >= sets->offsets_capacity) {
        size_t capacity = MAX(n_sets + 1, 2 * sets->offsets_capacity);
        if (!LC_RESIZE(sets->offsets, capacity, error))
            return false;
        sets->offsets_capacity = capacity;
    }
    if (n_members > sets->members_capacity) {
        size_t capacity = MAX(n_members, sets->members_capacity + sets->members_capacity / 2);
        if (!LC_RESIZE(sets->members, capacity, error))
            return false;
        sets->members_capacity = capacity;
    }
    return true;
}

bool lc_sets_add(LcSets *sets, const uint32_t *members, size_t size, GError **error)
{
    size_t start = sets->offsets[sets->count];
    if (!lc_sets_reserve(sets, (size_t)sets->count + 1, start + size, error))
        return false;
    if (size > 0)
        memcpy(sets->members + start, members, size * sizeof *members);
    sets->offsets[++sets->count] = start + size;
    return true;
}

LcSets *lc_sets_invert(const LcSets *sets, GError **error)
{
    size_t total = sets->offsets[sets->count];
    g_autoptr(LcSets) inverse = lc_sets_new(sets->count);
    if (!lc_sets_reserve(inverse, sets->universe, total, error))
        return NULL;
    inverse->count = sets->universe;
    memset(inverse->offsets, 0, ((size_t)inverse->count + 1) * sizeof *inverse->offsets);
    for (size_t at = 0; at < total; at++)
        inverse->offsets[sets->members[at]]++;
    for (uint32_t member = 0; member < inverse->count; member++)
        inverse->offsets[member + 1] += inverse->offsets[member];
    for (uint32_t set = sets->count; set-- > 0;) {
        for (size_t at = sets->offsets[set]; at < sets->offsets[set + 1]; at++)
            inverse->members[--inverse->offsets[sets->members[at]]] = set;
    }
    return g_steal_pointer(&inverse);
}

/* Gives equal labels to members of just the same sets, and 0 to those of none: each set splits the
 * labels that it meets. Returns how many labels it has used, or 0 for want of memory. */
static size_t refine_labels(const LcSets *sets, size_t *labels, GError **error)
{
    g_autofree size_t *successors = NULL;
    size_t n_labels = 0;
    if (!LC_MAKE_ROOM(successors, n_labels, error))
        return 0;
    successors[n_labels++] = 0;
    for (uint32_t set = 0; set < sets->count; set++) {
        size_t first_new = n_labels;
        for (size_t at = sets->offsets[set]; at < sets->offsets[set + 1]; at++) {
            size_t *label = &labels[sets->members[at]];
            if (successors[*label] < first_new) {
                if (!LC_MAKE_ROOM(successors, n_labels, error))
                    return 0;
                successors[n_labels] = 0;
                successors[*label] = n_labels++;
            }
            *label = successors[*label];
        }
    }
    return n_labels;
}

LcSets *lc_sets_partition(const LcSets *sets, GError **error)
{
    g_autofree size_t *labels = LC_NEW(size_t, sets->universe, error);
    size_t n_labels = labels ? refine_labels(sets, labels, error) : 0;
    g_autofree uint32_t *part_of_label = n_labels ? LC_NEW(uint32_t, n_labels, error) : NULL;
    g_autoptr(LcSets) parts = lc_sets_new(sets->universe);
    if (!part_of_label || !lc_sets_reserve(parts, n_labels, sets->universe, error))
        return NULL;
    memset(parts->offsets, 0, (n_labels + 1) * sizeof *parts->offsets);
    parts->count = 1;
    for (uint32_t member = 0; member < sets->universe; member++) {
        if (labels[member] > 0 && part_of_label[labels[member]] == 0)
            part_of_label[labels[member]] = parts->count++;
        parts->offsets[part_of_label[labels[member]]]++;
    }
    for (uint32_t part = 0; part < parts->count; part++)
        parts->offsets[part + 1] += parts->offsets[part];
    for (uint32_t member = sets->universe; member-- > 0;)
        parts->members[--parts->offsets[part_of_label[labels[member]]]] = member;
    return g_steal_pointer(&parts);
}

static LcSets *reorder(const LcSets *sets, const uint32_t *order, const LcStop *stop,
                       GError **error)
{
    g_autoptr(LcSets) ordered = lc_sets_new(sets->universe);
    if (!lc_sets_reserve(ordered, sets->count, sets->offsets[sets->count], error))
        return NULL;
    for (uint32_t i = 0; i < sets->count; i++) {
        if (!lc_may_continue(stop, error) || !lc_sets_add(ordered, lc_sets_members(sets, order[i]),
                                                          lc_sets_size(sets, order[i]), error))
            return NULL;
    }
    return g_steal_pointer(&ordered);
}

static int compare_sizes(const void *left, const void *right, void *sets)
{
    size_t a = lc_sets_size(sets, *(const uint32_t *)left);
    size_t b = lc_sets_size(sets, *(const uint32_t *)right);
    return (a > b) - (a < b);
}

/* Prefix filtering. Members go in the order of how many sets hold them, and a set's prefix is those
 * with at most half of its weight before them. Two sets that share half of their union share a
 * member of both prefixes, so the common members, which most pairs share, are never searched.
 *
 * Sets are numbered by rank here, and members from the rarest on. */
typedef struct {
    LcSets *sets;
    LcSets *holders;   /* for each member, the sets that have it in their prefix */
    uint32_t *weights; /* of each member */
    uint64_t *totals;  /* the weight of each set */
    uint32_t *held;    /* each member's weight in the set at hand, or else 0 */
    uint32_t *met_by;  /* for each set, the last one that it was compared with */
    const LcStop *stop;
} Overlaps;

static void clear_overlaps(Overlaps *overlaps)
{
    lc_sets_free(overlaps->sets);
    lc_sets_free(overlaps->holders);
    g_free(overlaps->weights);
    g_free(overlaps->totals);
    g_free(overlaps->held);
    g_free(overlaps->met_by);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overlaps, clear_overlaps)

static bool renumber(Overlaps *overlaps, const LcSets *sets, const uint32_t *weights,
                     const uint32_t *order, GError **error)
{
    g_autoptr(LcSets) ranked = reorder(sets, order, overlaps->stop, error);
    g_autoptr(LcSets) holders = ranked ? lc_sets_invert(ranked, error) : NULL;
    g_autofree uint32_t *members = holders ? LC_NEW(uint32_t, sets->universe, error) : NULL;
    if (!members)
        return false;
    g_clear_pointer(&ranked, lc_sets_free);
    for (uint32_t member = 0; member < sets->universe; member++)
        members[member] = member;
    qsort_r(members, sets->universe, sizeof *members, compare_sizes, holders);
    for (uint32_t i = 0; i < sets->universe; i++)
        overlaps->weights[i] = weights ? weights[members[i]] : 1;
    g_autoptr(LcSets) by_rarity = reorder(holders, members, overlaps->stop, error);
    g_clear_pointer(&holders, lc_sets_free);
    overlaps->sets = by_rarity ? lc_sets_invert(by_rarity, error) : NULL;
    return overlaps->sets != NULL;
}

static bool index_prefixes(Overlaps *overlaps, GError **error)
{
    const LcSets *sets = overlaps->sets;
    g_autoptr(LcSets) prefixes = lc_sets_new(sets->universe);
    for (uint32_t set = 0; set < sets->count; set++) {
        const uint32_t *members = lc_sets_members(sets, set);
        size_t size = lc_sets_size(sets, set), length = 0;
        for (size_t m = 0; m < size; m++)
            overlaps->totals[set] += overlaps->weights[members[m]];
        for (uint64_t before = 0; length < size && 2 * before <= overlaps->totals[set];)
            before += overlaps->weights[members[length++]];
        if (!lc_may_continue(overlaps->stop, error) ||
            !lc_sets_add(prefixes, members, length, error))
            return false;
    }
    overlaps->holders = lc_sets_invert(prefixes, error);
    return overlaps->holders != NULL;
}

/* Whether `other` shares half of their union with `set`, of which at most `most` can be shared. */
static bool shares_half(const Overlaps *overlaps, uint32_t set, uint32_t other, uint64_t most)
{
    /* shared / (a + b - shared) >= 1/2 */
    uint64_t needed = (overlaps->totals[set] + overlaps->totals[other] + 2) / 3;
    uint64_t possible = most < needed ? 0 : overlaps->totals[other];
    const uint32_t *members = lc_sets_members(overlaps->sets, other);
    size_t size = lc_sets_size(overlaps->sets, other);
    for (size_t m = 0; m < size && possible >= needed; m++)
        possible -= overlaps->weights[members[m]] - overlaps->held[members[m]];
    return possible >= needed;
}

static uint32_t first_overlapping(Overlaps *overlaps, uint32_t set)
{
    const uint32_t *members = lc_sets_members(overlaps->sets, set);
    size_t size = lc_sets_size(overlaps->sets, set);
    for (size_t m = 0; m < size; m++)
        overlaps->held[members[m]] = overlaps->weights[members[m]];
    uint32_t first = set;
    uint64_t total = overlaps->totals[set], before = 0;
    for (size_t m = 0; m < size && 2 * before <= total; before += overlaps->weights[members[m++]]) {
        /* The list is in order of rank, and holds `set` itself. */
        for (const uint32_t *above = lc_sets_members(overlaps->holders, members[m]); *above < first;
             above++) {
            if (overlaps->met_by[*above] != set &&
                shares_half(overlaps, set, *above, total - before))
                first = *above;
            overlaps->met_by[*above] = set;
        }
    }
    for (size_t m = 0; m < size; m++)
        overlaps->held[members[m]] = 0;
    return first < set ? first : LC_NONE;
}

uint32_t *lc_sets_find_redundant(const LcSets *sets, const uint32_t *weights, const uint32_t *order,
                                 const LcStop *stop, GError **error)
{
    g_auto(Overlaps) overlaps = {.stop = stop};
    overlaps.weights = LC_NEW(uint32_t, sets->universe, error);
    overlaps.totals = LC_NEW(uint64_t, sets->count, error);
    overlaps.held = LC_NEW(uint32_t, sets->universe, error);
    overlaps.met_by = LC_NEW(uint32_t, sets->count, error);
    g_autofree uint32_t *redundant_with = LC_NEW(uint32_t, sets->count, error);
    if (!redundant_with || !renumber(&overlaps, sets, weights, order, error) ||
        !index_prefixes(&overlaps, error))
        return NULL;
    for (uint32_t rank = 0; rank < sets->count; rank++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        uint32_t above = first_overlapping(&overlaps, rank);
        redundant_with[order[rank]] = above == LC_NONE ? LC_NONE : order[above];
    }
    return g_steal_pointer(&redundant_with);
}

/* Most lists are short or nearly in order, and insertion is then far faster than qsort(). */
static void sort_items(uint32_t *items, size_t count)
{
    enum {
        MAX_MOVES_AN_ITEM = 32
    };
    size_t n_moves = 0;
    for (size_t next = 1; next < count; next++) {
        uint32_t item = items[next];
        size_t place = next;
        for (; place > 0 && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
        n_moves += next - place;
        if (n_moves > MAX_MOVES_AN_ITEM * next) {
            qsort(items, count, sizeof *items, lc_compare_uint32);
            return;
        }
    }
}

size_t lc_sort_distinct(uint32_t *items, size_t count)
{
    if (count < 2)
        return count;
    sort_items(items, count);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (items[i] != items[kept - 1])
            items[kept++] = items[i];
    }
    return kept;
}

int lc_compare_uint32(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}
