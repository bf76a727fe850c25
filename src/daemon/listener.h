/* The listening socket. */
#pragma once

#include "locinet/error.h"

/* Listens on HOST:PORT or [IPV6]:PORT, and returns the socket or -1. Tokens travel in plain HTTP,
 * so an address other than loopback is refused unless a proxy provides TLS. */
int lc_listen(const char *address, bool is_behind_tls_proxy, GError **error);

/* http://HOST:PORT, with the port that the socket got. */
char *lc_listener_url(int listener);
