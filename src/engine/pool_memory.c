/* How a pool shares out its memory budget. */
#include "engine/pool_state.h"

static size_t thread_bytes(const LcPool *pool, const LcEntry *entry)
{
    return entry->estimate.thread_bytes + pool->worker_bytes;
}

static size_t reservation(const LcPool *pool, const LcEntry *entry, unsigned n_threads)
{
    return entry->estimate.shared_bytes + n_threads * thread_bytes(pool, entry) -
           pool->worker_bytes;
}

size_t lc_pool_cache_limit(const LcPool *pool)
{
    return MIN(pool->budget / 2, pool->budget - MIN(pool->reserved, pool->budget));
}

void lc_pool_hold(LcPool *pool, LcEntry *entry, size_t bytes)
{
    pool->reserved = pool->reserved - entry->reserved + bytes;
    entry->owner->reserved = entry->owner->reserved - entry->reserved + bytes;
    entry->reserved = bytes;
    lc_cache_set_limit(pool->cache, lc_pool_cache_limit(pool));
}

void lc_pool_reserve(LcPool *pool, LcEntry *entry, unsigned n_threads)
{
    entry->n_threads = n_threads;
    lc_pool_hold(pool, entry, reservation(pool, entry, n_threads));
}

static bool is_in_line(const LcEntry *entry)
{
    return entry->needed > entry->reserved;
}

static bool is_small(const LcPool *pool, const LcEntry *entry)
{
    return entry->needed <= pool->kept;
}

static size_t held_by_siblings(const LcEntry *entry)
{
    return entry->owner->reserved - entry->reserved;
}

/* Whether what the job needs fits, where `reserved` bytes are taken, its own among them. Half of
 * what is kept for small jobs is for owners who hold no memory yet, so that one owner's many jobs
 * cannot shut out another's. */
static bool fits(const LcPool *pool, const LcEntry *entry, size_t reserved)
{
    size_t kept = pool->kept;
    if (is_small(pool, entry))
        kept = held_by_siblings(entry) > 0 ? kept / 2 : 0;
    return reserved - entry->reserved + entry->needed + kept <= pool->budget;
}

/* The first in line is the oldest job of the owner who holds the least. */
LcMemoryWait lc_pool_memory_wait(const LcPool *pool)
{
    const LcEntry *first = NULL;
    size_t least_reserved = 0;
    for (guint i = 0; i < pool->entries->len; i++) {
        const LcEntry *entry = pool->entries->pdata[i];
        least_reserved += entry->n_threads > 0 ? reservation(pool, entry, 1) : entry->reserved;
        if (is_in_line(entry) && (!first || held_by_siblings(entry) < held_by_siblings(first)))
            first = entry;
    }
    return (LcMemoryWait){first, first && !fits(pool, first, pool->reserved) &&
                                     fits(pool, first, least_reserved)};
}

/* Only a small or brief job may pass one that waits, or a large one might wait for ever. */
bool lc_pool_can_admit(const LcPool *pool, LcMemoryWait waiting, const LcEntry *entry)
{
    return !is_in_line(entry) ||
           (fits(pool, entry, pool->reserved) &&
            (entry == waiting.first || is_small(pool, entry) || lc_job_only_plans(entry->job)));
}

bool lc_pool_has_room_for_unit(const LcPool *pool, LcMemoryWait waiting, const LcEntry *entry)
{
    unsigned n_running = entry->run->n_running;
    if (n_running == 0 || thread_bytes(pool, entry) == 0)
        return true;
    if (n_running < entry->n_threads)
        return !waiting.needs_threads_back;
    return pool->reserved + thread_bytes(pool, entry) + pool->kept <= pool->budget &&
           !waiting.needs_threads_back &&
           !(waiting.first && fits(pool, waiting.first, pool->reserved));
}

LcMemoryWait lc_pool_reclaim(LcPool *pool)
{
    LcMemoryWait waiting = lc_pool_memory_wait(pool);
    if (!waiting.needs_threads_back)
        return waiting;
    for (guint i = 0; i < pool->entries->len; i++) {
        LcEntry *entry = pool->entries->pdata[i];
        unsigned n_needed = entry->run ? MAX(entry->run->n_running, 1) : entry->n_threads;
        if (n_needed < entry->n_threads) {
            g_ptr_array_set_size(entry->run->idle_scratches, 0);
            lc_pool_reserve(pool, entry, n_needed);
        }
    }
    return lc_pool_memory_wait(pool);
}
