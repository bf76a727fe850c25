#include "analyses/rank/circle.h"

#include "locinet/memory.h"

enum {
    GUIDES_FOR_A_STRETCH = 4 /* at most */
};

void lc_circle_clear(LcCircle *circle)
{
    g_free(circle->stretches);
    g_free(circle->guide);
    *circle = (LcCircle){0};
}

bool lc_circle_add(LcCircle *circle, LcSite start, uint64_t length, LcSpan links, GError **error)
{
    if (circle->count == circle->capacity) {
        size_t capacity = 64 + circle->capacity + circle->capacity / 2;
        LcStretch *grown = g_try_renew(LcStretch, circle->stretches, capacity);
        if (!grown)
            return lc_fail(error, LC_ERROR_LIMIT, "out of memory for %zu variants", circle->count);
        circle->stretches = grown;
        circle->capacity = capacity;
    }
    circle->stretches[circle->count++] = (LcStretch){start, circle->size, links};
    circle->size += length;
    return true;
}

bool lc_circle_close(LcCircle *circle, GError **error)
{
    if (!lc_circle_add(circle, LC_NO_SITE, 0, (LcSpan){0}, error))
        return false;
    if (--circle->count == circle->size)
        return true;
    while (circle->size >> circle->guide_shift > GUIDES_FOR_A_STRETCH * circle->count)
        circle->guide_shift++;
    circle->guide = LC_NEW(uint32_t, GUIDES_FOR_A_STRETCH * circle->count + 1, error);
    if (!circle->guide)
        return false;
    uint32_t stretch = 0;
    for (uint64_t i = 0; i << circle->guide_shift < circle->size; i++) {
        while (circle->stretches[stretch + 1].first <= i << circle->guide_shift)
            stretch++;
        circle->guide[i] = stretch;
    }
    return true;
}

size_t lc_circle_bytes(const LcCircle *circle)
{
    return circle->count *
           (sizeof(LcStretch) + (circle->guide ? GUIDES_FOR_A_STRETCH * sizeof *circle->guide : 0));
}

LcSite lc_circle_site(const LcCircle *circle, uint64_t index)
{
    const LcStretch *stretch = lc_circle_stretch(circle, index);
    return stretch->start + (index - stretch->first);
}

uint64_t lc_circle_seek(const LcCircle *circle, LcSite site)
{
    if (circle->count == 0 || site < circle->stretches->start)
        return 0;
    const LcStretch *stretch = circle->stretches;
    for (size_t left = circle->count; left > 1; left -= left / 2) {
        __builtin_prefetch(&stretch[left / 4]);
        __builtin_prefetch(&stretch[left / 2 + left / 4]);
        stretch += stretch[left / 2].start <= site ? left / 2 : 0;
    }
    return stretch->first + MIN(site - stretch->start, stretch[1].first - stretch->first);
}

LcSpan lc_circle_find(const LcCircle *circle, LcSite site)
{
    uint64_t index = lc_circle_seek(circle, site);
    bool is_found = index < circle->size && lc_circle_site(circle, index) == site;
    return is_found ? lc_circle_stretch(circle, index)->links : (LcSpan){0};
}
