#include "locinet/links.h"
#include "locinet/random.h"

enum {
    N_SITES = 300,
    N_GENES = 7,
    N_TISSUES = 100,
    N_ADDED = 50000,
};

static void test_repeats_merge_in_order(void)
{
    static bool is_added[N_SITES][N_GENES][N_TISSUES];
    LcRandom random = lc_random_new(1, "links", 0);
    g_auto(LcLinks) links = {0};
    size_t n_left = 0;
    for (int i = 0; i < N_ADDED; i++) {
        uint64_t site = lc_random_below(&random, N_SITES);
        uint32_t gene = (uint32_t)lc_random_below(&random, N_GENES);
        uint32_t tissue = (uint32_t)lc_random_below(&random, N_TISSUES);
        n_left += !is_added[site][gene][tissue];
        is_added[site][gene][tissue] = true;
        g_assert_true(lc_links_add(&links, lc_eqtl_link(site, gene, tissue), NULL));
    }
    g_assert_true(lc_links_sort_and_merge(&links, NULL));
    g_assert_cmpuint(links.capacity, <, N_ADDED / 5);
    for (LcSite site = 0; site < N_SITES; site++) {
        LcVariantLinks span = lc_links_find(&links, site);
        for (uint32_t i = 0; i < span.count; i++) {
            g_assert_true(i == 0 || span.at[i - 1].gene <= span.at[i].gene);
            for (LcLink link = span.at[i]; link.tissues; n_left--) {
                bool *added = &is_added[site][link.gene][lc_link_pop_tissue(&link)];
                g_assert_true(*added);
                *added = false;
            }
        }
    }
    g_assert_cmpuint(n_left, ==, 0);
    g_assert_cmpuint(lc_links_find(&links, N_SITES).count, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/links/repeats-merge-in-order", test_repeats_merge_in_order);
    return g_test_run();
}
