/* A table for rounding a weight to a product of two signed bytes.
 *
 * A weighted product w x y is computed as (left x) (right y), with w = left * right, so that each
 * side fits a byte. Weights can then be about 1,000, and are rounded about ten times more finely
 * than if one byte had to hold them. */
#pragma once

#include <stdint.h>

enum {
    LC_MAX_BYTE_WEIGHT = 90 * 91 /* the largest such product up to INT16_MAX / 4 */
};

typedef struct {
    int8_t left, right; /* of all pairs with the same product, the closest */
} LcByteFactors;

typedef struct {
    /* around[w][0] has the largest product that is at most w, and around[w][1] the smallest that is
     * above w. The two products differ by at most 1 + w / 64. */
    LcByteFactors around[LC_MAX_BYTE_WEIGHT][2];
} LcByteFactorTable;

void lc_byte_factor_table_fill(LcByteFactorTable *table);
