/* Undoes zstd, in which plink2 writes its larger text files. */
#pragma once

#include <glib.h>
#include <htslib/hfile.h>

typedef struct LcUnzstd LcUnzstd;

/* NULL unless `packed` starts like zstd. It must outlive the result. */
LcUnzstd *lc_unzstd_new(hFILE *packed);
void lc_unzstd_free(LcUnzstd *unzstd);

/* Reads on through all frames of the file. Returns how many bytes were read, which is `size` unless
 * the file ends, or -1 if it is cut, damaged or unreadable. */
ssize_t lc_unzstd_read(LcUnzstd *unzstd, void *bytes, size_t size);
