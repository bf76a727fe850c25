#include "locinet/links.h"

#include "locinet/memory.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 1024
};

void lc_links_clear(LcLinks *links)
{
    g_free(links->at);
    *links = (LcLinks){0};
}

static bool precedes(const LcLink *a, const LcLink *b)
{
    if (a->site != b->site)
        return a->site < b->site;
    return a->gene != b->gene ? a->gene < b->gene : a->tissue_word < b->tissue_word;
}

/* Merges two sorted runs that lie side by side. `spare` has room for the second. */
static void merge_runs(LcLink *links, size_t n_first, size_t n_second, LcLink *spare)
{
    if (n_first == 0 || n_second == 0 || !precedes(&links[n_first], &links[n_first - 1]))
        return;
    memcpy(spare, links + n_first, n_second * sizeof *links);
    LcLink *out = links + n_first + n_second;
    while (n_second > 0) {
        bool is_first = n_first > 0 && precedes(&spare[n_second - 1], &links[n_first - 1]);
        *--out = is_first ? links[--n_first] : spare[--n_second];
    }
}

/* A merge sort. Link files are mostly sorted already, and runs that are in order cost it one
 * comparison to merge. */
static void sort_links(LcLink *links, size_t count, LcLink *spare)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    sort_links(links, half, spare);
    sort_links(links + half, count - half, spare);
    merge_runs(links, half, count - half, spare);
}

static size_t merge_repeats(LcLink *links, size_t count)
{
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (precedes(&links[last], &links[i])) {
            links[++last] = links[i];
        } else {
            links[last].tissues |= links[i].tissues;
            links[last].kinds |= links[i].kinds;
        }
    }
    return last + 1;
}

bool lc_links_sort_and_merge(LcLinks *links, GError **error)
{
    size_t n_new = links->count - links->n_sorted;
    if (n_new == 0)
        return true;
    g_autofree LcLink *spare = LC_NEW(LcLink, n_new, error);
    if (!spare)
        return false;
    sort_links(links->at + links->n_sorted, n_new, spare);
    merge_runs(links->at, links->n_sorted, n_new, spare);
    links->count = links->n_sorted = merge_repeats(links->at, links->count);
    return true;
}

static bool make_room(LcLinks *links, GError **error)
{
    if (!lc_links_sort_and_merge(links, error))
        return false;
    if (links->count > LC_MAX_LINKS)
        return lc_fail(error, LC_ERROR_LIMIT,
                       "there are more than %d links from variants to genes, which is the limit",
                       LC_MAX_LINKS);
    size_t capacity = MAX(FIRST_CAPACITY, links->count + links->count / 2);
    if (capacity <= links->capacity)
        return true;
    if (!LC_RESIZE(links->at, capacity, error))
        return false;
    links->capacity = capacity;
    return true;
}

bool lc_links_add(LcLinks *links, LcLink link, GError **error)
{
    if (links->count == links->capacity && !make_room(links, error))
        return false;
    links->at[links->count++] = link;
    return true;
}

LcVariantLinks lc_links_of_variant_at(const LcLinks *links, size_t first)
{
    LcVariantLinks variant = {.at = links->at + first};
    while (first + variant.count < links->count &&
           variant.at[variant.count].site == variant.at->site)
        variant.kinds |= variant.at[variant.count++].kinds;
    return variant;
}

LcVariantLinks lc_links_find(const LcLinks *links, LcSite site)
{
    size_t low = 0;
    for (size_t high = links->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (links->at[middle].site < site)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_found = low < links->count && links->at[low].site == site;
    return is_found ? lc_links_of_variant_at(links, low) : (LcVariantLinks){0};
}

LcLinkTable *lc_link_table_new(const char *source)
{
    LcLinkTable *table = g_new(LcLinkTable, 1);
    *table = (LcLinkTable){
        .source = g_strdup(source),
        .chromosomes = lc_names_new(),
        .tissues = lc_names_new(),
        .genes = lc_names_new(),
        .symbols = g_ptr_array_new_with_free_func(g_free),
    };
    return table;
}

void lc_link_table_free(LcLinkTable *table)
{
    if (!table)
        return;
    g_free(table->source);
    lc_names_free(table->chromosomes);
    lc_names_free(table->tissues);
    lc_names_free(table->genes);
    g_ptr_array_unref(table->symbols);
    lc_links_clear(&table->links);
    g_free(table);
}
