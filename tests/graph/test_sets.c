#include "locinet/names.h"
#include "locinet/random.h"
#include "locinet/sets.h"

enum {
    UNIVERSE = 7,
    N_SETS = 25
};

static unsigned weight_of(unsigned mask, const uint32_t *weights)
{
    unsigned total = 0;
    for (unsigned member = 0; member < UNIVERSE; member++)
        total += mask >> member & 1 ? weights[member] : 0;
    return total;
}

static LcSets *sets_of(const unsigned *masks)
{
    LcSets *sets = lc_sets_new(UNIVERSE);
    for (size_t set = 0; set < N_SETS; set++) {
        uint32_t members[UNIVERSE];
        size_t size = 0;
        for (uint32_t member = 0; member < UNIVERSE; member++) {
            if (masks[set] >> member & 1)
                members[size++] = member;
        }
        g_assert_true(lc_sets_add(sets, members, size, NULL));
    }
    return sets;
}

static void test_redundant_sets(void)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        LcRandom random = lc_random_new(seed, "test", 0);
        unsigned masks[N_SETS];
        uint32_t order[N_SETS];
        uint32_t weights[UNIVERSE];
        for (uint32_t set = 0; set < N_SETS; set++) {
            masks[set] = 1 + (unsigned)lc_random_below(&random, (1 << UNIVERSE) - 1);
            order[set] = set;
        }
        for (size_t member = 0; member < UNIVERSE; member++)
            weights[member] = 1 + (uint32_t)lc_random_below(&random, 1 + seed % 5);
        lc_random_shuffle(&random, order, N_SETS, N_SETS);
        g_autoptr(LcSets) sets = sets_of(masks);
        g_autofree uint32_t *found =
            lc_sets_find_redundant(sets, seed % 5 ? weights : NULL, order, NULL, NULL);
        for (size_t rank = 0; rank < N_SETS; rank++) {
            uint32_t expected = LC_NONE;
            for (size_t above = rank; above-- > 0;) {
                unsigned a = masks[order[rank]];
                unsigned b = masks[order[above]];
                if (2 * weight_of(a & b, weights) >= weight_of(a | b, weights))
                    expected = order[above];
            }
            g_assert_cmpuint(found[order[rank]], ==, expected);
        }
    }
}

static void test_partition(void)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        LcRandom random = lc_random_new(seed, "partition", 0);
        unsigned masks[N_SETS] = {0}, holders[UNIVERSE] = {0};
        for (size_t set = 0; set < seed % 6; set++) {
            masks[set] = (unsigned)lc_random_below(&random, 1 << UNIVERSE);
            for (size_t member = 0; member < UNIVERSE; member++)
                holders[member] |= (masks[set] >> member & 1) << set;
        }
        g_autoptr(LcSets) sets = sets_of(masks);
        g_autoptr(LcSets) parts = lc_sets_partition(sets, NULL);
        unsigned holders_of_part[UNIVERSE + 1] = {0};
        size_t sizes[UNIVERSE + 1] = {0};
        uint32_t n_parts = 1;
        for (uint32_t member = 0; member < UNIVERSE; member++) {
            uint32_t part = 0;
            while (part < n_parts && holders_of_part[part] != holders[member])
                part++;
            n_parts += part == n_parts;
            holders_of_part[part] = holders[member];
            g_assert_cmpuint(lc_sets_members(parts, part)[sizes[part]++], ==, member);
        }
        g_assert_cmpuint(parts->count, ==, n_parts);
        g_assert_cmpuint(parts->offsets[n_parts], ==, UNIVERSE);
    }
}

static void test_sorting(void)
{
    enum {
        MOST = 600
    };
    LcRandom random = lc_random_new(1, "sorting", 0);
    for (size_t count = 0; count < MOST; count += 1 + count / 8) {
        uint32_t items[MOST];
        bool is_there[MOST] = {0};
        for (size_t i = 0; i < count; i++)
            is_there[items[i] = (uint32_t)lc_random_below(&random, MOST)] = true;
        size_t n_distinct = lc_sort_distinct(items, count);
        size_t n_seen = 0;
        for (uint32_t item = 0; item < MOST; item++) {
            if (is_there[item])
                g_assert_cmpuint(items[n_seen++], ==, item);
        }
        g_assert_cmpuint(n_distinct, ==, n_seen);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sets/redundant", test_redundant_sets);
    g_test_add_func("/sets/partition", test_partition);
    g_test_add_func("/sets/sorting", test_sorting);
    return g_test_run();
}
