#include "analyses/rank/sampling_frame.h"
#include "locinet/random.h"

/* The count of an interval's links serves as its label. */
static void check_frame(uint32_t n_intervals, uint64_t longest)
{
    LcRandom random = lc_random_new(longest, "frame", n_intervals);
    g_autoptr(GArray) owners = g_array_new(false, true, sizeof(uint32_t)); /* of each site, or 0 */
    LcSamplingFrame frame = {0};
    for (uint32_t s = 1; s <= n_intervals; s++) {
        g_array_set_size(owners, owners->len + (guint)lc_random_below(&random, 3));
        uint64_t length = 1 + lc_random_below(&random, longest);
        g_assert_true(
            lc_frame_add(&frame, owners->len, length, (LcVariantLinks){.count = s}, NULL));
        while (length-- > 0)
            g_array_append_val(owners, s);
    }
    g_array_set_size(owners, owners->len + 2);
    g_assert_true(lc_frame_finish(&frame, NULL));
    uint64_t index = 0;
    for (LcSite site = 0; site < owners->len; site++) {
        uint32_t owner = g_array_index(owners, uint32_t, site);
        g_assert_cmpuint(lc_frame_lower_bound(&frame, site), ==, index);
        g_assert_cmpuint(lc_frame_links_at(&frame, site).count, ==, owner);
        if (owner)
            g_assert_cmpuint(lc_frame_site(&frame, index++), ==, site);
    }
    g_assert_cmpuint(frame.size, ==, index);
    const LcFrameInterval *from = frame.intervals;
    for (LcSite site = 0; frame.size > 0 && site < owners->len; site += 1 + site % 7 * longest) {
        int64_t offset = 0; /* 0, -1, 1, -2, 2 and so on */
        LcSite nearest = site;
        while (nearest >= owners->len || !g_array_index(owners, uint32_t, nearest)) {
            offset = offset < 0 ? -offset : -offset - 1;
            nearest = site + (LcSite)offset;
        }
        g_assert_cmpuint(lc_frame_site(&frame, lc_frame_nearest(&frame, site, &from)), ==, nearest);
    }
    lc_frame_clear(&frame);
}

static void test_sites_and_indexes_agree(void)
{
    for (uint32_t n_intervals = 0; n_intervals < 200; n_intervals += 1 + n_intervals / 4)
        for (uint64_t longest = 1; longest < 300; longest *= 2)
            check_frame(n_intervals, longest);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sampling-frame/sites-and-indexes-agree", test_sites_and_indexes_agree);
    return g_test_run();
}
