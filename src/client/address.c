#include "client/address.h"

#include "base/loopback.h"

#include <arpa/inet.h>
#include <string.h>

/* libcurl takes "localhost" for loopback without asking a name server. */
static bool names_loopback(const char *host)
{
    struct sockaddr_in v4 = {.sin_family = AF_INET};
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6};
    if (inet_pton(AF_INET, host, &v4.sin_addr) == 1)
        return lc_is_loopback((struct sockaddr *)&v4);
    if (inet_pton(AF_INET6, host, &v6.sin6_addr) == 1)
        return lc_is_loopback((struct sockaddr *)&v6);
    return g_ascii_strcasecmp(host, "localhost") == 0;
}

/* No message repeats the URL, which may hold a secret. */
static bool check(GUri *uri, GError **error)
{
    const char *host = uri ? g_uri_get_host(uri) : NULL;
    bool is_plain = host && g_str_equal(g_uri_get_scheme(uri), "http");
    if (!host || !*host || !(is_plain || g_str_equal(g_uri_get_scheme(uri), "https")))
        return lc_fail(error, LC_ERROR_USAGE,
                       "the server must be a URL such as https://HOST or http://127.0.0.1:8750");
    if (g_uri_get_userinfo(uri) || g_uri_get_query(uri) || g_uri_get_fragment(uri))
        return lc_fail(error, LC_ERROR_USAGE,
                       "the server's URL must have no '@', '?' or '#'; a token goes in "
                       "LOCINET_TOKEN or in a --token-file");
    if (is_plain && !names_loopback(host))
        return lc_fail(error, LC_ERROR_USAGE,
                       "plain HTTP would show the token and the data on the way to %s; use "
                       "https://, or an SSH tunnel to 127.0.0.1",
                       host);
    return true;
}

char *lc_server_address(const char *url, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
    if (!check(uri, error))
        return NULL;
    char *address = g_uri_to_string(uri);
    for (char *end = address + strlen(address) - 1; *end == '/'; end--)
        *end = '\0';
    return address;
}
