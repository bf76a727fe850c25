#include "locinet/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LINE = 64
};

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
    return memset(memory, 0, size);
}
