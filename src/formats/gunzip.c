#include "formats/gunzip.h"

#include <isa-l/igzip_lib.h>
#include <stdbool.h>

enum {
    INPUT_BYTES = 1 << 16
};

struct LcGunzip {
    hFILE *packed;
    enum {
        BETWEEN_MEMBERS,
        IN_HEADER,
        IN_DATA
    } place;
    struct isal_gzip_header header;
    struct inflate_state state;
    uint8_t input[INPUT_BYTES];
};

LcGunzip *lc_gunzip_new(hFILE *packed)
{
    LcGunzip *gunzip = g_new0(LcGunzip, 1);
    gunzip->packed = packed;
    isal_inflate_init(&gunzip->state);
    return gunzip;
}

void lc_gunzip_free(LcGunzip *gunzip)
{
    g_free(gunzip);
}

/* Goes on until the input is used up, the output is full, or a header or a member ends. The header
 * is read apart, since isal_inflate() forgets its flags when it spans two inputs. */
static bool advance(LcGunzip *gunzip)
{
    struct inflate_state *state = &gunzip->state;
    if (gunzip->place == BETWEEN_MEMBERS) {
        isal_inflate_reset(state);
        isal_gzip_header_init(&gunzip->header);
        state->crc_flag = ISAL_GZIP_NO_HDR_VER;
        gunzip->place = IN_HEADER;
    }
    if (gunzip->place == IN_HEADER) {
        int status = isal_read_gzip_header(state, &gunzip->header);
        gunzip->place = status == ISAL_DECOMP_OK ? IN_DATA : IN_HEADER;
        return status == ISAL_DECOMP_OK || status == ISAL_END_INPUT;
    }
    if (isal_inflate(state) != ISAL_DECOMP_OK)
        return false;
    if (state->block_state == ISAL_BLOCK_FINISH)
        gunzip->place = BETWEEN_MEMBERS;
    return true;
}

ssize_t lc_gunzip_read(LcGunzip *gunzip, void *bytes, size_t size)
{
    struct inflate_state *state = &gunzip->state;
    state->next_out = bytes;
    state->avail_out = (uint32_t)size;
    while (state->avail_out > 0) {
        if (state->avail_in == 0) {
            ssize_t n_read = hread(gunzip->packed, gunzip->input, sizeof gunzip->input);
            if (n_read < 0)
                return -1;
            state->next_in = gunzip->input;
            state->avail_in = (uint32_t)n_read;
        }
        bool is_at_end = state->avail_in == 0;
        if (is_at_end && gunzip->place == BETWEEN_MEMBERS)
            break;
        /* At the end of the file, the state may still hold output. */
        uint32_t room = state->avail_out;
        if (!advance(gunzip) ||
            (is_at_end && state->avail_out == room && gunzip->place != BETWEEN_MEMBERS))
            return -1;
    }
    return (ssize_t)(size - state->avail_out);
}
