#include "daemon/listener.h"

#include "base/loopback.h"

#include <netdb.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct addrinfo Address;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Address, freeaddrinfo)

static Address *resolve(const char *address, GError **error)
{
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, NULL, NULL)) {
        lc_fail(error, LC_ERROR_USAGE, "cannot listen on '%s': expected HOST:PORT, such as %s",
                address, "127.0.0.1:8750");
        return NULL;
    }
    size_t n_brackets = address[0] == '[' && colon[-1] == ']' ? 1 : 0;
    g_autofree char *host =
        g_strndup(address + n_brackets, (size_t)(colon - address) - 2 * n_brackets);
    Address hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    Address *found = NULL;
    int status = getaddrinfo(host, colon + 1, &hints, &found);
    if (status != 0)
        lc_fail(error, LC_ERROR_USAGE, "cannot listen on %s: %s", address, gai_strerror(status));
    return found;
}

int lc_listen(const char *address, bool has_tls, GError **error)
{
    g_autoptr(Address) found = resolve(address, error);
    if (!found)
        return -1;
    if (!lc_is_loopback(found->ai_addr) && !has_tls) {
        lc_fail(error, LC_ERROR_USAGE,
                "%s is not a loopback address, so tokens and genotypes would cross the network "
                "unencrypted; set tls_certificate and tls_key, or put a TLS proxy in front and set "
                "behind_tls_proxy = true",
                address);
        return -1;
    }
    const int yes = 1;
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(listener, found->ai_addr, found->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    lc_fail_errno(error, "cannot listen on %s", address);
    if (listener >= 0)
        close(listener);
    return -1;
}

char *lc_listener_url(int listener, const char *scheme)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    getsockname(listener, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    return address.ss_family == AF_INET6 ? g_strdup_printf("%s://[%s]:%s", scheme, host, port)
                                         : g_strdup_printf("%s://%s:%s", scheme, host, port);
}
