/* The addresses that a token may be sent to. */
#pragma once

#include "locinet/error.h"

/* `url` as a route's path can be appended to it; free it with g_free(). It is built anew from the
 * parts that were checked, so that libcurl cannot read another host into it. Fails with
 * LC_ERROR_USAGE unless it is HTTPS, or plain HTTP to loopback. */
char *lc_server_address(const char *url, GError **error);
