#include "server/http/tls.h"

#include "base/threads.h"
#include "server/service/log.h"

#include <errno.h>
#include <gnutls/x509.h>
#include <unistd.h>

#define PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-RSA:-SHA1"

typedef struct gnutls_certificate_credentials_st Credentials;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Credentials, gnutls_certificate_free_credentials)

struct LcTls {
    char *certificate_path;
    char *key_path;

    pthread_mutex_t mutex;
    /* The newest comes first. Open connections may use the others, which are small enough to keep.
     */
    GSList *credentials;
    time_t expiry;
};

/* GnuTLS does not say which file it could not read, or why. */
static bool check_readable(const char *setting, const char *path, GError **error)
{
    return access(path, R_OK) == 0 || lc_fail(error, LC_ERROR_USAGE, "cannot read %s %s: %s",
                                              setting, path, g_strerror(errno));
}

static Credentials *read_credentials(const LcTls *tls, GError **error)
{
    if (!check_readable("tls_certificate", tls->certificate_path, error) ||
        !check_readable("tls_key", tls->key_path, error))
        return NULL;
    g_autoptr(Credentials) credentials = NULL;
    int status = gnutls_certificate_allocate_credentials(&credentials);
    if (status >= 0)
        status = gnutls_certificate_set_x509_key_file(credentials, tls->certificate_path,
                                                      tls->key_path, GNUTLS_X509_FMT_PEM);
    if (status >= 0)
        return g_steal_pointer(&credentials);
    lc_fail(error, LC_ERROR_USAGE,
            "expected a PEM certificate in %s, and its key without a password in %s: %s",
            tls->certificate_path, tls->key_path, gnutls_strerror(status));
    return NULL;
}

static time_t expiry_of(Credentials *credentials)
{
    gnutls_x509_crt_t *chain = NULL;
    unsigned length = 0;
    if (gnutls_certificate_get_x509_crt(credentials, 0, &chain, &length) < 0)
        return 0;
    time_t expiry = gnutls_x509_crt_get_expiration_time(chain[0]);
    for (unsigned i = 0; i < length; i++)
        gnutls_x509_crt_deinit(chain[i]);
    gnutls_free(chain);
    return expiry;
}

bool lc_tls_renew(LcTls *tls, GError **error)
{
    Credentials *credentials = read_credentials(tls, error);
    if (!credentials)
        return false;
    LC_LOCKED(&tls->mutex);
    tls->credentials = g_slist_prepend(tls->credentials, credentials);
    tls->expiry = expiry_of(credentials);
    if (tls->expiry < time(NULL))
        lc_log_warning("the certificate %s has expired, so clients will refuse it",
                       tls->certificate_path);
    return true;
}

LcTls *lc_tls_new(const char *certificate_path, const char *key_path, GError **error)
{
    g_autoptr(LcTls) tls = g_new(LcTls, 1);
    *tls = (LcTls){.certificate_path = g_strdup(certificate_path), .key_path = g_strdup(key_path)};
    pthread_mutex_init(&tls->mutex, NULL);
    return lc_tls_renew(tls, error) ? g_steal_pointer(&tls) : NULL;
}

void lc_tls_free(LcTls *tls)
{
    if (!tls)
        return;
    g_slist_free_full(tls->credentials, (GDestroyNotify)gnutls_certificate_free_credentials);
    pthread_mutex_destroy(&tls->mutex);
    g_free(tls->certificate_path);
    g_free(tls->key_path);
    g_free(tls);
}

time_t lc_tls_expiry(LcTls *tls)
{
    LC_LOCKED(&tls->mutex);
    return tls->expiry;
}

/* libmicrohttpd starts only with a source of certificates, which cannot be changed later. It gets
 * an empty one, and lc_tls_equip() replaces that for each connection. */
static int find_no_certificate(void)
{
    return -1;
}

const struct MHD_OptionItem *lc_tls_options(void)
{
    static const struct MHD_OptionItem options[] = {
        {MHD_OPTION_HTTPS_PRIORITIES, 0, PRIORITIES},
        {MHD_OPTION_HTTPS_CERT_CALLBACK, 0, find_no_certificate},
        {MHD_OPTION_END},
    };
    return options;
}

void lc_tls_equip(LcTls *tls, struct MHD_Connection *connection)
{
    gnutls_session_t session =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session;
    LC_LOCKED(&tls->mutex);
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, tls->credentials->data);
}
