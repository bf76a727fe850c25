#include "analyses/rank/leaders.h"

static bool leads(const LcLeader *a, const LcLeader *b)
{
    if (a->value != b->value)
        return a->value > b->value;
    return a->item != b->item ? a->item < b->item : a->detail < b->detail;
}

/* Puts `leader` into a heap of `count` whose top is vacant. */
static void sink(LcLeader *heap, size_t count, LcLeader leader)
{
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && leads(&heap[child], &heap[child + 1]);
        if (!leads(&leader, &heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = leader;
}

void lc_leaders_insert(LcLeaders *leaders, LcLeader candidate)
{
    if (leaders->count == leaders->capacity) {
        if (leads(&candidate, leaders->at))
            sink(leaders->at, leaders->count, candidate);
        return;
    }
    size_t at = leaders->count++;
    for (; at > 0 && leads(&leaders->at[(at - 1) / 2], &candidate); at = (at - 1) / 2)
        leaders->at[at] = leaders->at[(at - 1) / 2];
    leaders->at[at] = candidate;
}

void lc_leaders_sort(LcLeaders *leaders)
{
    for (size_t count = leaders->count; count > 1; count--) {
        LcLeader moved = leaders->at[count - 1];
        leaders->at[count - 1] = leaders->at[0];
        sink(leaders->at, count - 1, moved);
    }
}
