#include "server/service/alarms.h"

#include "base/threads.h"

/* There are two alarms a connection at most, so a plain list serves. */
struct LcAlarms {
    LcBackgroundThread timer; /* its mutex guards the rest */
    GQueue pending;
    int64_t next_wake; /* when the thread wakes by itself */
    uint64_t n_announcements;
};

static void withdraw(LcAlarms *alarms, LcAlarm *alarm)
{
    if (g_steal_pointer(&alarm->link.data))
        g_queue_unlink(&alarms->pending, &alarm->link);
}

static void ring(LcAlarms *alarms, LcAlarm *alarm)
{
    withdraw(alarms, alarm);
    alarm->ring(alarm->data);
}

static void *ring_when_due(void *data)
{
    LcAlarms *alarms = data;
    LC_LOCKED(&alarms->timer.mutex);
    while (!alarms->timer.is_stopping) {
        int64_t now = g_get_monotonic_time();
        alarms->next_wake = now + G_TIME_SPAN_DAY;
        for (GList *link = alarms->pending.head; link;) {
            LcAlarm *alarm = link->data;
            link = link->next;
            if (alarm->time <= now)
                ring(alarms, alarm);
            else
                alarms->next_wake = MIN(alarms->next_wake, alarm->time);
        }
        lc_cond_wait_until(&alarms->timer.wake, &alarms->timer.mutex, alarms->next_wake);
    }
    return NULL;
}

LcAlarms *lc_alarms_new(GError **error)
{
    g_autoptr(LcAlarms) alarms = g_new0(LcAlarms, 1);
    lc_background_init(&alarms->timer);
    if (!lc_background_start(&alarms->timer, "alarms", ring_when_due, alarms, error))
        return NULL;
    return g_steal_pointer(&alarms);
}

void lc_alarms_free(LcAlarms *alarms)
{
    if (!alarms)
        return;
    lc_background_stop(&alarms->timer);
    g_free(alarms);
}

static void enlist(LcAlarms *alarms, LcAlarm *alarm, const char *subject, int64_t time)
{
    withdraw(alarms, alarm);
    alarm->time = time;
    alarm->subject = subject;
    alarm->link.data = alarm;
    g_queue_push_tail_link(&alarms->pending, &alarm->link);
    if (time < alarms->next_wake)
        pthread_cond_signal(&alarms->timer.wake);
}

void lc_alarms_set(LcAlarms *alarms, LcAlarm *alarm, int64_t time)
{
    LC_LOCKED(&alarms->timer.mutex);
    enlist(alarms, alarm, NULL, time);
}

void lc_alarms_clear(LcAlarms *alarms, LcAlarm *alarm)
{
    LC_LOCKED(&alarms->timer.mutex);
    withdraw(alarms, alarm);
}

uint64_t lc_alarms_mark(LcAlarms *alarms)
{
    LC_LOCKED(&alarms->timer.mutex);
    return alarms->n_announcements;
}

void lc_alarms_watch(LcAlarms *alarms, LcAlarm *alarm, const char *subject, uint64_t mark,
                     int64_t time)
{
    LC_LOCKED(&alarms->timer.mutex);
    if (mark == alarms->n_announcements)
        enlist(alarms, alarm, subject, time);
    else
        ring(alarms, alarm);
}

void lc_alarms_announce(LcAlarms *alarms, const char *subject)
{
    LC_LOCKED(&alarms->timer.mutex);
    alarms->n_announcements++;
    for (GList *link = alarms->pending.head; link;) {
        LcAlarm *alarm = link->data;
        link = link->next;
        if (alarm->subject && (!subject || g_str_equal(alarm->subject, subject)))
            ring(alarms, alarm);
    }
}
