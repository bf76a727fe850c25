#include "request/cache.h"

#include "base/allowance.h"

#include <pthread.h>
#include <stdatomic.h>

/* So that a search stays short however small the entries are. */
enum {
    MAX_ENTRIES = 256
};

typedef struct {
    LcShared shared;
    atomic_uint n_holders;
} Counted;

typedef struct {
    char *key;
    LcShared *shared;
} Entry;

struct LcCache {
    pthread_mutex_t lock;
    GArray *entries; /* the one that was used last comes last */
    size_t bytes, limit;
};

LcShared *lc_shared_new(void *value, size_t bytes, GDestroyNotify free_value)
{
    Counted *counted = g_new(Counted, 1);
    counted->shared = (LcShared){value, bytes, free_value};
    atomic_init(&counted->n_holders, 1);
    return &counted->shared;
}

static LcShared *hold(LcShared *shared)
{
    atomic_fetch_add(&((Counted *)shared)->n_holders, 1);
    return shared;
}

void lc_shared_release(LcShared *shared)
{
    if (!shared || atomic_fetch_sub(&((Counted *)shared)->n_holders, 1) > 1)
        return;
    shared->free_value(shared->value);
    json_decref(shared->notes);
    g_free(shared);
}

LcCache *lc_cache_new(size_t limit)
{
    LcCache *cache = g_new0(LcCache, 1);
    pthread_mutex_init(&cache->lock, NULL);
    cache->entries = g_array_new(false, false, sizeof(Entry));
    cache->limit = limit;
    return cache;
}

static void drop_oldest(LcCache *cache)
{
    Entry oldest = g_array_index(cache->entries, Entry, 0);
    g_array_remove_index(cache->entries, 0);
    cache->bytes -= oldest.shared->bytes;
    LcAllowance *allowance = lc_allowance_swap(NULL); /* this thread never held it */
    g_free(oldest.key);
    lc_shared_release(oldest.shared);
    lc_allowance_swap(allowance);
}

void lc_cache_free(LcCache *cache)
{
    while (cache->entries->len > 0)
        drop_oldest(cache);
    g_array_unref(cache->entries);
    pthread_mutex_destroy(&cache->lock);
    g_free(cache);
}

static void shrink(LcCache *cache)
{
    while (cache->bytes > cache->limit || cache->entries->len > MAX_ENTRIES)
        drop_oldest(cache);
}

void lc_cache_set_limit(LcCache *cache, size_t limit)
{
    pthread_mutex_lock(&cache->lock);
    cache->limit = limit;
    shrink(cache);
    pthread_mutex_unlock(&cache->lock);
}

/* Moves what it finds to the end. */
static LcShared *touch(LcCache *cache, const char *key)
{
    for (guint i = 0; i < cache->entries->len; i++) {
        Entry entry = g_array_index(cache->entries, Entry, i);
        if (g_str_equal(entry.key, key)) {
            g_array_append_val(g_array_remove_index(cache->entries, i), entry);
            return entry.shared;
        }
    }
    return NULL;
}

LcShared *lc_cache_find(LcCache *cache, const char *key)
{
    pthread_mutex_lock(&cache->lock);
    LcShared *shared = key ? touch(cache, key) : NULL;
    if (shared)
        hold(shared);
    pthread_mutex_unlock(&cache->lock);
    return shared;
}

void lc_cache_offer(LcCache *cache, const char *key, LcShared *shared)
{
    pthread_mutex_lock(&cache->lock);
    if (key && shared->bytes <= cache->limit && !touch(cache, key)) {
        Entry entry = {g_strdup(key), hold(shared)};
        g_array_append_val(cache->entries, entry);
        cache->bytes += shared->bytes;
        shrink(cache);
    }
    pthread_mutex_unlock(&cache->lock);
}
