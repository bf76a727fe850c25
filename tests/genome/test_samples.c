#include "locinet/samples.h"

#define SAMPLES(name, ...)                                                                         \
    (&(LcSamples){name, (LcSampleId[]){__VA_ARGS__},                                               \
                  sizeof((LcSampleId[]){__VA_ARGS__}) / sizeof(LcSampleId)})

/* The rows as text, with "-" for none; or else the message. */
static void expect_join(const LcSamples *genotyped, const LcSamples *table, bool may_be_empty,
                        const char *expected)
{
    g_autoptr(LcReport) report = lc_report_new();
    g_autoptr(GError) error = NULL;
    g_autofree uint32_t *rows = lc_samples_join(genotyped, table, may_be_empty, report, &error);
    g_autoptr(GString) text = g_string_new(error ? error->message : "");
    for (uint32_t i = 0; rows && i < genotyped->count; i++)
        g_string_append_c(text, (char)(rows[i] == LC_NONE ? '-' : '0' + rows[i]));
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_join(void)
{
    const LcSamples *families = SAMPLES("a.fam", {"f", "1"}, {"g", "1"}, {"g", "2"});
    expect_join(families, SAMPLES("t", {"g", "2"}, {"g", "1"}, {"h", "1"}), false, "-10");
    expect_join(SAMPLES("a.vcf", {NULL, "007"}, {NULL, "7"}), SAMPLES("t", {"f", "7"}), false,
                "-0");
    expect_join(SAMPLES("a.fam", {"0", "b"}, {"0", "a"}), SAMPLES("t", {"a", "a"}, {"b", "b"}),
                false, "10");
    expect_join(SAMPLES("a.fam", {"a b", "c"}), SAMPLES("t", {"a", "b c"}), true, "-");
}

static void test_refusals(void)
{
    expect_join(SAMPLES("a.fam", {"f", "1"}, {"g", "1"}), SAMPLES("t", {NULL, "1"}), false,
                "a.fam has the IID '1' twice, and t has no FID to tell the two apart");
    expect_join(SAMPLES("a.fam", {"f", "1"}, {"f", "1"}), SAMPLES("t", {"f", "1"}), false,
                "a.fam has the sample FID 'f' IID '1' twice");
    expect_join(SAMPLES("a.fam", {"0", "a_b"}), SAMPLES("t", {"a", "b"}), false,
                "no sample id is shared: a.fam has 1, such as FID '0' IID 'a_b'; t has 1, such as "
                "FID 'a' IID 'b'");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/samples/join", test_join);
    g_test_add_func("/samples/refusals", test_refusals);
    return g_test_run();
}
