#include "locinet/memory.h"

#include "base/allowance.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    FIRST_CAPACITY = 16,
    HUGE_PAGE = 2 << 20,
    LARGE_BLOCK = 32 << 20,
};

/* Faulting in small pages takes several times as long as filling them. It is only advice, so a
 * refusal does no harm. */
static void ask_for_huge_pages(char *memory, size_t size)
{
    size_t n_before = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= n_before + HUGE_PAGE)
        madvise(memory + n_before, (size - n_before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

/* Writing gigabytes would take seconds, in which no cancel is seen. Pages that are given back to
 * the kernel read as zeros. */
static void *zeroed(char *memory, size_t size)
{
    size_t first = -(uintptr_t)memory % HUGE_PAGE;
    size_t n_whole = size < LARGE_BLOCK ? 0 : (size - first) / HUGE_PAGE * HUGE_PAGE;
    if (n_whole == 0 || madvise(memory + first, n_whole, MADV_DONTNEED) != 0)
        return memset(memory, 0, size);
    memset(memory + first + n_whole, 0, size - first - n_whole);
    return memset(memory, 0, first);
}

static void *fail_for_memory(size_t count, size_t item_size, GError **error)
{
    lc_fail(error, LC_ERROR_LIMIT, "out of memory: another %.0f MB were needed",
            (double)count * (double)item_size / 1e6);
    return NULL;
}

void *lc_allocate(size_t count, size_t item_size, GError **error)
{
    if (error && *error)
        return NULL;
    size_t size = 0;
    if (!g_size_checked_mul(&size, count, item_size))
        return fail_for_memory(count, item_size, error);
    if (!lc_allowance_check(size, error))
        return NULL;
    void *memory = NULL;
    if (posix_memalign(&memory, CACHE_LINE, MAX(size, 1)) != 0)
        return fail_for_memory(count, item_size, error);
    ask_for_huge_pages(memory, size);
    return zeroed(memory, size);
}

bool lc_resize(void *array_address, size_t count, size_t item_size, GError **error)
{
    void *array = NULL;
    memcpy(&array, array_address, sizeof array);
    size_t size = 0, before = malloc_usable_size(array);
    if (!g_size_checked_mul(&size, count, item_size))
        return fail_for_memory(count, item_size, error);
    if (!lc_allowance_check(size - MIN(size, before), error))
        return false;
    array = g_try_realloc(array, MAX(size, 1));
    if (!array)
        return fail_for_memory(count, item_size, error);
    memcpy(array_address, &array, sizeof array);
    return true;
}

bool lc_make_room(void *array_address, size_t count, size_t item_size, GError **error)
{
    bool is_full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    return !is_full || lc_resize(array_address, MAX(FIRST_CAPACITY, 2 * count), item_size, error);
}
