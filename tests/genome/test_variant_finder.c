#include "locinet/variant_finder.h"

static void test_alleles(void)
{
    static const struct {
        const char *sought[2], *genotyped;
        LcAlleleFit fit;
    } CASES[] = {
        {{"A", "G"}, "A\tG", LC_ALLELES_SAME},
        {{"g", "a"}, "A\tG", LC_ALLELES_SAME},
        {{"G"}, "A\tG", LC_ALLELES_SAME},
        {{"A", "G"}, "0\tG", LC_ALLELES_SAME},
        {{"D", "d"}, "d\tD", LC_ALLELES_SAME},
        {{"T", "C"}, "A\tG", LC_ALLELES_RESPELLED},
        {{"AC", "T"}, "A\tGT", LC_ALLELES_RESPELLED},
        {{"TAA", "TA"}, "T\tTA", LC_ALLELES_RESPELLED},
        {{"-", "A"}, "T\tTA", LC_ALLELES_RESPELLED},
        {{"I", "D"}, "T\tTA", LC_ALLELES_UNKNOWN},
        {{"A", "G"}, "1\t2", LC_ALLELES_UNKNOWN},
        {{NULL}, "A\tG", LC_ALLELES_UNKNOWN},
        {{"A", "C"}, "A\tG", LC_ALLELES_DIFFER},
        {{"C"}, "A\tT", LC_ALLELES_DIFFER},
        {{"I", "D"}, "A\tG", LC_ALLELES_DIFFER},
        {{"T", "TC"}, "T\tTA", LC_ALLELES_DIFFER},
        {{"TA", "T"}, "T\tA", LC_ALLELES_DIFFER},
        {{"A", "G"}, "A,T\tG", LC_ALLELES_DIFFER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_test_message("case %zu", i);
        g_assert_cmpint(lc_alleles_fit(CASES[i].sought, CASES[i].genotyped), ==, CASES[i].fit);
    }
}

enum {
    A_G,
    A_C,
};

static LcNames *new_alleles(void)
{
    LcNames *alleles = lc_names_new();
    lc_names_add(alleles, "A\tG");
    lc_names_add(alleles, "A\tC");
    return alleles;
}

static LcNames *new_chromosomes(void)
{
    LcNames *chromosomes = lc_names_new();
    for (const char *const *name = (const char *[]){"1", "2", "X", "PAR1", NULL}; *name; name++)
        lc_names_add(chromosomes, *name);
    return chromosomes;
}

/* Each is sought after each, since the finder remembers where it was. */
static void test_hard_cases_in_any_order(void)
{
    static LcVariant variants[] = {
        {"rs1", 0, A_G, 100},     {"rs2", 0, A_G, 200}, {"rs2", 0, A_C, 200}, {".", 0, A_G, 300},
        {"rs5;rs6", 0, A_G, 400}, {"rs7", 0, A_G, 500}, {"rs8", 1, A_G, 100}, {"rs7", 1, A_G, 200},
        {"rs9", 1, A_G, 300},     {"rs9", 1, A_G, 300}, {".", 2, A_G, 900},   {".", 3, A_G, 50},
    };
    static const struct {
        LcSoughtVariant sought;
        LcFoundKind kind;
        uint32_t variant;
    } CASES[] = {
        {{"rs1", LC_NONE}, LC_FOUND_BY_ID, 0},
        {{"RS1:100:A:G", 0, 300}, LC_FOUND_BY_ID, 0},
        {{"rs99, rs1", LC_NONE}, LC_FOUND_BY_ID, 0},
        {{"rs1", 1, 100}, LC_FOUND_BY_ID, 0},
        {{"rs1", 1, 999}, LC_FOUND_NOTHING},
        {{"rs1", 0, 100, {"A", "T"}}, LC_FOUND_OTHER_ALLELES},
        {{"rs2", 0, 200}, LC_FOUND_SEVERAL},
        {{"rs2", LC_NONE, 0, {"G", "A"}}, LC_FOUND_BY_ID, 1},
        {{NULL, 0, 200, {"G", "T"}}, LC_FOUND_BY_POSITION, 2},
        {{"rs4", 0, 300}, LC_FOUND_BY_POSITION, 3},
        {{".", LC_NONE}, LC_FOUND_NOTHING},
        {{"rs5", LC_NONE}, LC_FOUND_BY_ID, 4},
        {{"rs7", LC_NONE}, LC_FOUND_SEVERAL},
        {{"rs7", 1, 200}, LC_FOUND_BY_ID, 7},
        {{"rs7", 0, 777}, LC_FOUND_BY_ID, 5},
        {{"rs9", LC_NONE}, LC_FOUND_BY_ID, 8},
        {{"rs10", LC_NONE}, LC_FOUND_NOTHING},
        {{"rs10", 0, 250}, LC_FOUND_NOTHING},
        {{"rs1", 0, 100}, LC_FOUND_BY_ID, 0},
        {{NULL, 2, 50}, LC_FOUND_BY_POSITION, 11},
        {{NULL, 3, 900}, LC_FOUND_BY_POSITION, 10},
        {{NULL, 1, 50}, LC_FOUND_NOTHING},
    };
    g_autoptr(LcNames) alleles = new_alleles(), chromosomes = new_chromosomes();
    LcGenotypes panel = {.variants = variants,
                         .n_variants = G_N_ELEMENTS(variants),
                         .chromosomes = chromosomes,
                         .alleles = alleles};
    for (size_t pair = 0; pair < G_N_ELEMENTS(CASES) * G_N_ELEMENTS(CASES); pair++) {
        size_t i = pair / G_N_ELEMENTS(CASES);
        g_autoptr(LcVariantFinder) finder = lc_variant_finder_new(&panel, NULL);
        lc_variant_finder_find(finder, &CASES[pair % G_N_ELEMENTS(CASES)].sought);
        LcFound found = lc_variant_finder_find(finder, &CASES[i].sought);
        g_assert_cmpint(found.kind, ==, CASES[i].kind);
        if (found.kind <= LC_FOUND_BY_POSITION)
            g_assert_cmpuint(found.variant, ==, CASES[i].variant);
    }
}

/* Half of the variants have one id, which must cost no time and find none of them. */
static void test_many_variants(void)
{
    enum {
        COUNT = 1 << 14
    };
    g_autoptr(GStringChunk) ids = g_string_chunk_new(4096);
    g_autofree LcVariant *variants = g_new(LcVariant, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        g_autofree char *id = i % 2 ? g_strdup_printf("rs%u", i) : g_strdup("snp");
        variants[i] = (LcVariant){g_string_chunk_insert(ids, id), i % 3, A_G, 1 + i / 3};
    }
    g_autoptr(LcNames) alleles = new_alleles(), chromosomes = new_chromosomes();
    LcGenotypes panel = {
        .variants = variants, .n_variants = COUNT, .chromosomes = chromosomes, .alleles = alleles};
    g_autoptr(LcVariantFinder) finder = lc_variant_finder_new(&panel, NULL);
    for (uint32_t step = 0; step < COUNT; step++) {
        uint32_t i = step * 7919 % COUNT;
        LcSoughtVariant sought = {variants[i].id, variants[i].chromosome, variants[i].position};
        LcFound found = lc_variant_finder_find(finder, &sought);
        g_assert_cmpint(found.kind, <=, i % 2 ? LC_FOUND_BY_ID : LC_FOUND_BY_POSITION);
        g_assert_cmpuint(found.variant, ==, i);
    }
    g_assert_cmpint(lc_variant_finder_find(finder, &(LcSoughtVariant){"snp", LC_NONE}).kind, ==,
                    LC_FOUND_SEVERAL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/variant_finder/alleles", test_alleles);
    g_test_add_func("/variant_finder/hard_cases", test_hard_cases_in_any_order);
    g_test_add_func("/variant_finder/many", test_many_variants);
    return g_test_run();
}
