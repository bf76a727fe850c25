/* Timers that can also be woken by an event, so that many calls can wait without a thread each. An
 * alarm rings once: at its time, or sooner if its *subject*, such as a job's id, is announced. */
#pragma once

#include "server/service/executor.h"

#include <stdint.h>

typedef struct LcAlarms LcAlarms;

/* Its owner zeroes it, fills `ring` and `data`, and keeps it until it has rung or is cleared. */
typedef struct {
    LcTask ring; /* on any thread, under the alarms' lock: it must be quick, and set no alarm */
    void *data;

    int64_t time;
    const char *subject;
    GList link;
} LcAlarm;

LcAlarms *lc_alarms_new(GError **error);
void lc_alarms_free(LcAlarms *alarms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcAlarms, lc_alarms_free)

/* Sets `alarm` for a time of lc_time_in(), or moves it there. */
void lc_alarms_set(LcAlarms *alarms, LcAlarm *alarm, int64_t time);

/* From now on `alarm` does not ring, whether or not it was set. */
void lc_alarms_clear(LcAlarms *alarms, LcAlarm *alarm);

/* To miss no announcement: take a mark, look at the subject, and then watch it with that mark. The
 * alarm rings at once if anything was announced in between. `subject` is not copied. */
uint64_t lc_alarms_mark(LcAlarms *alarms);
void lc_alarms_watch(LcAlarms *alarms, LcAlarm *alarm, const char *subject, uint64_t mark,
                     int64_t time);

/* Rings the alarms that watch `subject`; with NULL, all that watch anything. */
void lc_alarms_announce(LcAlarms *alarms, const char *subject);
