/* Undoes plain gzip with ISA-L, which is about three times as fast as the zlib under htslib. */
#pragma once

#include <glib.h>
#include <htslib/hfile.h>

typedef struct LcGunzip LcGunzip;

/* `packed` must outlive it. */
LcGunzip *lc_gunzip_new(hFILE *packed);
void lc_gunzip_free(LcGunzip *gunzip);

/* Reads on through all members of the file. Returns how many bytes were read, which is `size`
 * unless the file ends, or -1 if it is cut, damaged or unreadable. `size` is below 4 GB. */
ssize_t lc_gunzip_read(LcGunzip *gunzip, void *bytes, size_t size);
