#include "fixture.h"

LcStore *open_test_store(LcUser *admin)
{
    /* The name needs escaping in an SQLite URI. */
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), "state 100%?", NULL);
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
