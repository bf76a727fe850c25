#include "staged_job.h"

#include "engine/parts.h"

#include <glib/gstdio.h>

enum {
    NEEDED_UNITS = 8,
    DIVISIBLE_UNITS = 29,
    CONCLUDING_UNITS = 3,
};

static char *folder;

static size_t write_part(const char *path, LcPart part, size_t max_merges)
{
    Staged staged = {0};
    g_autoptr(json_t) spec = json_object();
    g_assert_true(
        staged_run(&staged, lc_part_writer_new(path, part, spec, NULL), max_merges, NULL));
    g_assert_cmpuint(staged.result, ==, 0);
    return staged.n_computed;
}

static void assert_merges_and_remove(GPtrArray *paths)
{
    Staged whole = {0}, merged = {0};
    LcUnitStore *parts = lc_parts_reader_new((char **)paths->pdata, NULL, NULL, NULL);
    g_assert_nonnull(parts);
    g_assert_true(staged_run(&whole, NULL, SIZE_MAX, NULL));
    g_assert_true(staged_run(&merged, parts, SIZE_MAX, NULL));
    g_assert_cmpuint(merged.result, ==, whole.result);
    g_assert_cmpuint(merged.n_computed, ==, CONCLUDING_UNITS);
    for (guint i = 0; i < paths->len; i++)
        g_remove(paths->pdata[i]);
}

static const char *add_path(GPtrArray *paths)
{
    g_ptr_array_insert(paths, 0, g_strdup_printf("%s/%u", folder, paths->len));
    return paths->pdata[0];
}

static void test_any_number_of_parts_computes_each_unit_once(void)
{
    for (size_t count = 1; count <= 32; count += 1 + count / 4) {
        g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, true);
        size_t n_computed = 0;
        for (size_t number = 1; number <= count; number++)
            n_computed += write_part(add_path(paths), (LcPart){number, count}, SIZE_MAX);
        g_assert_cmpuint(n_computed, ==, count * NEEDED_UNITS + DIVISIBLE_UNITS);
        assert_merges_and_remove(paths);
    }
}

static void test_a_part_goes_on_from_any_unit(void)
{
    for (size_t n_merged = 0; n_merged < 25; n_merged++) {
        g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, true);
        size_t n_computed = 0;
        for (size_t number = 1; number <= 2; number++) {
            const char *path = add_path(paths);
            n_computed += write_part(path, (LcPart){number, 2}, n_merged);
            n_computed += write_part(path, (LcPart){number, 2}, SIZE_MAX);
        }
        g_assert_cmpuint(n_computed, <=, 4 * NEEDED_UNITS - 4 + DIVISIBLE_UNITS);
        assert_merges_and_remove(paths);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    folder = g_dir_make_tmp(NULL, NULL);
    g_test_add_func("/parts/shares", test_any_number_of_parts_computes_each_unit_once);
    g_test_add_func("/parts/resume", test_a_part_goes_on_from_any_unit);
    int status = g_test_run();
    g_rmdir(folder);
    return status;
}
