/* A list of sets of small integers: the variants of each gene, the genes of each pathway. */
#pragma once

#include "locinet/phase.h"

#include <stdint.h>

/* Set s is members[offsets[s] .. offsets[s + 1] - 1]. */
typedef struct {
    uint32_t count;
    uint32_t universe; /* every member is below this */
    size_t *offsets;
    uint32_t *members;
    size_t offsets_capacity, members_capacity;
} LcSets;

LcSets *lc_sets_new(uint32_t universe);
void lc_sets_free(LcSets *sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSets, lc_sets_free)

/* Makes room for this many sets and members in all, so that too many fail before any is added. */
bool lc_sets_reserve(LcSets *sets, size_t n_sets, size_t n_members, GError **error) LC_MUST_CHECK;

/* Adds a set at the end; its members are distinct. */
bool lc_sets_add(LcSets *sets, const uint32_t *members, size_t size, GError **error) LC_MUST_CHECK;

static inline const uint32_t *lc_sets_members(const LcSets *sets, uint32_t set)
{
    return sets->members + sets->offsets[set];
}

static inline size_t lc_sets_size(const LcSets *sets, uint32_t set)
{
    return sets->offsets[set + 1] - sets->offsets[set];
}

/* For each member of the universe, the sets that hold it, in increasing order. */
LcSets *lc_sets_invert(const LcSets *sets, GError **error);

/* Splits the universe into parts whose members are in just the same sets. Part 0 holds those in no
 * set, and may be empty; the others go in the order of their first members. */
LcSets *lc_sets_partition(const LcSets *sets, GError **error);

/* `order` lists all sets from the best-ranked on. Gives each set the first set before it there that
 * shares at least half of their union, or LC_NONE. A member counts for its entry of `weights`, or
 * for 1 if that is NULL. Free the result, which is indexed by set, with g_free(). */
uint32_t *lc_sets_find_redundant(const LcSets *sets, const uint32_t *weights, const uint32_t *order,
                                 const LcStop *stop, GError **error);

/* Sorts `items` and removes repeats; returns how many are left. */
size_t lc_sort_distinct(uint32_t *items, size_t count);

/* Ascending order, for qsort(). */
int lc_compare_uint32(const void *left, const void *right);
