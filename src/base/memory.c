#include "locinet/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    FIRST_CAPACITY = 16,
    HUGE_PAGE = 2 << 20,
};

/* Faulting in small pages takes several times as long as filling them. It is only advice, so a
 * refusal does no harm. */
static void ask_for_huge_pages(char *memory, size_t size)
{
    size_t n_before = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= n_before + HUGE_PAGE)
        madvise(memory + n_before, (size - n_before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *lc_allocate(size_t count, size_t item_size, GError **error)
{
    if (error && *error)
        return NULL;
    size_t size = 0;
    void *memory = NULL;
    if (!g_size_checked_mul(&size, count, item_size) ||
        posix_memalign(&memory, CACHE_LINE, MAX(size, 1)) != 0) {
        lc_fail(error, LC_ERROR_LIMIT, "out of memory: another %.0f MB were needed",
                (double)count * (double)item_size / 1e6);
        return NULL;
    }
    ask_for_huge_pages(memory, size);
    return memset(memory, 0, size);
}

bool lc_make_room(void *array_address, size_t count, size_t item_size, GError **error)
{
    bool is_full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!is_full)
        return true;
    void *array = NULL;
    memcpy(&array, array_address, sizeof array);
    array = g_try_realloc_n(array, MAX(FIRST_CAPACITY, 2 * count), item_size);
    if (!array)
        return lc_fail(error, LC_ERROR_LIMIT, "out of memory: another %.0f MB were needed",
                       (double)count * (double)item_size / 1e6);
    memcpy(array_address, &array, sizeof array);
    return true;
}
