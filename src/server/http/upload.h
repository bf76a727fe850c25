/* A dataset as it arrives in a multipart form: `name`, `kind`, `build` and files, in any order. */
#pragma once

#include "server/store/staging.h"

#include <microhttpd.h>

typedef struct LcUpload LcUpload;

/* Fails with LC_WRONG_MEDIA_TYPE unless the connection's request is such a form. */
LcUpload *lc_upload_new(const LcStore *store, struct MHD_Connection *connection, GError **error);

/* Removes the files unless they were published. The connection may be gone. */
void lc_upload_free(LcUpload *upload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcUpload, lc_upload_free)

/* Takes the next bytes of the body. After a failure, the upload can only be freed. */
bool lc_upload_feed(LcUpload *upload, const char *bytes, size_t size, GError **error) LC_MUST_CHECK;

/* Checks that the form was whole, and returns `{name, kind, build}`. */
json_t *lc_upload_finish(LcUpload *upload, GError **error);

/* They stay the upload's. */
LcStaging *lc_upload_files(const LcUpload *upload);

/* Checks a new dataset's `{name, kind, build}`, however they have come. */
bool lc_check_dataset_fields(json_t *fields, GError **error) LC_MUST_CHECK;

/* The same for `build` alone. An empty one becomes null. */
bool lc_check_build_field(json_t *fields, GError **error) LC_MUST_CHECK;
