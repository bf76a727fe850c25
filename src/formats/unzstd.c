#include "formats/unzstd.h"

#include <stdbool.h>
#include <stdint.h>
#include <zstd.h>

enum {
    INPUT_BYTES = 1 << 16
};

struct LcUnzstd {
    hFILE *packed;
    ZSTD_DCtx *context;
    ZSTD_inBuffer input;
    bool is_in_frame;
    uint8_t bytes[INPUT_BYTES];
};

LcUnzstd *lc_unzstd_new(hFILE *packed)
{
    uint32_t magic = 0;
    if (hpeek(packed, &magic, sizeof magic) < 0 || GUINT32_FROM_LE(magic) != ZSTD_MAGICNUMBER)
        return NULL;
    LcUnzstd *unzstd = g_new0(LcUnzstd, 1);
    unzstd->packed = packed;
    unzstd->context = ZSTD_createDCtx();
    unzstd->input.src = unzstd->bytes;
    return unzstd;
}

void lc_unzstd_free(LcUnzstd *unzstd)
{
    if (unzstd)
        ZSTD_freeDCtx(unzstd->context);
    g_free(unzstd);
}

ssize_t lc_unzstd_read(LcUnzstd *unzstd, void *bytes, size_t size)
{
    ZSTD_inBuffer *input = &unzstd->input;
    ZSTD_outBuffer output = {bytes, size};
    while (output.pos < size) {
        if (input->pos == input->size) {
            ssize_t n_read = hread(unzstd->packed, unzstd->bytes, sizeof unzstd->bytes);
            if (n_read < 0 || !unzstd->context)
                return -1;
            *input = (ZSTD_inBuffer){unzstd->bytes, (size_t)n_read};
        }
        bool is_at_end = input->size == 0;
        if (is_at_end && !unzstd->is_in_frame)
            break;
        /* At the end of the file, the context may still hold output. */
        size_t n_before = output.pos;
        size_t status = ZSTD_decompressStream(unzstd->context, &output, input);
        unzstd->is_in_frame = status != 0;
        if (ZSTD_isError(status) || (is_at_end && output.pos == n_before && unzstd->is_in_frame))
            return -1;
    }
    return (ssize_t)output.pos;
}
