/* The listening socket. */
#pragma once

#include "locinet/error.h"

/* Listens on HOST:PORT or [IPV6]:PORT, and returns the socket or -1. An address other than
 * loopback is refused unless clients get TLS, from the daemon or from a proxy. */
int lc_listen(const char *address, bool has_tls, GError **error);

/* SCHEME://HOST:PORT, with the port that the socket got. */
char *lc_listener_url(int listener, const char *scheme);
