#include "references/download.h"

#include "client/libcurl.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CONNECT_SECONDS = 30,
    STALL_SECONDS = 120,
    MAX_REDIRECTS = 10,
    REDRAW_MICROSECONDS = G_USEC_PER_SEC / 5,
    HTTP_WHOLE = 200,
    HTTP_PART = 206,
    HTTP_BAD_RANGE = 416,
};

typedef struct {
    const char *url;
    const char *part_path, *version_path; /* what has arrived, and of which version of the file */
    const char *activity;
    bool follows_redirects;
    LcShowProgress show;
    CURL *curl;
    int64_t offset; /* of the first byte that is asked for */
    FILE *part;     /* open from the first byte of a good answer on */
    GError *failure;
    int64_t start, last_drawn;
} Transfer;

static const char *header(const Transfer *transfer, const char *name)
{
    struct curl_header *found = NULL;
    CURLHcode code = lc_curl.easy_header(transfer->curl, name, 0, CURLH_HEADER, -1, &found);
    return code == CURLHE_OK ? found->value : NULL;
}

static long number(const Transfer *transfer, CURLINFO what)
{
    long value = 0;
    lc_curl.easy_getinfo(transfer->curl, what, &value);
    return value;
}

/* What If-Range takes: a strong entity tag, or else the time of the last change. */
static bool note_version(const Transfer *transfer, GError **error)
{
    const char *tag = header(transfer, "ETag");
    const char *version = tag && *tag == '"' ? tag : header(transfer, "Last-Modified");
    return g_file_set_contents(transfer->version_path, version ? version : "", -1, error);
}

static bool check_answer(const Transfer *transfer, long status, GError **error)
{
    g_autofree char *range = g_strdup_printf("bytes %jd-", (intmax_t)transfer->offset);
    const char *sent = header(transfer, "Content-Range");
    if (status == HTTP_PART && !(sent && g_str_has_prefix(sent, range))) {
        unlink(transfer->part_path);
        return lc_fail(error, LC_ERROR_SYSTEM, "%s sends another part of the file than was asked",
                       transfer->url);
    }
    bool shows_end = status == 0 || header(transfer, "Content-Length") ||
                     header(transfer, "Transfer-Encoding") ||
                     number(transfer, CURLINFO_HTTP_VERSION) >= CURL_HTTP_VERSION_2_0;
    return shows_end ||
           lc_fail(error, LC_ERROR_SYSTEM,
                   "%s does not say how long the file is, so a cut would not show", transfer->url);
}

/* A server sends the whole file where it has changed, or where it cannot resume. A folder's answer
 * has no status. */
static bool begin(Transfer *transfer)
{
    long status = number(transfer, CURLINFO_RESPONSE_CODE);
    if ((status != 0 && status != HTTP_WHOLE && status != HTTP_PART) ||
        !check_answer(transfer, status, &transfer->failure))
        return false;
    transfer->offset = status == HTTP_PART ? transfer->offset : 0;
    transfer->part = fopen(transfer->part_path, transfer->offset > 0 ? "abe" : "wbe");
    if (!transfer->part)
        return lc_fail_errno(&transfer->failure, "cannot write %s", transfer->part_path);
    return transfer->offset > 0 || note_version(transfer, &transfer->failure);
}

static size_t receive(const char *bytes, size_t size, size_t count, void *data)
{
    Transfer *transfer = data;
    if (!transfer->part && !begin(transfer))
        return 0;
    size_t n_written = fwrite(bytes, size, count, transfer->part);
    if (n_written < count)
        lc_fail_errno(&transfer->failure, "cannot write %s", transfer->part_path);
    return n_written * size;
}

static int watch(void *data, curl_off_t to_receive, curl_off_t received,
                 curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent G_GNUC_UNUSED)
{
    Transfer *transfer = data;
    int64_t now = g_get_monotonic_time();
    if (received == 0 || to_receive == 0 || now - transfer->last_drawn < REDRAW_MICROSECONDS)
        return 0;
    transfer->last_drawn = now;
    double elapsed = (double)(now - transfer->start) / G_USEC_PER_SEC;
    transfer->show((double)(transfer->offset + received) / (double)(transfer->offset + to_receive),
                   transfer->activity,
                   elapsed > 1 ? elapsed * (double)(to_receive - received) / (double)received
                               : NAN);
    return 0;
}

/* Returns the headers, which must outlive the transfer. */
static struct curl_slist *ask_for_the_rest(Transfer *transfer)
{
    g_autofree char *version = NULL;
    struct stat status;
    if (!g_file_get_contents(transfer->version_path, &version, NULL, NULL) || !*version ||
        stat(transfer->part_path, &status) != 0 || status.st_size == 0 ||
        g_str_has_prefix(transfer->url, "file:"))
        return NULL;
    transfer->offset = status.st_size;
    g_autofree char *range = g_strdup_printf("%jd-", (intmax_t)transfer->offset);
    g_autofree char *condition = g_strconcat("If-Range: ", version, NULL);
    struct curl_slist *headers = lc_curl.slist_append(NULL, condition);
    lc_curl.easy_setopt(transfer->curl, CURLOPT_RANGE, range);
    lc_curl.easy_setopt(transfer->curl, CURLOPT_HTTPHEADER, headers);
    return headers;
}

/* libcurl's own defaults verify the certificate, and use the proxy that the environment names. */
static CURLcode perform(Transfer *transfer, char *message)
{
    CURL *curl = transfer->curl;
    struct curl_slist *headers = ask_for_the_rest(transfer);
    lc_curl.easy_setopt(curl, CURLOPT_URL, transfer->url);
    lc_curl.easy_setopt(curl, CURLOPT_FOLLOWLOCATION, (long)transfer->follows_redirects);
    lc_curl.easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    lc_curl.easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR,
                        g_str_has_prefix(transfer->url, "http:") ? "http,https" : "https");
    lc_curl.easy_setopt(curl, CURLOPT_USERAGENT, "locinet/" LOCINET_VERSION);
    lc_curl.easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    lc_curl.easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    lc_curl.easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    lc_curl.easy_setopt(curl, CURLOPT_ERRORBUFFER, message);
    lc_curl.easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    lc_curl.easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    lc_curl.easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, watch);
    lc_curl.easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    lc_curl.easy_setopt(curl, CURLOPT_NOPROGRESS, (long)!transfer->show);
    CURLcode code = lc_curl.easy_perform(curl);
    lc_curl.slist_free_all(headers);
    if (!*message)
        g_strlcpy(message, lc_curl.easy_strerror(code), CURL_ERROR_SIZE);
    return code;
}

static void judge(Transfer *transfer, CURLcode code, const char *message)
{
    const char *url = transfer->url, *target = header(transfer, "Location");
    long status = number(transfer, CURLINFO_RESPONSE_CODE);
    GError **error = &transfer->failure;
    if (status / 100 == 3 && transfer->follows_redirects)
        lc_fail(error, LC_ERROR_SYSTEM, "cannot follow the redirects of %s: %s", url, message);
    else if (status / 100 == 3)
        lc_fail(error, LC_ERROR_SYSTEM,
                "%s redirects to %.300s; if you trust that, fetch with --follow-redirects", url,
                target ? target : "no address");
    else if (status == 404 || status == 410 || code == CURLE_FILE_COULDNT_READ_FILE)
        lc_fail(error, LC_ERROR_SYSTEM, "there is no file at %s", url);
    else if (status != 0 && status != HTTP_WHOLE && status != HTTP_PART)
        lc_fail(error, LC_ERROR_SYSTEM, "%s answers with the HTTP status %ld", url, status);
    else if (code != CURLE_OK && transfer->part)
        lc_fail(error, LC_ERROR_SYSTEM, "the download of %s was cut (%s); fetch again to resume it",
                url, message);
    else if (code != CURLE_OK)
        lc_fail(error, LC_ERROR_SYSTEM,
                "cannot reach %s: %s; a machine without internet needs --mirror", url, message);
    else if (!transfer->part)
        lc_fail(error, LC_ERROR_SYSTEM, "the file at %s is empty", url);
}

/* Returns the answer's status. */
static long attempt(Transfer *transfer)
{
    char message[CURL_ERROR_SIZE] = "";
    transfer->curl = lc_curl.easy_init();
    transfer->start = g_get_monotonic_time();
    CURLcode code = perform(transfer, message);
    if (!transfer->failure)
        judge(transfer, code, message);
    long status = number(transfer, CURLINFO_RESPONSE_CODE);
    lc_curl.easy_cleanup(transfer->curl);
    FILE *part = g_steal_pointer(&transfer->part);
    if (part && (fflush(part) != 0 || fsync(fileno(part)) != 0) && !transfer->failure)
        lc_fail_errno(&transfer->failure, "cannot write %s", transfer->part_path);
    if (part)
        fclose(part);
    return status;
}

bool lc_download(const char *url, const char *path, bool follows_redirects, LcShowProgress show,
                 GError **error)
{
    if (!lc_curl_load(error))
        return false;
    g_autofree char *part_path = g_strconcat(path, ".part", NULL);
    g_autofree char *version_path = g_strconcat(path, ".part.version", NULL);
    g_autofree char *name = g_path_get_basename(path);
    const Transfer fresh = {url, part_path, version_path, name, follows_redirects, show};
    Transfer transfer = fresh;
    /* The part is then as long as the file, or longer. */
    if (attempt(&transfer) == HTTP_BAD_RANGE && transfer.offset > 0) {
        g_clear_error(&transfer.failure);
        unlink(part_path);
        transfer = fresh;
        attempt(&transfer);
    }
    if (transfer.failure) {
        g_propagate_error(error, transfer.failure);
        return false;
    }
    unlink(version_path);
    return rename(part_path, path) == 0 || lc_fail_errno(error, "cannot write %s", path);
}
