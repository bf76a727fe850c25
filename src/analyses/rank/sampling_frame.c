#include "analyses/rank/sampling_frame.h"

#include "locinet/memory.h"

enum {
    MAX_BUCKETS_PER_INTERVAL = 4
};

void lc_frame_clear(LcSamplingFrame *frame)
{
    g_free(frame->intervals);
    g_free(frame->buckets);
    *frame = (LcSamplingFrame){0};
}

bool lc_frame_add(LcSamplingFrame *frame, LcSite start, uint64_t length, LcVariantLinks links,
                  GError **error)
{
    if (frame->count == frame->capacity) {
        size_t capacity = 64 + frame->capacity + frame->capacity / 2;
        if (!LC_RESIZE(frame->intervals, capacity, error))
            return false;
        frame->capacity = capacity;
    }
    frame->intervals[frame->count++] = (LcFrameInterval){start, frame->size, links};
    frame->size += length;
    return true;
}

bool lc_frame_finish(LcSamplingFrame *frame, GError **error)
{
    if (!lc_frame_add(frame, LC_NO_SITE, 0, (LcVariantLinks){0}, error))
        return false;
    frame->count--; /* the sentinel is not counted */
    if (frame->count == frame->size)
        return true;
    while (frame->size >> frame->bucket_shift > MAX_BUCKETS_PER_INTERVAL * frame->count)
        frame->bucket_shift++;
    frame->buckets = LC_NEW(uint32_t, MAX_BUCKETS_PER_INTERVAL * frame->count + 1, error);
    if (!frame->buckets)
        return false;
    uint32_t interval = 0;
    for (uint64_t i = 0; i << frame->bucket_shift < frame->size; i++) {
        while (frame->intervals[interval + 1].first_index <= i << frame->bucket_shift)
            interval++;
        frame->buckets[i] = interval;
    }
    return true;
}

LcSite lc_frame_site(const LcSamplingFrame *frame, uint64_t index)
{
    const LcFrameInterval *interval = lc_frame_interval(frame, index);
    return interval->start + (index - interval->first_index);
}

uint64_t lc_frame_lower_bound(const LcSamplingFrame *frame, LcSite site)
{
    if (frame->count == 0 || site < frame->intervals->start)
        return 0;
    /* A branch-free binary search for the last interval that starts at or before `site`. It
     * prefetches both candidates for the next comparison. */
    const LcFrameInterval *interval = frame->intervals;
    for (size_t left = frame->count; left > 1; left -= left / 2) {
        __builtin_prefetch(&interval[left / 4]);
        __builtin_prefetch(&interval[left / 2 + left / 4]);
        interval += interval[left / 2].start <= site ? left / 2 : 0;
    }
    return interval->first_index +
           MIN(site - interval->start, interval[1].first_index - interval->first_index);
}

uint64_t lc_frame_nearest(const LcSamplingFrame *frame, LcSite site, const LcFrameInterval **from)
{
    /* Steps double and then halve. One past the end meets the sentinel, which is after any site. */
    size_t at = (size_t)(*from - frame->intervals), step = 1;
    for (; frame->intervals[MIN(at + step, frame->count)].start <= site; step *= 2)
        at += step;
    while (step /= 2)
        at += frame->intervals[MIN(at + step, frame->count)].start <= site ? step : 0;
    const LcFrameInterval *interval = *from = frame->intervals + at;
    if (site < interval->start)
        return interval->first_index;
    uint64_t within =
        MIN(site - interval->start, interval[1].first_index - interval->first_index - 1);
    bool is_next_nearer = interval[1].start - site < site - (interval->start + within);
    return interval->first_index + within + is_next_nearer;
}

LcVariantLinks lc_frame_links_at(const LcSamplingFrame *frame, LcSite site)
{
    uint64_t index = lc_frame_lower_bound(frame, site);
    bool is_found = index < frame->size && lc_frame_site(frame, index) == site;
    return is_found ? lc_frame_interval(frame, index)->links : (LcVariantLinks){0};
}
