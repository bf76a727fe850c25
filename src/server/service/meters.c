#include "server/service/meters.h"

#include "base/threads.h"

#include <math.h>

typedef struct {
    int64_t user;
    double backlog; /* a leaky bucket: requests, which drain away at the allowed rate */
    int64_t drained_at;
    int64_t n_bytes;
} Meter;

struct LcMeters {
    double per_minute;
    pthread_mutex_t mutex;
    GHashTable *by_user; /* of Meter */
};

LcMeters *lc_meters_new(int requests_per_minute)
{
    LcMeters *meters = g_new(LcMeters, 1);
    *meters = (LcMeters){
        .per_minute = requests_per_minute,
        .by_user = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
    };
    pthread_mutex_init(&meters->mutex, NULL);
    return meters;
}

void lc_meters_free(LcMeters *meters)
{
    if (!meters)
        return;
    g_hash_table_unref(meters->by_user);
    pthread_mutex_destroy(&meters->mutex);
    g_free(meters);
}

static Meter *meter_of(LcMeters *meters, int64_t user)
{
    Meter *meter = g_hash_table_lookup(meters->by_user, &user);
    if (!meter) {
        meter = g_new0(Meter, 1);
        meter->user = user;
        g_hash_table_insert(meters->by_user, &meter->user, meter);
    }
    return meter;
}

unsigned lc_meters_count_request(LcMeters *meters, int64_t user, int64_t now)
{
    LC_LOCKED(&meters->mutex);
    Meter *meter = meter_of(meters, user);
    double minutes = (double)(now - meter->drained_at) / G_TIME_SPAN_MINUTE;
    meter->backlog = fmax(0, meter->backlog - minutes * meters->per_minute);
    meter->drained_at = now;
    double excess = meter->backlog + 1 - meters->per_minute;
    if (excess > 0)
        return (unsigned)ceil(excess * (G_TIME_SPAN_MINUTE / G_TIME_SPAN_SECOND) /
                              meters->per_minute);
    meter->backlog++;
    return 0;
}

int64_t lc_meters_count_bytes(LcMeters *meters, int64_t user, int64_t change)
{
    LC_LOCKED(&meters->mutex);
    Meter *meter = meter_of(meters, user);
    meter->n_bytes += change;
    return meter->n_bytes;
}
