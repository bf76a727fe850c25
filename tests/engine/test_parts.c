#include "staged_job.h"

#include "engine/parts.h"

#include <glib/gstdio.h>

enum {
    NEEDED_UNITS = 8,
    DIVISIBLE_UNITS = 29,
    CONCLUDING_UNITS = 3,
    DECIDING_UNITS = 3, /* in the first waves */
    LATER_WAVES = 2 * (STAGED_WAVES - 1),
    WAVE_UNITS = 9,
};

static char *folder;

static size_t write_part(const char *path, LcPart part, size_t max_merges)
{
    Staged staged = {0};
    g_autoptr(json_t) spec = json_object();
    g_assert_true(staged_run(&staged, lc_part_writer_new(path, part, spec), max_merges, NULL));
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

/* Runs a stage and its merge, and moves on to the next. Each part breaks off once, after `n_merged`
 * merges. Returns how many units were computed. */
static size_t run_stage(Staged *staged, LcStage *stage, size_t count, double seconds,
                        size_t n_merged)
{
    g_autoptr(json_t) spec = json_object();
    size_t n_computed = 0;
    for (LcPart part = {1, count}; part.number <= count; part.number++) {
        g_assert_false(lc_part_is_whole(*stage, part.number, NULL));
        for (int try = 0; try < 2; try++) {
            LcUnitStore *writer = lc_stage_writer_new(*stage, part, spec, NULL, seconds);
            g_assert_true(staged_run(staged, writer, try ? SIZE_MAX : n_merged, NULL));
            n_computed += staged->n_computed;
        }
        g_assert_true(lc_part_is_whole(*stage, part.number, NULL));
    }
    g_assert_true(staged_run(staged, lc_stage_reader_new(*stage), SIZE_MAX, NULL));
    stage->first_phase = staged->awaited_phase;
    return n_computed + staged->n_computed;
}

static void assert_result_and_clear(const Staged *staged)
{
    Staged whole = {.has_waves = true};
    g_assert_true(staged_run(&whole, NULL, SIZE_MAX, NULL));
    g_assert_cmpuint(staged->result, ==, whole.result);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
}

/* `counts` has the parts of each stage. Returns the number of stages. */
static size_t run_in_stages(const size_t *counts, double seconds, size_t n_merged)
{
    Staged staged = {.has_waves = true};
    LcStage stage = {folder};
    size_t n_stages = 0, n_computed = 0;
    do {
        g_assert_cmpuint(n_stages, <=, LATER_WAVES);
        n_computed += run_stage(&staged, &stage, counts[n_stages++], seconds, n_merged);
    } while (stage.first_phase > 0);
    assert_result_and_clear(&staged);
    size_t once = counts[0] * NEEDED_UNITS + DIVISIBLE_UNITS + LATER_WAVES * WAVE_UNITS +
                  STAGED_WAVES * DECIDING_UNITS + CONCLUDING_UNITS;
    g_assert_cmpuint(n_computed, >=, once);
    g_assert_cmpuint(n_computed, <=, once + counts[0] * MIN(n_merged, NEEDED_UNITS));
    return n_stages;
}

static void test_waves_run_in_stages_and_compute_each_unit_once(void)
{
    static const size_t COUNTS[][1 + LATER_WAVES] = {{1, 2, 3, 2, 12}, {4, 1, 6, 1, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++)
        for (size_t n_merged = 0; n_merged < 40; n_merged += 7)
            g_assert_cmpuint(run_in_stages(COUNTS[i], 0, n_merged), ==, 1 + LATER_WAVES);
}

static void test_a_lone_part_takes_the_waves_that_fit_its_time(void)
{
    static const size_t COUNTS[1 + LATER_WAVES] = {3, 1, 1, 1, 1};
    g_assert_cmpuint(run_in_stages(COUNTS, 1, 0), ==, 1 + LATER_WAVES);
    g_assert_cmpuint(run_in_stages(COUNTS, 2, 0), ==, 1 + LATER_WAVES / 2);
    for (size_t n_merged = 0; n_merged < 100; n_merged += 7)
        g_assert_cmpuint(run_in_stages(COUNTS, LATER_WAVES, n_merged), ==, 2);
}

static void test_what_an_earlier_stage_has_lost_is_computed_again(void)
{
    for (size_t count = 1; count <= 2; count++) {
        Staged staged = {.has_waves = true};
        LcStage stage = {folder};
        run_stage(&staged, &stage, 3, 0, 0);
        g_autofree char *lost = g_build_filename(folder, "part-3", NULL);
        g_assert_cmpint(g_remove(lost), ==, 0);
        for (size_t n_stages = 0; stage.first_phase > 0; n_stages++) {
            g_assert_cmpuint(n_stages, <, 10);
            run_stage(&staged, &stage, count, 0, 0);
        }
        assert_result_and_clear(&staged);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    folder = g_dir_make_tmp(NULL, NULL);
    g_test_add_func("/parts/shares", test_any_number_of_parts_computes_each_unit_once);
    g_test_add_func("/parts/resume", test_a_part_goes_on_from_any_unit);
    g_test_add_func("/parts/waves", test_waves_run_in_stages_and_compute_each_unit_once);
    g_test_add_func("/parts/lone", test_a_lone_part_takes_the_waves_that_fit_its_time);
    g_test_add_func("/parts/lost", test_what_an_earlier_stage_has_lost_is_computed_again);
    int status = g_test_run();
    g_rmdir(folder);
    return status;
}
