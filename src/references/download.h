/* Getting one file whole from an address. */
#pragma once

#include "locinet/error.h"

/* `seconds_left` may be NAN. */
typedef void (*LcShowProgress)(double fraction, const char *activity, double seconds_left);

/* Fetches `url`, which is of HTTP, HTTPS or a file. Only the whole file ever has the name `path`.
 * What has arrived of a cut one stays beside it, and the next call goes on from there if the server
 * shows that the file is still the same. No redirect leads from HTTPS to HTTP. `show` may be NULL.
 */
bool lc_download(const char *url, const char *path, bool follows_redirects, LcShowProgress show,
                 GError **error) LC_MUST_CHECK;
