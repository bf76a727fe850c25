#include "server/service/alarms.h"

#include "base/threads.h"

/* There are two alarms a connection at most, so a plain list serves. */
struct LcAlarms {
    pthread_mutex_t mutex;
    pthread_cond_t has_news;
    GQueue pending;
    int64_t next_look; /* when the thread wakes by itself */
    uint64_t n_announcements;
    bool is_closing;
    bool has_thread;
    pthread_t thread;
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

static void *keep_time(void *data)
{
    LcAlarms *alarms = data;
    LC_LOCKED(&alarms->mutex);
    while (!alarms->is_closing) {
        int64_t now = g_get_monotonic_time();
        alarms->next_look = now + G_TIME_SPAN_DAY;
        for (GList *link = alarms->pending.head; link;) {
            LcAlarm *alarm = link->data;
            link = link->next;
            if (alarm->time <= now)
                ring(alarms, alarm);
            else
                alarms->next_look = MIN(alarms->next_look, alarm->time);
        }
        lc_cond_wait_until(&alarms->has_news, &alarms->mutex, alarms->next_look);
    }
    return NULL;
}

LcAlarms *lc_alarms_new(GError **error)
{
    g_autoptr(LcAlarms) alarms = g_new0(LcAlarms, 1);
    pthread_mutex_init(&alarms->mutex, NULL);
    lc_cond_init(&alarms->has_news);
    alarms->has_thread = lc_thread_start(&alarms->thread, "alarms", keep_time, alarms, error);
    return alarms->has_thread ? g_steal_pointer(&alarms) : NULL;
}

void lc_alarms_free(LcAlarms *alarms)
{
    if (!alarms)
        return;
    pthread_mutex_lock(&alarms->mutex);
    alarms->is_closing = true;
    pthread_cond_signal(&alarms->has_news);
    pthread_mutex_unlock(&alarms->mutex);
    if (alarms->has_thread)
        pthread_join(alarms->thread, NULL);
    pthread_cond_destroy(&alarms->has_news);
    pthread_mutex_destroy(&alarms->mutex);
    g_free(alarms);
}

static void enlist(LcAlarms *alarms, LcAlarm *alarm, const char *subject, int64_t time)
{
    withdraw(alarms, alarm);
    alarm->time = time;
    alarm->subject = subject;
    alarm->link.data = alarm;
    g_queue_push_tail_link(&alarms->pending, &alarm->link);
    if (time < alarms->next_look)
        pthread_cond_signal(&alarms->has_news);
}

void lc_alarms_set(LcAlarms *alarms, LcAlarm *alarm, int64_t time)
{
    LC_LOCKED(&alarms->mutex);
    enlist(alarms, alarm, NULL, time);
}

void lc_alarms_clear(LcAlarms *alarms, LcAlarm *alarm)
{
    LC_LOCKED(&alarms->mutex);
    withdraw(alarms, alarm);
}

uint64_t lc_alarms_mark(LcAlarms *alarms)
{
    LC_LOCKED(&alarms->mutex);
    return alarms->n_announcements;
}

void lc_alarms_watch(LcAlarms *alarms, LcAlarm *alarm, const char *subject, uint64_t mark,
                     int64_t time)
{
    LC_LOCKED(&alarms->mutex);
    if (mark == alarms->n_announcements)
        enlist(alarms, alarm, subject, time);
    else
        ring(alarms, alarm);
}

void lc_alarms_announce(LcAlarms *alarms, const char *subject)
{
    LC_LOCKED(&alarms->mutex);
    alarms->n_announcements++;
    for (GList *link = alarms->pending.head; link;) {
        LcAlarm *alarm = link->data;
        link = link->next;
        if (alarm->subject && (!subject || g_str_equal(alarm->subject, subject)))
            ring(alarms, alarm);
    }
}
