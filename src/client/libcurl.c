#include "client/libcurl.h"

#include <dlfcn.h>

LcCurl lc_curl;

bool lc_curl_load(GError **error)
{
    /* Debian has a name of its own for the build that uses GnuTLS. */
    void *library = dlopen("libcurl-gnutls.so.4", RTLD_NOW);
    library = library ? library : dlopen("libcurl.so.4", RTLD_NOW);
    bool is_loaded = library != NULL;
#define LOAD(name) is_loaded = is_loaded && (lc_curl.name = dlsym(library, "curl_" #name));
    LC_CURL_FUNCTIONS(LOAD)
    return is_loaded ||
           lc_fail(error, LC_ERROR_SYSTEM, "talking to a server needs libcurl: %s", dlerror());
}
