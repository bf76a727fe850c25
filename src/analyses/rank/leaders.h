/* The few largest of many values. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double value;
    uint32_t item, detail; /* the caller's; of equal values, the smaller pair leads */
} LcLeader;

/* `at` is the caller's room for `capacity` leaders, which is at least 1. Until it is sorted it is a
 * heap, with the last of the leaders first. */
typedef struct {
    LcLeader *at;
    size_t capacity, count;
} LcLeaders;

void lc_leaders_insert(LcLeaders *leaders, LcLeader candidate);

/* A value that is not positive never leads. */
static inline void lc_leaders_offer(LcLeaders *leaders, LcLeader candidate)
{
    bool has_room = leaders->count == 0 || leaders->count < leaders->capacity;
    if ((has_room || candidate.value >= leaders->at->value) && candidate.value > 0)
        lc_leaders_insert(leaders, candidate);
}

/* Puts the largest first. Set `count` to 0 before offering more. */
void lc_leaders_sort(LcLeaders *leaders);
