/* Linked variants in genome order, joined end to start: what random sets are drawn from.
 *
 * A circle is a series of stretches, each a run of neighboring positions with the same links. A
 * listed variant is a stretch of one. Every position has an index, from 0 to `size` - 1. */
#pragma once

#include "locinet/links.h"

typedef struct {
    LcSite start;
    uint64_t first; /* the index of `start` */
    LcSpan links;
} LcStretch;

/* Starts zeroed. It points to links, and does not own them. */
typedef struct {
    LcStretch *stretches; /* once it is closed, with one more whose `first` is `size` */
    size_t count, capacity;
    uint64_t size;
    uint32_t *guide; /* guide[i] is the stretch that holds index i << `guide_shift` */
    unsigned guide_shift;
} LcCircle;

void lc_circle_clear(LcCircle *circle);

/* Stretches are added in the order of their starts. A circle is closed before any other use. */
bool lc_circle_add(LcCircle *circle, LcSite start, uint64_t length, LcSpan links,
                   GError **error) LC_MUST_CHECK;
bool lc_circle_close(LcCircle *circle, GError **error) LC_MUST_CHECK;

size_t lc_circle_bytes(const LcCircle *circle);

static inline const LcStretch *lc_circle_stretch(const LcCircle *circle, uint64_t index)
{
    if (!circle->guide)
        return circle->stretches + index;
    const LcStretch *stretch = circle->stretches + circle->guide[index >> circle->guide_shift];
    stretch += stretch[1].first <= index; /* one step is too common to branch on */
    while (stretch[1].first <= index)
        stretch++;
    return stretch;
}

/* These start to fetch what lc_circle_stretch() will need: the first well before the second. */
static inline void lc_circle_prefetch_guide(const LcCircle *circle, uint64_t index)
{
    if (circle->guide)
        __builtin_prefetch(circle->guide + (index >> circle->guide_shift));
}

static inline void lc_circle_prefetch(const LcCircle *circle, uint64_t index)
{
    size_t stretch = circle->guide ? circle->guide[index >> circle->guide_shift] : index;
    __builtin_prefetch(circle->stretches + stretch);
    __builtin_prefetch(&circle->stretches[stretch + 1].links.kinds);
}

LcSite lc_circle_site(const LcCircle *circle, uint64_t index);

/* The index of the first position at or after `site`; `size` if there is none. */
uint64_t lc_circle_seek(const LcCircle *circle, LcSite site);

/* The links at `site`, which are none if it is not on the circle. */
LcSpan lc_circle_find(const LcCircle *circle, LcSite site);
