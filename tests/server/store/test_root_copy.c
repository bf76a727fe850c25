/* What a test over HTTP cannot time: a file that changes between its opening and its copy. */
#include "fixture.h"
#include "server/service/problem.h"
#include "server/store/root_copy.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef void (*Change)(const char *path);

/* Gives the error of copying a file of 4 bytes, if `change` comes after it has been opened. */
static GError *copy_after(Change change)
{
    LcUser admin;
    g_autoptr(LcStore) store = open_test_store(&admin);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "hits.txt", NULL);
    g_assert_true(g_file_set_contents(path, "rs1\n", -1, NULL));
    g_autoptr(json_t) settings = json_pack("{s:[s]}", folder, LC_EVERY_GROUP);
    g_autoptr(LcDataRoots) roots = lc_data_roots_new(settings, NULL);
    g_autoptr(json_t) user = lc_users_find(store, admin.name, NULL);
    g_autoptr(json_t) paths = json_pack("[s]", path);
    GArray *files = lc_data_roots_open(roots, user, LC_KIND_VARIANTS, paths, NULL);
    g_autoptr(LcRootCopy) root_copy = lc_root_copy_new(store, files, NULL);

    change(path);
    GError *error = NULL;
    if (lc_root_copy_step(root_copy, &error)) {
        g_assert_true(lc_staging_publish(lc_root_copy_files(root_copy), LC_AREA_DATASETS, NULL));
        g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, "rs1\n", -1);
        const json_t *copy = json_array_get(lc_staging_files(lc_root_copy_files(root_copy)), 0);
        g_assert_cmpstr(lc_text_at(copy, "sha256"), ==, checksum);
    }
    g_assert_no_errno(unlink(path));
    g_assert_no_errno(rmdir(folder));
    return error;
}

static void shrink(const char *path)
{
    g_assert_no_errno(truncate(path, 2));
}

static void grow(const char *path)
{
    g_assert_no_errno(truncate(path, 8));
}

static void touch(const char *path)
{
    g_assert_no_errno(utimensat(AT_FDCWD, path, (struct timespec[]){{1}, {1}}, 0));
}

static void swap_for_link(const char *path)
{
    g_assert_no_errno(unlink(path));
    g_assert_no_errno(symlink("elsewhere", path));
}

static void test_changed_file_is_refused(void)
{
    const Change changes[] = {shrink, grow, touch};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GError) error = copy_after(changes[i]);
        g_assert_error(error, LC_REFUSAL, LC_CONFLICT);
    }
}

static void test_swapped_file_is_not_followed(void)
{
    g_autoptr(GError) error = copy_after(swap_for_link);
    g_assert_no_error(error);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/root-copy/changed-file", test_changed_file_is_refused);
    g_test_add_func("/root-copy/swapped-file", test_swapped_file_is_not_followed);
    return g_test_run();
}
