#include "fixture.h"

#include "server/store/tokens.h"

#include <ftw.h>
#include <stdio.h>

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

static void remove_folder(void *path)
{
    g_assert_no_errno(nftw(path, remove_entry, 1, FTW_DEPTH | FTW_PHYS));
    g_free(path);
}

LcStore *open_test_store(LcUser *admin)
{
    /* The name needs escaping in an SQLite URI. */
    char *path = g_dir_make_tmp("locinet 100%? XXXXXX", NULL);
    g_assert_nonnull(path);
    g_test_queue_destroy(remove_folder, path);
    g_autofree char *token_path = g_build_filename(path, "admin.token", NULL);
    g_autoptr(GError) error = NULL;
    LcStore *store = lc_store_open(path, &error);
    g_assert_no_error(error);
    g_autofree char *token = NULL;
    g_assert_true(lc_users_ensure_admin(store, NULL));
    g_assert_true(g_file_get_contents(token_path, &token, NULL, NULL));
    g_assert_true(lc_users_authenticate(store, g_strchomp(token), admin, NULL));
    return store;
}

bool has_files(const LcStore *store, LcArea area, const char *id)
{
    g_autofree char *path = lc_store_path(store, area, id);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}
