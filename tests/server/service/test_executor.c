#include "server/service/executor.h"

#include <stdatomic.h>

enum {
    N_TASKS = 1000
};

static void append_a(void *text)
{
    g_string_append_c(text, 'a');
}

static void append_b(void *text)
{
    g_string_append_c(text, 'b');
}

static void test_one_thread_keeps_the_order(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(LcExecutor) executor = lc_executor_new("test", 1, NULL);
    lc_executor_post(executor, append_a, text);
    lc_executor_post(executor, append_a, text);
    lc_executor_run(executor, append_b, text);
    g_assert_cmpstr(text->str, ==, "aab");
}

static void count(void *counter)
{
    atomic_fetch_add((atomic_int *)counter, 1);
}

static void test_free_finishes_all_tasks(void)
{
    atomic_int counter = 0;
    LcExecutor *executor = lc_executor_new("test", 4, NULL);
    for (int i = 0; i < N_TASKS; i++)
        lc_executor_post(executor, count, &counter);
    lc_executor_free(executor);
    g_assert_cmpint(counter, ==, N_TASKS);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/executor/one-thread-keeps-the-order", test_one_thread_keeps_the_order);
    g_test_add_func("/executor/free-finishes-all-tasks", test_free_finishes_all_tasks);
    return g_test_run();
}
