#include "server/queue/places.h"

#include "server/queue/recovery.h"

bool lc_has_place(json_t *running, const json_t *record, int n_places)
{
    int64_t n_crashes = lc_integer_at(record, "crashes");
    const char *id = NULL;
    const json_t *other = NULL;
    json_object_foreach (running, id, other) {
        int64_t n_others = lc_integer_at(other, "crashes");
        if (MIN(n_crashes, n_others) > 0 || MAX(n_crashes, n_others) >= LC_CRASHES_TO_RUN_ALONE)
            return false;
        n_places -= lc_integer_at(other, "owner") == lc_integer_at(record, "owner");
    }
    return n_places > 0;
}
