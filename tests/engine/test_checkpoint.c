#include "staged_job.h"

#include "engine/checkpoint.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

enum {
    MIB = 1 << 20,
    SUMMED_UNITS = 5
};

static char *folder;
static size_t n_given_up;

/* Returns the size of what there was. */
static size_t clear_folder(void)
{
    size_t bytes = 0;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        g_assert_cmpint(g_stat(path, &status), ==, 0);
        bytes += (size_t)status.st_size;
        g_remove(path);
    }
    g_rmdir(folder);
    return bytes;
}

static void count_giving_up(const char *where G_GNUC_UNUSED, const GError *cause G_GNUC_UNUSED)
{
    n_given_up++;
}

static void run_with(Staged *staged, LcCheckpointOptions options, size_t max_merges)
{
    options.given_up = count_giving_up;
    g_assert_true(staged_run(staged, lc_checkpoint_new(folder, options), max_merges, NULL));
}

static void run(Staged *staged, size_t max_merges)
{
    run_with(staged, (LcCheckpointOptions){0}, max_merges);
}

static void assert_has_right_result(const Staged *staged)
{
    Staged undisturbed = {.seed = staged->seed, .has_waves = staged->has_waves};
    g_assert_true(staged_run(&undisturbed, NULL, SIZE_MAX, NULL));
    g_assert_true(staged->has_waves || undisturbed.n_computed == STAGED_UNITS);
    g_assert_cmpuint(staged->result, ==, undisturbed.result);
}

static void test_a_job_goes_on_from_any_unit(void)
{
    for (size_t n_merged = 0; n_merged <= STAGED_UNITS; n_merged++) {
        Staged staged = {0};
        run(&staged, n_merged);
        run(&staged, SIZE_MAX);
        assert_has_right_result(&staged);
        size_t n_saved = n_merged < SUMMED_UNITS ? 0 : n_merged;
        g_assert_cmpuint(staged.n_computed, ==, STAGED_UNITS - n_saved);
        clear_folder();
    }
}

static void test_waves_go_on_from_any_unit(void)
{
    Staged whole = {.has_waves = true};
    g_assert_true(staged_run(&whole, NULL, SIZE_MAX, NULL));
    for (size_t n_merged = SUMMED_UNITS; n_merged <= whole.n_computed; n_merged++) {
        Staged staged = {.has_waves = true};
        run(&staged, n_merged);
        run(&staged, SIZE_MAX);
        g_assert_cmpuint(staged.result, ==, whole.result);
        g_assert_cmpuint(staged.n_computed, ==, whole.n_computed - n_merged);
        clear_folder();
    }
}

static void test_any_series_of_crashes_and_losses(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        Staged staged = {.has_waves = round % 3 == 0};
        while (staged.result == 0) {
            run(&staged, (size_t)g_rand_int_range(random, 0, staged.has_waves ? 100 : 50));
            const char *name = g_rand_boolean(random) ? "working" : "lasting";
            g_autofree char *path = g_build_filename(folder, name, NULL);
            GStatBuf status;
            if (g_rand_boolean(random) && g_stat(path, &status) == 0 && status.st_size > 0)
                g_assert_no_errno(truncate(path, g_rand_int_range(random, 0, (int)status.st_size)));
        }
        assert_has_right_result(&staged);
        clear_folder();
    }
}

static void test_the_checkpoint_of_another_job_is_not_used(void)
{
    run(&(Staged){.seed = 1}, 35);
    Staged other = {.seed = 2};
    run(&other, SIZE_MAX);
    assert_has_right_result(&other);
    g_assert_cmpuint(other.n_computed, ==, STAGED_UNITS);
    clear_folder();
}

static void test_a_quick_job_writes_nothing(void)
{
    run_with(&(Staged){0}, (LcCheckpointOptions){.grace_seconds = 1000}, SIZE_MAX);
    g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
}

static void test_large_outputs_are_kept_only_while_needed(void)
{
    Staged staged = {.padding = MIB};
    run(&staged, 30); /* to the end of the first concluding phase */
    run(&staged, SIZE_MAX);
    assert_has_right_result(&staged);
    g_assert_cmpuint(staged.n_computed, ==, STAGED_UNITS - 30);
    g_assert_cmpuint(clear_folder() / MIB, ==, 9); /* the last divisible phase alone */
}

static void test_a_job_outlasts_its_checkpoint(void)
{
    Staged staged = {0};
    run_with(&staged, (LcCheckpointOptions){.min_free_bytes = UINT64_MAX}, SIZE_MAX);
    assert_has_right_result(&staged);
    g_assert_cmpuint(n_given_up, ==, 1);

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    (void)signal(SIGXFSZ, SIG_IGN);
    staged.padding = MIB;
    run(&staged, 10);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)4 * MIB, before.rlim_max});
    run(&staged, SIZE_MAX);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_has_right_result(&staged);
    g_assert_cmpuint(n_given_up, ==, 2);
    g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *parent = g_dir_make_tmp(NULL, NULL);
    folder = g_build_filename(parent, "checkpoint", NULL);
    g_test_add_func("/checkpoint/resume", test_a_job_goes_on_from_any_unit);
    g_test_add_func("/checkpoint/series", test_any_series_of_crashes_and_losses);
    g_test_add_func("/checkpoint/foreign", test_the_checkpoint_of_another_job_is_not_used);
    g_test_add_func("/checkpoint/quick", test_a_quick_job_writes_nothing);
    g_test_add_func("/checkpoint/size", test_large_outputs_are_kept_only_while_needed);
    g_test_add_func("/checkpoint/full-disk", test_a_job_outlasts_its_checkpoint);
    g_test_add_func("/checkpoint/waves", test_waves_go_on_from_any_unit);
    int status = g_test_run();
    g_rmdir(parent);
    return status;
}
