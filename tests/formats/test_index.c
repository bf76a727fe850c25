/* The index that a VCF leaves behind. */
#include "formats/index_file.h"
#include "formats/readers.h"

#include <glib/gstdio.h>
#include <jansson.h>
#include <unistd.h>

#define HEADER                                                                                     \
    "##fileformat=VCFv4.2\n##reference=hg19\n#"                                                    \
    "CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\n"
#define RECORDS "chr2\t5\trs1\tA\tG\t.\tq\t.\tGT\t0/1\t1\n0\t7\t.\tA\tG\t.\t.\t.\tGT\t0/.\t0/0\n"

typedef struct {
    LcFile file;
    char *index_path;
} Fixture;

static void set_up(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    char *folder = g_dir_make_tmp(NULL, NULL);
    fixture->file =
        (LcFile){g_build_filename(folder, "0", NULL), "a.vcf", "abc", .index_folder = folder};
    fixture->index_path = g_build_filename(folder, "abc.index", NULL);
    g_assert_true(g_file_set_contents(fixture->file.path, HEADER RECORDS, -1, NULL));
}

static void tear_down(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    g_unlink(fixture->file.path);
    g_unlink(fixture->index_path);
    g_assert_cmpint(g_rmdir(fixture->file.index_folder), ==, 0); /* so no draft is left */
    g_free(fixture->file.path);
    g_free(fixture->file.index_folder);
    g_free(fixture->index_path);
}

static void expect_genotypes(const LcFile *file)
{
    g_autoptr(LcReport) report = lc_report_new();
    g_autoptr(LcGenotypes) genotypes = lc_read_genotypes(file, 1, report, NULL);
    uint8_t calls[2];
    g_assert_true(genotypes->read_calls(genotypes->source, 0, 2, calls, NULL));
    g_assert_cmpint(calls[0] & 15, ==, LC_CALL_ONE | LC_CALL_TWO << 2);
    g_assert_cmpint(calls[1] & 15, ==, LC_CALL_MISSING | LC_CALL_ZERO << 2);
    g_assert_cmpstr(genotypes->samples.ids[1].individual, ==, "b");
    g_assert_cmpstr(genotypes->variants[0].id, ==, "rs1");
    g_assert_cmpint(genotypes->variants[0].position, ==, 5);
    g_assert_cmpstr(lc_names_get(genotypes->chromosomes, genotypes->variants[0].chromosome), ==,
                    "chr2");
    g_assert_cmpuint(genotypes->variants[1].chromosome, ==, LC_NONE);
    g_assert_cmpstr(genotypes->build, ==, "GRCh37");
    g_assert_cmpint(json_integer_value(
                        json_object_get(lc_report_summary(report), "half_calls_read_as_missing")),
                    ==, 1);
    g_assert_cmpuint(json_array_size(lc_report_warnings(report)), ==, 1);
}

static void test_is_used(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    expect_genotypes(&fixture->file);
    GStatBuf status;
    g_assert_cmpint(g_stat(fixture->index_path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
    g_assert_true(g_file_set_contents(fixture->file.path, HEADER "not parsed again", -1, NULL));
    expect_genotypes(&fixture->file);
}

static void test_is_remade(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    g_autoptr(LcIndexWriter) writer = lc_index_writer_new(&fixture->file, "calls 0", NULL);
    g_autoptr(FILE) outdated = lc_index_finish(writer, NULL);
    expect_genotypes(&fixture->file);
    g_assert_null(lc_index_open(&fixture->file, "calls 0"));
    g_assert_cmpint(truncate(fixture->index_path, 100), ==, 0);
    expect_genotypes(&fixture->file);
}

static void test_failure_leaves_none(Fixture *fixture, const void *unused G_GNUC_UNUSED)
{
    g_assert_true(g_file_set_contents(fixture->file.path, HEADER RECORDS "1\t9", -1, NULL));
    g_autoptr(LcReport) report = lc_report_new();
    g_assert_null(lc_read_genotypes(&fixture->file, 1, report, NULL));
    g_assert_false(g_file_test(fixture->index_path, G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/index/is-used", Fixture, NULL, set_up, test_is_used, tear_down);
    g_test_add("/index/is-remade", Fixture, NULL, set_up, test_is_remade, tear_down);
    g_test_add("/index/failure-leaves-none", Fixture, NULL, set_up, test_failure_leaves_none,
               tear_down);
    return g_test_run();
}
