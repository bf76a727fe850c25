/* Seeded random numbers (xoshiro256++), the same on every platform. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state[4];
} LcRandom;

/* The generator for item `index` (a permutation, a random set) of one `purpose`. Generators that
 * differ in any argument are independent, so no draw depends on what else was drawn. */
LcRandom lc_random_new(uint64_t seed, const char *purpose, uint64_t index);

uint64_t lc_random_bits(LcRandom *random);

/* Uniform on 0 .. bound - 1, without bias; `bound` is positive. */
uint64_t lc_random_below(LcRandom *random, uint64_t bound);

/* Uniform on [0, 1). */
double lc_random_uniform(LcRandom *random);

/* Moves a uniform sample of `n_drawn` of the `n_items`, in random order, to the front. A smaller
 * `n_drawn` gives a prefix of the same sample. */
void lc_random_shuffle(LcRandom *random, uint32_t *items, size_t n_items, size_t n_drawn);
