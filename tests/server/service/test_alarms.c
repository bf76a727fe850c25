#include "base/threads.h"
#include "server/service/alarms.h"

#include <semaphore.h>

static const double NEVER = 3600;

typedef struct {
    LcAlarm alarm;
    sem_t rings;
} Bell;

static void ring(void *rings)
{
    sem_post(rings);
}

static void init_bell(Bell *bell)
{
    bell->alarm = (LcAlarm){.ring = ring, .data = &bell->rings};
    sem_init(&bell->rings, 0, 0);
}

static bool has_rung(Bell *bell)
{
    return sem_trywait(&bell->rings) == 0;
}

static void test_time(void)
{
    Bell moved, cleared, last;
    init_bell(&moved);
    init_bell(&cleared);
    init_bell(&last);
    g_autoptr(LcAlarms) alarms = lc_alarms_new(NULL);
    lc_alarms_set(alarms, &moved.alarm, lc_time_in(NEVER));
    lc_alarms_set(alarms, &cleared.alarm, lc_time_in(NEVER));
    lc_alarms_clear(alarms, &cleared.alarm);
    lc_alarms_set(alarms, &moved.alarm, lc_time_in(0.001));
    int64_t time = lc_time_in(0.02);
    lc_alarms_set(alarms, &last.alarm, time);

    sem_wait(&last.rings);
    g_assert_cmpint(g_get_monotonic_time(), >=, time);
    g_assert_true(has_rung(&moved));
    g_assert_false(has_rung(&moved));
    g_assert_null(cleared.alarm.link.data);
}

static void test_subjects(void)
{
    Bell a, b, plain;
    init_bell(&a);
    init_bell(&b);
    init_bell(&plain);
    g_autoptr(LcAlarms) alarms = lc_alarms_new(NULL);
    lc_alarms_watch(alarms, &a.alarm, "a", lc_alarms_mark(alarms), lc_time_in(NEVER));
    lc_alarms_watch(alarms, &b.alarm, "b", lc_alarms_mark(alarms), lc_time_in(NEVER));
    lc_alarms_set(alarms, &plain.alarm, lc_time_in(NEVER));

    lc_alarms_announce(alarms, "a");
    g_assert_true(has_rung(&a));
    g_assert_false(has_rung(&b));
    lc_alarms_announce(alarms, NULL);
    g_assert_false(has_rung(&a));
    g_assert_true(has_rung(&b));
    g_assert_false(has_rung(&plain));
}

static void test_announcement_before_the_watch(void)
{
    Bell bell;
    init_bell(&bell);
    g_autoptr(LcAlarms) alarms = lc_alarms_new(NULL);
    uint64_t mark = lc_alarms_mark(alarms);
    lc_alarms_announce(alarms, "a");
    lc_alarms_watch(alarms, &bell.alarm, "a", mark, lc_time_in(NEVER));
    g_assert_true(has_rung(&bell));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/alarms/time", test_time);
    g_test_add_func("/alarms/subjects", test_subjects);
    g_test_add_func("/alarms/announcement-before-the-watch", test_announcement_before_the_watch);
    return g_test_run();
}
