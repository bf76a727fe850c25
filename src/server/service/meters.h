/* Per-user counters for the limits: the rate of requests, and the bytes of unfinished uploads. A
 * user is known by a number. Any thread may use them. */
#pragma once

#include <stdint.h>

typedef struct LcMeters LcMeters;

LcMeters *lc_meters_new(int requests_per_minute);
void lc_meters_free(LcMeters *meters);

/* Counts a request at `now`, a time of g_get_monotonic_time(), and returns 0. For one too many, it
 * counts nothing and returns the seconds until the next is allowed. A minute's worth may come at
 * once. */
unsigned lc_meters_count_request(LcMeters *meters, int64_t user, int64_t now);

/* Adds `change` to the bytes that the user is uploading, and returns the sum. */
int64_t lc_meters_count_bytes(LcMeters *meters, int64_t user, int64_t change);
