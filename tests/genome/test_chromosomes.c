#include "locinet/builds.h"
#include "locinet/chromosomes.h"

#define TO_19 "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 "
#define TO_22 TO_19 "20 21 22 "
#define TO_29 TO_22 "23 24 25 26 27 28 29 "

static LcNames *names_of(const char *list)
{
    LcNames *names = lc_names_new();
    g_auto(GStrv) words = g_strsplit(list, " ", 0);
    for (char **word = words; *word; word++)
        lc_names_add(names, *word);
    return names;
}

static void test_match(void)
{
    /* `expected` has the partners of the last names of `from`, with "-" for none. */
    static const struct {
        const char *from, *to, *expected;
    } CASES[] = {
        {"chr1 Chr02 chrM chr1H scaffold_7", "2 1 MT 1H 7", "1 2 MT 1H -"},
        {"4 9 10 17", "IV IX X Mito", "IV IX X -"},
        {"chrIX chrX chrM", "9 10 MT", "9 10 MT"},
        {"chrIX 23", "IX X", "IX X"},
        {"X", "IX X", "X"},
        {"IX X", "chrX", "- chrX"},
        {"1 5 10 23", "I II V X", "I V - X"},
        {TO_22 "23 24 25 26", TO_22 "X Y MT", "22 X Y X MT"},
        {TO_22 "X Y chrM", TO_22 "23 24 26", "22 23 24 26"},
        {"PAR1 XY", "chrX chrY", "chrX chrX"},
        {"21 23", "21 X", "21 X"},
        {TO_29 "30", TO_29 "X", "23 24 25 26 27 28 29 X"},
        {"23 29", "1 X", "- -"},
        {TO_19 "20", TO_19 "X", "19 X"},
        {TO_22 "23", TO_19 "X", "19 - - - X"},
        {"NC_000021.9 NC_000023.11 NC_001136.10 NT_1.1", "chr21 chrX chr4", "chr21 chrX chr4 -"},
        {TO_19 "20 21 22 24", TO_19 "20 X Y MT", "20 X Y MT"},
        {TO_19 "20 21 22 24", TO_19 "20 X", "20 X - -"},
        {TO_19 "23 24 26", TO_19 "X Y MT", "19 X Y MT"},
        {TO_22 "23", TO_19 "20 X", "20 - - X"},
        {TO_22 "23 24 25 26", "2 6 X MT", "- - - -"},
        {TO_22 "23 24 25 26", "2 22 X MT", "22 - - - -"},
        {TO_22 "23 25 26", "2 6 X MT", "X X MT"},
        {"PAR1", TO_22 "23", "23"},
        {"1 chr1", "chr1 1", "chr1 chr1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_test_message("%s to %s", CASES[i].from, CASES[i].to);
        g_autoptr(LcNames) from = names_of(CASES[i].from);
        g_autoptr(LcNames) to = names_of(CASES[i].to);
        g_auto(GStrv) expected = g_strsplit(CASES[i].expected, " ", 0);
        g_autofree uint32_t *partners = lc_chromosomes_match(from, to);
        const uint32_t *last = partners + lc_names_count(from) - g_strv_length(expected);
        for (size_t j = 0; expected[j]; j++)
            g_assert_cmpstr(last[j] == LC_NONE ? "-" : lc_names_get(to, last[j]), ==, expected[j]);
    }
}

static void test_builds_in_text(void)
{
    g_assert_cmpstr(lc_build_find("file:///ref/human_g1k_v37.fasta"), ==, "GRCh37");
    g_assert_cmpstr(lc_build_find("#!genome-build GRCh38.p14"), ==, "GRCh38");
    g_assert_cmpstr(lc_build_find("SGD R64-1-1"), ==, "R64");
    g_assert_null(lc_build_find("release 38"));
    g_assert_null(lc_build_find("/lab38/ref.fa"));
    g_assert_null(lc_build_find("hg19 lifted to hg38"));
}

static void test_typed_builds(void)
{
    static const char *const SAME[][2] = {
        {"GRCh38/hg38", "b38"},        {"GRCh 38", "hg38"},
        {"hg19 (GRCh37)", "Build 37"}, {"S288C", "R64-1-1"},
        {"grch_37.p13", " hg-19 "},    {"T2T-CHM13v2.0", "hs1"},
        {"TAIR 10", "tair10.1"},       {"Sscrofa 11.1", "sscrofa11.1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(SAME); i++)
        g_assert_true(lc_builds_agree(SAME[i][0], SAME[i][1]) &&
                      lc_builds_agree(SAME[i][1], SAME[i][0]));
    g_assert_false(lc_builds_agree("GRCh 38", "GRCh 37"));
    g_assert_false(lc_build_is_known("GRCh38/hg19"));
    g_assert_false(lc_build_is_known("S288C R63"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chromosomes/match", test_match);
    g_test_add_func("/chromosomes/builds-in-text", test_builds_in_text);
    g_test_add_func("/chromosomes/typed-builds", test_typed_builds);
    return g_test_run();
}
