/* A sampling frame: the positions that random variants are drawn from, each with its links to
 * genes. They are numbered in genome order from 0 to `size` - 1, so a uniform index gives a uniform
 * position.
 *
 * The frame is stored as intervals of consecutive positions that have the same links. A listed
 * variant is an interval of length 1. */
#pragma once

#include "locinet/links.h"

typedef struct {
    LcSite start;
    uint64_t first_index; /* the index of `start` */
    LcVariantLinks links;
} LcFrameInterval;

/* Starts zeroed. It points to links, and does not own them. */
typedef struct {
    LcFrameInterval *intervals; /* once finished, a sentinel with first_index = `size` follows */
    size_t count, capacity;     /* of intervals */
    uint64_t size;              /* the number of positions */
    /* A shortcut from an index to its interval: buckets[i] is the interval that holds the index
     * i << `bucket_shift`. NULL if all intervals have length 1. */
    uint32_t *buckets;
    unsigned bucket_shift;
} LcSamplingFrame;

void lc_frame_clear(LcSamplingFrame *frame);

/* Add the intervals in the order of their starts, and finish the frame before any other use. */
bool lc_frame_add(LcSamplingFrame *frame, LcSite start, uint64_t length, LcVariantLinks links,
                  GError **error) LC_MUST_CHECK;
bool lc_frame_finish(LcSamplingFrame *frame, GError **error) LC_MUST_CHECK;

/* The interval that holds the position numbered `index`. */
static inline const LcFrameInterval *lc_frame_interval(const LcSamplingFrame *frame, uint64_t index)
{
    if (!frame->buckets)
        return frame->intervals + index;
    const LcFrameInterval *interval =
        frame->intervals + frame->buckets[index >> frame->bucket_shift];
    interval += interval[1].first_index <= index; /* branch-free: it is often needed */
    while (interval[1].first_index <= index)
        interval++;
    return interval;
}

/* Prefetches for lc_frame_interval(). The second reads the bucket that the first fetches, so call
 * the first well before it. */
static inline void lc_frame_prefetch_bucket(const LcSamplingFrame *frame, uint64_t index)
{
    if (frame->buckets)
        __builtin_prefetch(frame->buckets + (index >> frame->bucket_shift));
}

static inline void lc_frame_prefetch_interval(const LcSamplingFrame *frame, uint64_t index)
{
    size_t interval = frame->buckets ? frame->buckets[index >> frame->bucket_shift] : index;
    __builtin_prefetch(frame->intervals + interval);
    __builtin_prefetch(&frame->intervals[interval + 1].links.kinds);
}

/* The same for the intervals from there on that a locus of `n_variants` is likely to reach. */
static inline void lc_frame_prefetch_stretch(const LcSamplingFrame *frame, uint64_t index,
                                             uint32_t n_variants)
{
    size_t first = frame->buckets ? frame->buckets[index >> frame->bucket_shift] : index;
    size_t last = MIN(first + 4 * (size_t)MIN(n_variants, 8) - 3, frame->count);
    for (size_t interval = first; interval <= last; interval += 2) /* two fill a cache line */
        __builtin_prefetch(frame->intervals + interval);
}

/* The position numbered `index`. */
LcSite lc_frame_site(const LcSamplingFrame *frame, uint64_t index);

/* The index of the first position at or after `site`; `size` if there is none. */
uint64_t lc_frame_lower_bound(const LcSamplingFrame *frame, LcSite site);

/* The index of the position that is nearest to `site`; of two, the first. The frame must not be
 * empty. The search goes forward from the interval `*from`, which is the first or starts at or
 * before `site`, and leaves it ready for any later site. So it is fast for sites that are close. */
uint64_t lc_frame_nearest(const LcSamplingFrame *frame, LcSite site, const LcFrameInterval **from);

/* The links at `site`; their count is 0 if it is not in the frame. */
LcVariantLinks lc_frame_links_at(const LcSamplingFrame *frame, LcSite site);
