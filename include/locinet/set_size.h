/* How large a set of variants is, for comparing it with null sets of similar size. */
#pragma once

#include <stdint.h>

enum {
    LC_MAX_EFFECTIVE_SIZE = 100
};

typedef struct {
    uint32_t n_variants;
    /* log det(I + gA), where A is the set's kernel projected off the fixed effects, and g is
     * LC_MAX_EFFECTIVE_SIZE / samples. It grows with the number of independent signals that the set
     * can pick up, and does not depend on the trait. Since trace(A) is at most the number of
     * samples, it never exceeds LC_MAX_EFFECTIVE_SIZE. */
    float effective_size;
} LcSetSize;
