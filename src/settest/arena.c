#include "settest/arena.h"

#include "locinet/memory.h"

enum {
    CACHE_LINE = 64
};

void lc_arena_clear(LcArena *arena)
{
    g_free(arena->memory);
    *arena = (LcArena){0};
}

bool lc_arena_reset(LcArena *arena, size_t size, GError **error)
{
    arena->used = 0;
    if (size <= arena->size)
        return true;
    lc_arena_clear(arena);
    arena->memory = LC_NEW(char, size, error);
    arena->size = arena->memory ? size : 0;
    return arena->memory != NULL;
}

void *lc_arena_take(LcArena *arena, size_t count, size_t item_size)
{
    void *piece = arena->memory ? arena->memory + arena->used : NULL;
    arena->used += (count * item_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return piece;
}
