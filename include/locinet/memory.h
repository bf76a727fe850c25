/* Allocation of sizes that an input controls, where GLib's allocator would end the process.
 * While a job is planned, these also fail where its memory budget has no room. */
#pragma once

#include "locinet/error.h"

/* Zeroed room for `count` items, aligned to a cache line; release it with g_free(). Returns NULL
 * with LC_ERROR_LIMIT where memory is short. Does nothing if `error` is already set, so that a run
 * of allocations needs only its last one checked. */
void *lc_allocate(size_t count, size_t item_size, GError **error) LC_MUST_CHECK;

#define LC_NEW(type, count, error) ((type *)lc_allocate((count), sizeof(type), (error)))

/* Gives an array room for `count` items, and leaves it as it was on failure. The new items are not
 * zeroed, and the array loses its alignment. */
#define LC_RESIZE(array, count, error) lc_resize(&(array), (count), sizeof *(array), (error))
bool lc_resize(void *array_address, size_t count, size_t item_size, GError **error) LC_MUST_CHECK;

/* Makes room for item `count` in an array that starts as NULL and grows one item at a time. */
#define LC_MAKE_ROOM(array, count, error) lc_make_room(&(array), (count), sizeof *(array), (error))
bool lc_make_room(void *array_address, size_t count, size_t item_size,
                  GError **error) LC_MUST_CHECK;
