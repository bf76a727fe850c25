#include "locinet/random.h"

__extension__ typedef unsigned __int128 Wide;

/* SplitMix64: advances `state`, and returns a hash of it. */
static uint64_t split_mix(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

LcRandom lc_random_new(uint64_t seed, const char *purpose, uint64_t index)
{
    uint64_t key = seed;
    for (const char *letter = purpose; *letter; letter++)
        key = split_mix(&key) ^ (unsigned char)*letter;
    key = split_mix(&key) ^ index;
    key = split_mix(&key);
    LcRandom random;
    for (int word = 0; word < 4; word++)
        random.state[word] = split_mix(&key);
    return random;
}

static uint64_t rotate_left(uint64_t bits, int by)
{
    return bits << by | bits >> (64 - by);
}

uint64_t lc_random_bits(LcRandom *random)
{
    uint64_t *state = random->state;
    uint64_t bits = rotate_left(state[0] + state[3], 23) + state[0];
    uint64_t shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate_left(state[3], 45);
    return bits;
}

uint64_t lc_random_below(LcRandom *random, uint64_t bound)
{
    /* The high word of bits x bound, unless the low word falls in the part that would bias it. */
    Wide product = 0;
    do
        product = (Wide)lc_random_bits(random) * bound;
    while ((uint64_t)product < bound && (uint64_t)product < -bound % bound);
    return (uint64_t)(product >> 64);
}

double lc_random_uniform(LcRandom *random)
{
    return (double)(lc_random_bits(random) >> 11) * 0x1p-53;
}

void lc_random_shuffle(LcRandom *random, uint32_t *items, size_t n_items, size_t n_drawn)
{
    for (size_t i = 0; i < n_drawn; i++) {
        size_t other = i + lc_random_below(random, n_items - i);
        uint32_t item = items[other];
        items[other] = items[i];
        items[i] = item;
    }
}
