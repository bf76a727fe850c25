#include "base/threads.h"

#include <errno.h>

bool lc_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *data,
                     GError **error)
{
    errno = pthread_create(thread, NULL, run, data);
    if (errno != 0)
        return lc_fail_errno(error, "cannot start the %s thread", name);
    pthread_setname_np(*thread, name);
    return true;
}

int64_t lc_time_in(double seconds)
{
    return g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC);
}

void lc_cond_init(pthread_cond_t *cond)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(cond, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool lc_cond_wait_until(pthread_cond_t *cond, pthread_mutex_t *mutex, int64_t time)
{
    struct timespec until = {time / G_USEC_PER_SEC, time % G_USEC_PER_SEC * 1000};
    return pthread_cond_timedwait(cond, mutex, &until) != ETIMEDOUT;
}

void lc_background_init(LcBackgroundThread *background)
{
    *background = (LcBackgroundThread){0};
    pthread_mutex_init(&background->mutex, NULL);
    lc_cond_init(&background->wake);
}

bool lc_background_start(LcBackgroundThread *background, const char *name, void *(*run)(void *),
                         void *data, GError **error)
{
    background->is_started = lc_thread_start(&background->thread, name, run, data, error);
    return background->is_started;
}

void lc_background_stop(LcBackgroundThread *background)
{
    pthread_mutex_lock(&background->mutex);
    background->is_stopping = true;
    pthread_cond_signal(&background->wake);
    pthread_mutex_unlock(&background->mutex);
    if (background->is_started)
        pthread_join(background->thread, NULL);
    pthread_cond_destroy(&background->wake);
    pthread_mutex_destroy(&background->mutex);
}
