#include "server/queue/slots.h"

#include "server/queue/recovery.h"

bool lc_has_free_slot(json_t *running, const json_t *record, int n_slots)
{
    int64_t n_crashes = lc_integer_at(record, "crashes");
    const char *id = NULL;
    const json_t *other = NULL;
    json_object_foreach (running, id, other) {
        int64_t n_others = lc_integer_at(other, "crashes");
        if (MIN(n_crashes, n_others) > 0 || MAX(n_crashes, n_others) >= LC_CRASHES_TO_RUN_ALONE)
            return false;
        n_slots -= lc_integer_at(other, "owner") == lc_integer_at(record, "owner");
    }
    return n_slots > 0;
}
