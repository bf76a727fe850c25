#include "analyses/rank/circle.h"
#include "locinet/random.h"

/* Each stretch is told by the count of its links. */
static void check_circle(uint32_t n_stretches, uint64_t longest)
{
    LcRandom random = lc_random_new(longest, "circle", n_stretches);
    g_autoptr(GArray) owners = g_array_new(false, true, sizeof(uint32_t)); /* of each site, or 0 */
    LcCircle circle = {0};
    for (uint32_t s = 1; s <= n_stretches; s++) {
        g_array_set_size(owners, owners->len + (guint)lc_random_below(&random, 3));
        uint64_t length = 1 + lc_random_below(&random, longest);
        g_assert_true(lc_circle_add(&circle, owners->len, length, (LcSpan){.count = s}, NULL));
        while (length-- > 0)
            g_array_append_val(owners, s);
    }
    g_array_set_size(owners, owners->len + 2);
    g_assert_true(lc_circle_close(&circle, NULL));
    uint64_t index = 0;
    for (LcSite site = 0; site < owners->len; site++) {
        uint32_t owner = g_array_index(owners, uint32_t, site);
        g_assert_cmpuint(lc_circle_seek(&circle, site), ==, index);
        g_assert_cmpuint(lc_circle_find(&circle, site).count, ==, owner);
        if (owner)
            g_assert_cmpuint(lc_circle_site(&circle, index++), ==, site);
    }
    g_assert_cmpuint(circle.size, ==, index);
    lc_circle_clear(&circle);
}

static void test_sites_and_indexes_agree(void)
{
    for (uint32_t n_stretches = 0; n_stretches < 200; n_stretches += 1 + n_stretches / 4)
        for (uint64_t longest = 1; longest < 300; longest *= 2)
            check_circle(n_stretches, longest);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/circle/sites-and-indexes-agree", test_sites_and_indexes_agree);
    return g_test_run();
}
