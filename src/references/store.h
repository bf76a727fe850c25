/* The folder that keeps fetched references:
 *
 *     files/HOST/PATH          a file as it arrived, so that files/ can serve as a mirror
 *     files/HOST/PATH.sha256   its checksum on arrival
 *     ready/INPUT-HASH/        for one input of a manifest, what was made of its files: unpacked
 *                              copies, indexes and, written last, the receipt
 *
 * Jobs use only files that a receipt lists. References that have the same input share it. */
#pragma once

#include "base/json.h"
#include "request/dataset.h"

/* Each of these three is freed with g_free(). The store is $LOCINET_REFERENCES, or else under the
 * user's folder for data. */
char *lc_references_folder(void);
char *lc_fetched_path(const char *address);
char *lc_ready_folder(const json_t *reference, const char *input);

/* `address` without its scheme: the place of its file below files/, and below a mirror. */
const char *lc_address_place(const char *address);

/* Lets jobs use `dataset`, whose files are in the store, have checksums and have been checked. */
bool lc_write_receipt(const json_t *reference, const char *input, const LcDataset *dataset,
                      GError **error) LC_MUST_CHECK;

/* An input of a reference, on the reference's genome build. Fails with LC_ERROR_INPUT where it has
 * not been fetched, or a file has changed since. */
LcDataset *lc_reference_dataset(const json_t *reference, const char *input, GError **error);

/* The same without files. */
LcDataset *lc_reference_empty_dataset(const json_t *reference, const char *input);
