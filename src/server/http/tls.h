/* The server's certificate and key, which can be renewed while it serves. */
#pragma once

#include "locinet/error.h"

#include <microhttpd.h>
#include <time.h>

typedef struct LcTls LcTls;

/* Reads two PEM files: the certificate with its chain, and its key. Fails with LC_ERROR_USAGE. */
LcTls *lc_tls_new(const char *certificate_path, const char *key_path, GError **error);

/* Only after the last connection has closed. */
void lc_tls_free(LcTls *tls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcTls, lc_tls_free)

/* Reads the files again, for the connections to come. A failure changes nothing. */
bool lc_tls_renew(LcTls *tls, GError **error) LC_MUST_CHECK;

time_t lc_tls_expiry(LcTls *tls);

/* For MHD_OPTION_ARRAY, beside MHD_USE_TLS. */
const struct MHD_OptionItem *lc_tls_options(void);

/* Gives a new connection the present certificate, without which its handshake fails. */
void lc_tls_equip(LcTls *tls, struct MHD_Connection *connection);
