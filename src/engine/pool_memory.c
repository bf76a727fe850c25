/* How a pool shares out its memory budget. */
#include "engine/pool_state.h"

static size_t reservation(const LcEntry *entry, unsigned n_threads)
{
    return n_threads ? entry->estimate.shared_bytes + n_threads * entry->estimate.thread_bytes : 0;
}

/* The cache has what no job has reserved, but leaves half the budget for jobs to read inputs in. */
size_t lc_pool_cache_limit(const LcPool *pool)
{
    return MIN(pool->budget / 2, pool->budget - MIN(pool->reserved, pool->budget));
}

void lc_pool_reserve(LcPool *pool, LcEntry *entry, unsigned n_threads)
{
    size_t before = reservation(entry, entry->n_threads);
    size_t after = reservation(entry, n_threads);
    pool->reserved = pool->reserved - before + after;
    entry->owner->reserved = entry->owner->reserved - before + after;
    entry->n_threads = n_threads;
    lc_cache_set_limit(pool->cache, lc_pool_cache_limit(pool));
}

static bool is_small(const LcPool *pool, const LcEntry *entry)
{
    return reservation(entry, 1) <= lc_small_job_bytes(pool->budget);
}

/* Whether the job fits, on one thread, beside `reserved` bytes. The last tenth of the budget is for
 * small jobs. Half of that tenth is for owners who hold no memory yet, so that one owner's many
 * jobs cannot shut out another's. */
static bool fits(const LcPool *pool, const LcEntry *entry, size_t reserved)
{
    size_t needed = reservation(entry, 1);
    size_t kept = lc_small_job_bytes(pool->budget);
    if (is_small(pool, entry))
        kept = entry->owner->reserved > 0 ? kept / 2 : 0;
    return needed == 0 || reserved == 0 || reserved + needed + kept <= pool->budget;
}

/* The first in line is the oldest job of the owner who holds the least. */
LcMemoryWait lc_pool_memory_wait(const LcPool *pool)
{
    const LcEntry *first = NULL;
    size_t least_reserved = 0;
    for (guint i = 0; i < pool->entries->len; i++) {
        const LcEntry *entry = pool->entries->pdata[i];
        least_reserved += reservation(entry, MIN(entry->n_threads, 1));
        if (entry->is_planned && entry->n_threads == 0 &&
            (!first || entry->owner->reserved < first->owner->reserved))
            first = entry;
    }
    return (LcMemoryWait){first, first && !fits(pool, first, pool->reserved) &&
                                     fits(pool, first, least_reserved)};
}

/* Only a small job may pass one that waits, or a large one might wait for ever. */
bool lc_pool_can_admit(const LcPool *pool, LcMemoryWait waiting, const LcEntry *entry)
{
    return fits(pool, entry, pool->reserved) && (is_small(pool, entry) || entry == waiting.first);
}

bool lc_pool_has_room_for_unit(const LcPool *pool, LcMemoryWait waiting, const LcEntry *entry)
{
    unsigned n_running = entry->run->n_running;
    if (n_running == 0 || entry->estimate.thread_bytes == 0)
        return true;
    if (n_running < entry->n_threads)
        return !waiting.needs_threads_back;
    size_t needed = entry->estimate.thread_bytes + lc_small_job_bytes(pool->budget);
    return pool->reserved + needed <= pool->budget && !waiting.needs_threads_back &&
           !(waiting.first && fits(pool, waiting.first, pool->reserved));
}

void lc_pool_reclaim(LcPool *pool)
{
    for (guint i = 0; i < pool->entries->len; i++) {
        LcEntry *entry = pool->entries->pdata[i];
        unsigned n_needed = entry->run ? MAX(entry->run->n_running, 1) : entry->n_threads;
        if (n_needed < entry->n_threads) {
            g_ptr_array_set_size(entry->run->idle_scratches, 0);
            lc_pool_reserve(pool, entry, n_needed);
        }
    }
}
