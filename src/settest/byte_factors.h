/* The whole numbers that are the product of two bytes. Most below a few thousand are, so a weight
 * that is split between the two sides of a product is ten times finer than one byte could hold. */
#pragma once

#include <stdint.h>

enum {
    LC_MAX_BYTE_WEIGHT = 90 * 91 /* the largest such number up to INT16_MAX / 4 */
};

typedef struct {
    int8_t left, right; /* as near to each other as they can be */
} LcByteFactors;

typedef struct {
    /* For each whole number, the factors of the largest product up to it and of the next. The two
     * products differ by at most 1 and a 64th. */
    LcByteFactors around[LC_MAX_BYTE_WEIGHT][2];
} LcByteFactorTable;

void lc_byte_factor_table_fill(LcByteFactorTable *table);
