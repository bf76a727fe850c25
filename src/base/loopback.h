/* The one rule for where a token may travel without TLS, which the daemon and its client share. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

/* Whether an IPv4 or IPv6 address is in 127.0.0.0/8 or is ::1. */
bool lc_is_loopback(const struct sockaddr *address);
