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

static bool reserve(LcSets *sets, size_t n_offsets, size_t n_members, GError **error)
{
    if (n_offsets > sets->offsets_capacity) {
        sets->offsets_capacity = MAX(n_offsets, 2 * sets->offsets_capacity);
        sets->offsets = g_renew(size_t, sets->offsets, sets->offsets_capacity);
    }
    if (n_members <= sets->members_capacity)
        return true;
    size_t capacity = MAX(n_members, 2 * sets->members_capacity);
    uint32_t *members = g_try_renew(uint32_t, sets->members, capacity);
    if (!members)
        return lc_fail(error, LC_ERROR_LIMIT, "out of memory for sets of %zu members", n_members);
    sets->members = members;
    sets->members_capacity = capacity;
    return true;
}

bool lc_sets_add(LcSets *sets, const uint32_t *members, size_t size, GError **error)
{
    size_t start = sets->offsets[sets->count];
    if (!reserve(sets, (size_t)sets->count + 2, start + size, error))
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
    if (!reserve(inverse, (size_t)sets->universe + 1, total, error))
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
    if (!part_of_label || !reserve(parts, n_labels + 1, sets->universe, error))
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

/* Sets are numbered by rank here. `holders` lists for each member the sets that hold it, so the
 * better sets come first in each list. */
typedef struct {
    const LcSets *ranked;
    const LcSets *holders;
    const uint32_t *weights;
    uint64_t *total;   /* the weight of each set */
    uint64_t *shared;  /* with the set at hand; zero between sets */
    uint32_t *touched; /* the sets that share anything with it */
} Overlaps;

/* Looks only at the sets before `limit`, which is at most `rank`. */
static uint32_t first_overlapping(Overlaps *overlaps, uint32_t rank, uint32_t limit)
{
    size_t n_touched = 0;
    overlaps->total[rank] = 0;
    for (size_t m = 0; m < lc_sets_size(overlaps->ranked, rank); m++) {
        uint32_t member = lc_sets_members(overlaps->ranked, rank)[m];
        uint32_t weight = overlaps->weights ? overlaps->weights[member] : 1;
        overlaps->total[rank] += weight;
        for (const uint32_t *above = lc_sets_members(overlaps->holders, member); *above < limit;
             above++) {
            if (overlaps->shared[*above] == 0)
                overlaps->touched[n_touched++] = *above;
            overlaps->shared[*above] += weight;
        }
    }
    uint32_t first = LC_NONE;
    for (size_t t = 0; t < n_touched; t++) {
        uint32_t above = overlaps->touched[t];
        /* shared / (a + b - shared) >= 1/2 */
        if (3 * overlaps->shared[above] >= overlaps->total[above] + overlaps->total[rank])
            first = MIN(first, above);
        overlaps->shared[above] = 0;
    }
    return first;
}

/* Searches ever longer prefixes of the ranking. Where most sets overlap, one of the first few is
 * the answer, and comparing with all would take cubic time. */
static uint32_t search_from_the_top(Overlaps *overlaps, uint32_t rank)
{
    enum {
        GROWTH = 16
    };
    for (uint64_t limit = GROWTH;; limit *= GROWTH) {
        uint32_t first = first_overlapping(overlaps, rank, (uint32_t)MIN(limit, rank));
        if (first != LC_NONE || limit >= rank)
            return first;
    }
}

uint32_t *lc_sets_find_redundant(const LcSets *sets, const uint32_t *weights, const uint32_t *order,
                                 GError **error)
{
    g_autoptr(LcSets) ranked = lc_sets_new(sets->universe);
    for (uint32_t rank = 0; rank < sets->count; rank++) {
        uint32_t set = order[rank];
        if (!lc_sets_add(ranked, lc_sets_members(sets, set), lc_sets_size(sets, set), error))
            return NULL;
    }
    g_autoptr(LcSets) holders = lc_sets_invert(ranked, error);
    if (!holders)
        return NULL;
    g_autofree uint64_t *sums = LC_NEW(uint64_t, 2 * (size_t)sets->count, error);
    g_autofree uint32_t *touched = LC_NEW(uint32_t, sets->count, error);
    uint32_t *redundant_with = LC_NEW(uint32_t, sets->count, error);
    if (!redundant_with)
        return NULL;
    Overlaps overlaps = {ranked, holders, weights, sums, sums + sets->count, touched};
    for (uint32_t rank = 0; rank < sets->count; rank++) {
        uint32_t above = search_from_the_top(&overlaps, rank);
        redundant_with[order[rank]] = above == LC_NONE ? LC_NONE : order[above];
    }
    return redundant_with;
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
