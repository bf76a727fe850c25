/* A bump allocator: one block that grows as needed, and is handed out in pieces that last until the
 * next reset. */
#pragma once

#include "locinet/error.h"

typedef struct {
    char *memory;
    size_t size;
    size_t used;
} LcArena;

void lc_arena_clear(LcArena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcArena, lc_arena_clear)

/* Takes back all pieces, and makes the arena hold at least `size` bytes. */
bool lc_arena_reset(LcArena *arena, size_t size, GError **error) LC_MUST_CHECK;

/* A piece that is aligned to a cache line and not zeroed. The arena must have room for it. An empty
 * arena returns NULL and only adds to `used`, so running a *_lay_out() function on one measures the
 * room that it needs. */
void *lc_arena_take(LcArena *arena, size_t count, size_t item_size);

#define LC_TAKE(arena, type, count) ((type *)lc_arena_take((arena), (count), sizeof(type)))
