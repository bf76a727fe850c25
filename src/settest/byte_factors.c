#include "settest/byte_factors.h"

#include <string.h>

void lc_byte_factor_table_fill(LcByteFactorTable *table)
{
    memset(table, 0, sizeof *table);
    for (int right = 1; right <= INT8_MAX; right++) {
        for (int left = right; left <= INT8_MAX && left * right <= LC_MAX_BYTE_WEIGHT; left++) {
            LcByteFactors factors = {(int8_t)left, (int8_t)right};
            table->around[left * right - 1][1] = factors;
            if (left * right < LC_MAX_BYTE_WEIGHT)
                table->around[left * right][0] = factors;
        }
    }
    /* A number that is no product takes its entries from its neighbors below and above. */
    for (int low = 1, high = LC_MAX_BYTE_WEIGHT - 2; high >= 0; low++, high--) {
        if (table->around[low][0].left == 0)
            table->around[low][0] = table->around[low - 1][0];
        if (table->around[high][1].left == 0)
            table->around[high][1] = table->around[high + 1][1];
    }
}
