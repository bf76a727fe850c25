/* Allocation of sizes that an input controls, where GLib's allocator would end the process. */
#pragma once

#include "locinet/error.h"

/* Zeroed room for `count` items, aligned to a cache line; release it with g_free(). Returns NULL
 * with LC_ERROR_LIMIT where memory is short. Does nothing if `error` is already set, so that a run
 * of allocations needs only its last one checked. */
void *lc_allocate(size_t count, size_t item_size, GError **error) LC_MUST_CHECK;

#define LC_NEW(type, count, error) ((type *)lc_allocate((count), sizeof(type), (error)))

/* Makes room for item `count` in an array that starts as NULL and grows one item at a time. */
#define LC_MAKE_ROOM(array, count, error) lc_make_room(&(array), (count), sizeof *(array), (error))
bool lc_make_room(void *array_address, size_t count, size_t item_size,
                  GError **error) LC_MUST_CHECK;
