/* A file that a user gave. */
#pragma once

#include "locinet/phase.h"

typedef struct {
    char *path;         /* where it is; never shown, since on a server it is not the user's */
    char *name;         /* what the user calls it: for messages, and for what a name implies */
    char *sha256;       /* of its bytes, in hex; NULL until someone has computed it */
    const LcStop *stop; /* readers give up soon after it is set; may be NULL */
    char *index_folder; /* where a reader may keep an index, given `sha256`; or NULL */
} LcFile;

/* A pipe can be read only once. This copies it to a temporary file, which has no name and ends with
 * the process, and points `path` there. */
bool lc_file_spool(LcFile *file, GError **error) LC_MUST_CHECK;
