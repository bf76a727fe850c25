/* How large a set of variants is, for comparing it with null sets of similar size. */
#pragma once

#include <stdint.h>

enum {
    LC_MAX_EFFECTIVE_SIZE = 100
};

typedef struct {
    uint32_t n_variants;
    /* log det(I + gA) for the set's projected kernel A, at g = LC_MAX_EFFECTIVE_SIZE / samples. It
     * grows with the number of independent signals that the set can pick up, whatever the trait. */
    float effective_size;
} LcSetSize;
