#include "locinet/sorting.h"

#include "locinet/memory.h"

#include <string.h>

enum {
    DIGIT_BITS = 11,
    N_DIGITS = 1 << DIGIT_BITS,
};

/* An integer that sorts as the value does. */
static uint64_t key_of(double value)
{
    value += 0.0; /* -0 becomes 0 */
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* One pass of a radix sort. */
static void sort_by_digit(const uint64_t *keys, uint32_t count, unsigned shift,
                          const uint32_t *from, uint32_t *to)
{
    uint32_t starts[N_DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(keys[i] >> shift) % N_DIGITS + 1]++;
    for (size_t digit = 1; digit < N_DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < count; i++)
        to[starts[(keys[from[i]] >> shift) % N_DIGITS]++] = from[i];
}

uint32_t *lc_ascending_order(const double *values, uint32_t count, GError **error)
{
    g_autofree uint64_t *keys = LC_NEW(uint64_t, count, error);
    g_autofree uint32_t *between = LC_NEW(uint32_t, count, error);
    uint32_t *order = LC_NEW(uint32_t, count, error);
    if (!order)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = key_of(values[i]);
        order[i] = i;
    }
    for (unsigned shift = 0; shift < 64; shift += 2 * DIGIT_BITS) {
        sort_by_digit(keys, count, shift, order, between);
        sort_by_digit(keys, count, shift + DIGIT_BITS, between, order);
    }
    return order;
}
