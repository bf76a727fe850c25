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
        staged_run(&staged, lc_part_writer_new(path, part, spec, NULL, NULL), max_merges, NULL));
    g_assert_cmpuint(staged.result, ==, 0);
    return staged.n_computed;
}

static void assert_merges_and_remove(GPtrArray *paths)
{
    Staged whole = {0}, merged = {0};
    LcUnitStore *parts = lc_parts_reader_new((char **)paths->pdata, NULL, NULL, NULL, NULL);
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

/* Each part breaks off once in each stage, after `n_merged` merges. */
static void run_in_stages(size_t count, size_t n_merged)
{
    Staged whole = {.has_waves = true}, staged = whole;
    g_assert_true(staged_run(&whole, NULL, SIZE_MAX, NULL));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, true);
    while (paths->len < count)
        add_path(paths);
    g_autofree char *decisions = g_build_filename(folder, "decisions", NULL);
    LcStageFiles files = {decisions, paths->pdata[0]};
    g_autoptr(json_t) spec = json_object();
    size_t n_stages = 0, n_computed = 0;
    do {
        for (size_t i = 0; i < 2 * count; i++) {
            const char *path = paths->pdata[i / 2];
            g_assert_true(i % 2 == 1 || !lc_part_is_whole(path, decisions, NULL));
            LcUnitStore *writer =
                lc_part_writer_new(path, (LcPart){i / 2 + 1, count}, spec, NULL, &files);
            g_assert_true(staged_run(&staged, writer, i % 2 ? SIZE_MAX : n_merged, NULL));
            g_assert_true(i % 2 == 0 || lc_part_is_whole(path, decisions, NULL));
            n_computed += staged.n_computed;
        }
        LcUnitStore *parts =
            lc_parts_reader_new((char **)paths->pdata, decisions, NULL, NULL, NULL);
        g_assert_nonnull(parts);
        g_assert_true(staged_run(&staged, parts, SIZE_MAX, NULL));
        g_assert_cmpuint(++n_stages, <, 10);
    } while (staged.was_handed_over);
    g_assert_cmpuint(staged.result, ==, whole.result);
    g_assert_cmpuint(n_stages, ==, 1 + 2 * (STAGED_WAVES - 1));
    size_t once = count * NEEDED_UNITS + DIVISIBLE_UNITS + (STAGED_WAVES - 1) * (size_t)(9 + 9);
    g_assert_cmpuint(n_computed, >=, once);
    g_assert_cmpuint(n_computed, <=, once + count * MIN(n_merged, NEEDED_UNITS));
    g_ptr_array_add(paths, g_strconcat(decisions, ".draft", NULL));
    g_ptr_array_add(paths, g_steal_pointer(&decisions));
    for (guint i = 0; i < paths->len; i++)
        g_remove(paths->pdata[i]);
}

static void test_waves_run_in_stages_and_compute_each_unit_once(void)
{
    for (size_t count = 1; count <= 16; count *= 4)
        for (size_t n_merged = 0; n_merged < 40; n_merged += 3)
            run_in_stages(count, n_merged);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    folder = g_dir_make_tmp(NULL, NULL);
    g_test_add_func("/parts/shares", test_any_number_of_parts_computes_each_unit_once);
    g_test_add_func("/parts/resume", test_a_part_goes_on_from_any_unit);
    g_test_add_func("/parts/waves", test_waves_run_in_stages_and_compute_each_unit_once);
    int status = g_test_run();
    g_rmdir(folder);
    return status;
}
