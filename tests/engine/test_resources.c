#include "engine/resources.h"

#include "locinet/numerics.h"

#include <glib/gstdio.h>
#include <stdint.h>

static const size_t MB = 1000000;

static LcSystemLimits roomy_machine(void)
{
    return (LcSystemLimits){16, 64000 * MB, SIZE_MAX, SIZE_MAX, .stack_bytes = 8 * MB};
}

/* `files` has each one's path and text in turn. */
static LcSystemLimits limits_among(const char *const *files)
{
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    for (const char *const *file = files; *file; file += 2) {
        g_autofree char *path = g_build_filename(root, file[0], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
        g_assert_true(g_file_set_contents(path, file[1], -1, NULL));
    }
    LcSystemLimits limits = roomy_machine();
    lc_apply_control_group(root, &limits);
    g_assert_true(g_spawn_sync(NULL, (char *[]){"rm", "-r", root, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                               NULL, NULL, NULL, NULL, NULL, NULL));
    return limits;
}

static void test_control_groups_of_version_2(void)
{
    LcSystemLimits limits =
        limits_among((const char *[]){"proc/self/cgroup", "0::/slurm/job\n",               //
                                      "sys/fs/cgroup/slurm/memory.max", "500000000\n",     //
                                      "sys/fs/cgroup/slurm/cpu.max", "max 100000\n",       //
                                      "sys/fs/cgroup/slurm/job/memory.max", "max\n",       //
                                      "sys/fs/cgroup/slurm/job/cpu.max", "125000 50000\n", //
                                      "sys/fs/cgroup/other/memory.max", "1000\n", NULL});
    g_assert_cmpuint(limits.group_bytes, ==, 500 * MB);
    g_assert_cmpuint(limits.n_cores, ==, 3);
}

static void test_control_groups_of_version_1(void)
{
    LcSystemLimits limits = limits_among(
        (const char *[]){"proc/self/cgroup", "5:cpu,cpuacct:/job\n4:memory:/job\n0::/\n",       //
                         "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n", //
                         "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "300000000\n",       //
                         "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n",                  //
                         "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n",             //
                         "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n",          //
                         "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n", NULL});
    g_assert_cmpuint(limits.group_bytes, ==, 300 * MB);
    g_assert_cmpuint(limits.n_cores, ==, 2);
}

static void test_no_control_group_is_no_limit(void)
{
    LcSystemLimits limits = limits_among((const char *[]){NULL});
    g_assert_cmpuint(limits.group_bytes, ==, SIZE_MAX);
    g_assert_cmpuint(limits.n_cores, ==, 16);
}

static void test_a_budget_stays_under_its_control_group(void)
{
    LcSystemLimits limits = roomy_machine();
    g_assert_cmpuint(lc_fit_resources((LcResources){0}, limits).memory_budget, ==, 51200 * MB);
    limits.group_bytes = 1000 * MB;
    g_assert_cmpuint(lc_fit_resources((LcResources){0}, limits).memory_budget, ==, 800 * MB);
    size_t budget = lc_fit_resources((LcResources){0, 5000 * MB}, limits).memory_budget;
    g_assert_cmpuint(budget, >, 950 * MB);
    g_assert_cmpuint(budget, <, 980 * MB);
}

static void test_threads_and_budget_fit_the_addresses(void)
{
    LcSystemLimits limits = roomy_machine();
    for (limits.address_bytes = 0; limits.address_bytes < 6000 * MB; limits.address_bytes += MB) {
        for (int is_shared = 0; is_shared < 2; is_shared++) {
            LcResources fitted = lc_fit_resources((LcResources){16, 0, is_shared}, limits);
            size_t buffers = is_shared ? (fitted.max_workers - 1) * LC_BLAS_BUFFER_BYTES : 0;
            g_assert_cmpuint(fitted.worker_bytes, ==, is_shared ? 0 : LC_BLAS_BUFFER_BYTES);
            g_assert_cmpuint(fitted.n_workers, >=, limits.address_bytes > 5000 * MB ? 16 : 1);
            if (fitted.memory_budget > 0)
                g_assert_cmpuint(fitted.memory_budget + buffers + fitted.max_workers * 8 * MB, <,
                                 limits.address_bytes);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/resources/groups/2", test_control_groups_of_version_2);
    g_test_add_func("/resources/groups/1", test_control_groups_of_version_1);
    g_test_add_func("/resources/groups/none", test_no_control_group_is_no_limit);
    g_test_add_func("/resources/budget", test_a_budget_stays_under_its_control_group);
    g_test_add_func("/resources/addresses", test_threads_and_budget_fit_the_addresses);
    return g_test_run();
}
