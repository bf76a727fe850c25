#include "client/address.h"

#include <string.h>

static void test_accepted(void)
{
    static const char *const CASES[][2] = {
        {"http://127.0.0.1:8750", "http://127.0.0.1:8750"},
        {"HTTP://127.8.9.10/", "http://127.8.9.10"},
        {"http://[::1]:8750//", "http://[::1]:8750"},
        {"http://LocalHost:80", "http://LocalHost:80"},
        {"https://server.invalid/locinet/", "https://server.invalid/locinet"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *address = lc_server_address(CASES[i][0], NULL);
        g_assert_cmpstr(address, ==, CASES[i][1]);
    }
}

static void test_refused(void)
{
    static const char *const URLS[] = {
        "http://server.invalid",
        "http://192.0.2.1",
        "http://[2001:db8::1]",
        "http://127.0.0.1.invalid",
        "http://localhost.invalid",
        "http://127.0.0.1@server.invalid",
        "http://127.0.0.1\\.invalid",
        "https://user:secret@server.invalid",
        "https://server.invalid/?token=secret",
        "https://server.invalid/#secret",
        "ftp://127.0.0.1",
        "file:///",
        "127.0.0.1:8750",
        "https://",
        "",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(URLS); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(lc_server_address(URLS[i], &error));
        g_assert_error(error, LC_ERROR, LC_ERROR_USAGE);
        g_assert_null(strstr(error->message, "secret"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/address/accepted", test_accepted);
    g_test_add_func("/address/refused", test_refused);
    return g_test_run();
}
