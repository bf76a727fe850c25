#include "locinet/names.h"

struct LcNames {
    GStringChunk *strings;
    GPtrArray *by_index;
    GHashTable *index_plus_one; /* so that a failed look-up gives LC_NONE */
};

LcNames *lc_names_new(void)
{
    LcNames *names = g_new(LcNames, 1);
    names->strings = g_string_chunk_new(4096);
    names->by_index = g_ptr_array_new();
    names->index_plus_one = g_hash_table_new(g_str_hash, g_str_equal);
    return names;
}

void lc_names_free(LcNames *names)
{
    if (!names)
        return;
    g_hash_table_unref(names->index_plus_one);
    g_ptr_array_unref(names->by_index);
    g_string_chunk_free(names->strings);
    g_free(names);
}

uint32_t lc_names_add(LcNames *names, const char *name)
{
    uint32_t index = lc_names_find(names, name);
    if (index != LC_NONE)
        return index;
    char *copy = g_string_chunk_insert(names->strings, name);
    g_ptr_array_add(names->by_index, copy);
    g_hash_table_insert(names->index_plus_one, copy, GUINT_TO_POINTER(names->by_index->len));
    return names->by_index->len - 1;
}

uint32_t lc_names_find(const LcNames *names, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(names->index_plus_one, name)) - 1;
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
