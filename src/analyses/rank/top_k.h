/* Selects the k largest of a stream of values. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double value;
    uint32_t item, detail; /* the caller's labels; ties go to the smaller item, then detail */
} LcTopEntry;

/* `at` is the caller's array of k = `capacity` entries, and k is at least 1. Until it is sorted it
 * is a min-heap, so at[0] is the smallest entry that is kept. */
typedef struct {
    LcTopEntry *at;
    size_t capacity, count;
} LcTopK;

/* The slow path of lc_top_k_offer(). */
void lc_top_k_insert(LcTopK *top, LcTopEntry candidate);

/* Keeps `candidate` if it is among the k largest so far. Values that are not positive are
 * ignored. */
static inline void lc_top_k_offer(LcTopK *top, LcTopEntry candidate)
{
    bool has_room = top->count == 0 || top->count < top->capacity;
    if ((has_room || candidate.value >= top->at->value) && candidate.value > 0)
        lc_top_k_insert(top, candidate);
}

/* Puts the largest first. Set `count` to 0 before offering more. */
void lc_top_k_sort(LcTopK *top);
