#include "server/http/download.h"

#include <string.h>

enum {
    PIECE_BYTES = 1 << 18,
    BLOCK_BYTES = 1 << 15,
};

struct LcDownload {
    LcDownloadSource source;
    GString *piece;
    size_t n_sent; /* of the piece */
    bool has_ended;
    bool has_failed;
};

static bool make_piece(LcDownload *download, GError **error)
{
    g_string_truncate(download->piece, 0);
    download->n_sent = 0;
    while (!download->has_ended && download->piece->len < PIECE_BYTES) {
        size_t before = download->piece->len;
        if (!download->source.produce(download->source.state, download->piece, error))
            return false;
        download->has_ended = download->piece->len == before;
    }
    return true;
}

static void refill(void *data)
{
    LcCall *call = data;
    g_autoptr(GError) error = NULL;
    call->download->has_failed = !make_piece(call->download, &error);
    if (error)
        lc_log_problem(error, "a download was broken off");
    lc_call_release(call);
}

static ssize_t send_more(void *data, uint64_t position G_GNUC_UNUSED, char *out, size_t room)
{
    LcCall *call = data;
    LcDownload *download = call->download;
    if (download->has_failed)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t size = MIN(room, download->piece->len - download->n_sent);
    if (size > 0) {
        memcpy(out, download->piece->str + download->n_sent, size);
        download->n_sent += size;
        return (ssize_t)size;
    }
    if (download->has_ended)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (!lc_call_hold(call, NULL))
        return MHD_CONTENT_READER_END_WITH_ERROR;
    lc_executor_post(call->api->helpers, refill, call);
    return 0;
}

bool lc_call_answer_download(LcCall *call, LcDownloadSource source, GError **error)
{
    call->download = g_new(LcDownload, 1);
    *call->download = (LcDownload){.source = source, .piece = g_string_new(NULL)};
    return make_piece(call->download, error) &&
           lc_call_answer(call, MHD_HTTP_OK, source.content_type,
                          MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES,
                                                            send_more, call, NULL));
}

void lc_download_free(LcDownload *download)
{
    download->source.free_state(download->source.state);
    g_string_free(download->piece, true);
    g_free(download);
}
