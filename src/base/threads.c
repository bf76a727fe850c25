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
