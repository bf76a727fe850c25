#include "request/cache.h"

static void note_freed(void *is_freed)
{
    *(bool *)is_freed = true;
}

static void offer(LcCache *cache, const char *key, size_t bytes, bool *is_freed)
{
    g_autoptr(LcShared) shared = lc_shared_new(is_freed, bytes, note_freed);
    lc_cache_offer(cache, key, shared);
}

static void test_drops_what_is_unused_for_longest(void)
{
    bool is_freed[3] = {0};
    LcCache *cache = lc_cache_new(100);
    offer(cache, "a", 40, &is_freed[0]);
    offer(cache, "b", 40, &is_freed[1]);
    lc_shared_release(lc_cache_find(cache, "a"));
    offer(cache, "c", 40, &is_freed[2]);
    g_assert_true(!is_freed[0] && is_freed[1] && !is_freed[2]);
    g_assert_null(lc_cache_find(cache, "b"));
    lc_cache_free(cache);
    g_assert_true(is_freed[0] && is_freed[2]);
}

static void test_a_hold_outlasts_the_cache(void)
{
    bool is_freed = false;
    LcCache *cache = lc_cache_new(100);
    offer(cache, "a", 40, &is_freed);
    LcShared *held = lc_cache_find(cache, "a");
    lc_cache_set_limit(cache, 39);
    g_assert_null(lc_cache_find(cache, "a"));
    lc_cache_free(cache);
    g_assert_false(is_freed);
    lc_shared_release(held);
    g_assert_true(is_freed);
}

static void test_declines_without_losing_anything(void)
{
    bool is_freed[4] = {0};
    LcCache *cache = lc_cache_new(100);
    offer(cache, "a", 40, &is_freed[0]);
    offer(cache, "a", 1, &is_freed[1]);
    offer(cache, "too large", 101, &is_freed[2]);
    offer(cache, NULL, 1, &is_freed[3]);
    g_assert_true(!is_freed[0] && is_freed[1] && is_freed[2] && is_freed[3]);
    lc_cache_free(cache);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cache/drops-what-is-unused-for-longest",
                    test_drops_what_is_unused_for_longest);
    g_test_add_func("/cache/a-hold-outlasts-the-cache", test_a_hold_outlasts_the_cache);
    g_test_add_func("/cache/declines-without-losing-anything",
                    test_declines_without_losing_anything);
    return g_test_run();
}
