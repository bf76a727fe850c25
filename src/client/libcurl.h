/* libcurl, loaded when it is first needed. Linking it and the 30 libraries behind it would double
 * the time that every local run takes to start. */
#pragma once

#include "locinet/error.h"

#include <curl/curl.h>

/* clang-format off */
#define LC_CURL_FUNCTIONS(X) \
    X(easy_cleanup) X(easy_getinfo) X(easy_header) X(easy_init) X(easy_perform) X(easy_reset) \
    X(easy_setopt) X(easy_strerror) X(mime_addpart) X(mime_data) X(mime_filedata) \
    X(mime_filename) X(mime_free) X(mime_init) X(mime_name) X(slist_append) X(slist_free_all)
/* clang-format on */

/* Each member is libcurl's function of that name, after `curl_`. */
typedef struct {
#define LC_CURL_MEMBER(name) __typeof__(curl_##name) *name;
    LC_CURL_FUNCTIONS(LC_CURL_MEMBER)
} LcCurl;

extern LcCurl lc_curl;

/* Fills `lc_curl`. */
bool lc_curl_load(GError **error) LC_MUST_CHECK;
