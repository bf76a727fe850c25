#include "locinet/names.h"

#include <string.h>

enum {
    FIRST_BITS = 4
};

typedef struct {
    uint32_t hash;
    uint32_t index_plus_one; /* 0 in an empty slot, so that a failed look-up gives LC_NONE */
} Slot;

/* Readers look up a name or two on every line. Linear probing takes half the time of a GHashTable,
 * which divides, calls through pointers and keeps three arrays. */
struct LcNames {
    GStringChunk *strings;
    GPtrArray *by_index;
    Slot *slots;     /* at most half are in use */
    unsigned n_bits; /* there are 2^n_bits slots */
};

LcNames *lc_names_new(void)
{
    LcNames *names = g_new(LcNames, 1);
    *names = (LcNames){
        .strings = g_string_chunk_new(4096),
        .by_index = g_ptr_array_new(),
        .slots = g_new0(Slot, 1 << FIRST_BITS),
        .n_bits = FIRST_BITS,
    };
    return names;
}

void lc_names_free(LcNames *names)
{
    if (!names)
        return;
    g_free(names->slots);
    g_ptr_array_unref(names->by_index);
    g_string_chunk_free(names->strings);
    g_free(names);
}

/* The last factor is 2^64 over the golden ratio, which spreads similar names over the high bits. */
static uint32_t hash_of(const char *name)
{
    uint64_t hash = 0;
    for (; *name; name++)
        hash = 129 * hash + (uint8_t)*name;
    return (uint32_t)(hash * 0x9e3779b97f4a7c15 >> 32);
}

/* The slot that holds `name`, or else the empty one where it belongs. */
static Slot *slot_for(const LcNames *names, const char *name, uint32_t hash)
{
    size_t last = ((size_t)1 << names->n_bits) - 1;
    for (size_t at = hash >> (32 - names->n_bits);; at = (at + 1) & last) {
        Slot *slot = &names->slots[at];
        if (slot->index_plus_one == 0 ||
            (slot->hash == hash &&
             strcmp(lc_names_get(names, slot->index_plus_one - 1), name) == 0))
            return slot;
    }
}

static void double_slots(LcNames *names)
{
    size_t n_old = (size_t)1 << names->n_bits++;
    g_autofree Slot *old = names->slots;
    names->slots = g_new0(Slot, 2 * n_old);
    for (const Slot *slot = old; slot < old + n_old; slot++)
        if (slot->index_plus_one > 0)
            *slot_for(names, lc_names_get(names, slot->index_plus_one - 1), slot->hash) = *slot;
}

uint32_t lc_names_add(LcNames *names, const char *name)
{
    uint32_t hash = hash_of(name);
    Slot *slot = slot_for(names, name, hash);
    if (slot->index_plus_one > 0)
        return slot->index_plus_one - 1;
    g_ptr_array_add(names->by_index, g_string_chunk_insert(names->strings, name));
    uint32_t count = lc_names_count(names);
    *slot = (Slot){hash, count};
    if (count > (size_t)1 << (names->n_bits - 1))
        double_slots(names);
    return count - 1;
}

uint32_t lc_names_find(const LcNames *names, const char *name)
{
    return slot_for(names, name, hash_of(name))->index_plus_one - 1;
}

const char *lc_names_get(const LcNames *names, uint32_t index)
{
    return g_ptr_array_index(names->by_index, index);
}

uint32_t lc_names_count(const LcNames *names)
{
    return names->by_index->len;
}

char *lc_names_abridge(const LcNames *names)
{
    enum {
        SHOWN = 5
    };
    GString *list = g_string_new(lc_names_count(names) ? NULL : "none");
    for (uint32_t i = 0; i < MIN(lc_names_count(names), SHOWN); i++)
        g_string_append_printf(list, "%s%.60s", i ? ", " : "", lc_names_get(names, i));
    if (lc_names_count(names) > SHOWN)
        g_string_append_printf(list, " and %u more", lc_names_count(names) - SHOWN);
    return g_string_free(list, FALSE);
}
