#include "analyses/rank/top_k.h"

static bool ranks_above(const LcTopEntry *a, const LcTopEntry *b)
{
    if (a->value != b->value)
        return a->value > b->value;
    return a->item != b->item ? a->item < b->item : a->detail < b->detail;
}

/* Replaces the root of a heap of `count` entries with `entry`, and restores the heap order. */
static void sift_down(LcTopEntry *heap, size_t count, LcTopEntry entry)
{
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && ranks_above(&heap[child], &heap[child + 1]);
        if (!ranks_above(&entry, &heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

void lc_top_k_insert(LcTopK *top, LcTopEntry candidate)
{
    if (top->count == top->capacity) {
        if (ranks_above(&candidate, top->at))
            sift_down(top->at, top->count, candidate);
        return;
    }
    size_t at = top->count++;
    for (; at > 0 && ranks_above(&top->at[(at - 1) / 2], &candidate); at = (at - 1) / 2)
        top->at[at] = top->at[(at - 1) / 2];
    top->at[at] = candidate;
}

void lc_top_k_sort(LcTopK *top)
{
    for (size_t count = top->count; count > 1; count--) {
        LcTopEntry moved = top->at[count - 1];
        top->at[count - 1] = top->at[0];
        sift_down(top->at, count - 1, moved);
    }
}
