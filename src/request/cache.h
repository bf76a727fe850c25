/* Data that jobs derive from their inputs and that later jobs can use again. Any thread may call
 * these functions. */
#pragma once

#include "request/parameters.h"

/* Something immutable, which lives while the cache or any job holds it. */
typedef struct {
    void *value;
    size_t bytes;
    GDestroyNotify free_value;
    json_t *notes; /* the maker's own, or NULL; never changed once the value is shared */
} LcShared;

/* Takes over `value`. */
LcShared *lc_shared_new(void *value, size_t bytes, GDestroyNotify free_value);
void lc_shared_release(LcShared *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcShared, lc_shared_release)

typedef struct LcCache LcCache;

LcCache *lc_cache_new(size_t limit);
void lc_cache_free(LcCache *cache);

/* Lets go of what has gone unused for longest, until the rest is within `limit` bytes. */
void lc_cache_set_limit(LcCache *cache, size_t limit);

/* A hold on what is kept under `key`, for the caller to release; or NULL. Nothing is ever kept
 * under a NULL key. */
LcShared *lc_cache_find(LcCache *cache, const char *key);

/* Takes a hold of its own on `shared`, if that fits and `key` is free. */
void lc_cache_offer(LcCache *cache, const char *key, LcShared *shared);
