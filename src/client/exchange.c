#include "client/exchange.h"

#include "result/table_format.h"

#include <math.h>

enum {
    CONNECT_SECONDS = 30,
    STALL_SECONDS = 120,
    MAX_ANSWER_BYTES = 1 << 28,
    REDRAW_MICROSECONDS = G_USEC_PER_SEC / 5,
};

typedef struct {
    const LcClientSettings *settings;
    const LcClientRequest *request;
    bool is_read; /* the request only reads, so aborting it is harmless */
    int64_t start, last_drawn;
} Transfer;

static size_t receive(const char *bytes, size_t size, size_t count, void *data)
{
    GString *body = data;
    if (body->len + size * count > MAX_ANSWER_BYTES)
        return 0;
    g_string_append_len(body, bytes, (gssize)(size * count));
    return size * count;
}

static void show_upload(Transfer *transfer, double fraction)
{
    int64_t now = g_get_monotonic_time();
    if (now - transfer->last_drawn < REDRAW_MICROSECONDS)
        return;
    transfer->last_drawn = now;
    double elapsed = (double)(now - transfer->start) / G_USEC_PER_SEC;
    g_autofree char *activity =
        g_strconcat("uploading ", transfer->request->files->files->name, NULL);
    transfer->settings->show_progress(fraction, activity,
                                      elapsed > 1 ? elapsed * (1 - fraction) / fraction : NAN);
}

static int watch(void *data, curl_off_t to_receive G_GNUC_UNUSED, curl_off_t received G_GNUC_UNUSED,
                 curl_off_t to_send, curl_off_t sent)
{
    Transfer *transfer = data;
    if (transfer->request->files && transfer->settings->show_progress && to_send > 0)
        show_upload(transfer, (double)sent / (double)to_send);
    return transfer->is_read && !lc_may_continue(transfer->settings->stop, NULL);
}

static char *whole_url(const char *address, const LcClientRequest *request)
{
    GString *url = g_string_append(g_string_new(address), request->path);
    char separator = '?';
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)request->query, name, value) {
        if (json_is_null(value))
            continue;
        g_autoptr(GString) text = g_string_new(json_string_value(value));
        if (!json_is_string(value))
            lc_json_append(text, value);
        g_string_append_printf(url, "%c%s=", separator, name);
        g_string_append_uri_escaped(url, text->str, NULL, false);
        separator = '&';
    }
    return g_string_free(url, false);
}

static struct curl_slist *add_header(struct curl_slist *headers, const char *start,
                                     const char *rest)
{
    g_autofree char *line = g_strconcat(start, rest, NULL);
    return rest ? lc_curl.slist_append(headers, line) : headers;
}

static struct curl_slist *make_headers(const char *token, const LcClientRequest *request)
{
    struct curl_slist *headers = add_header(NULL, "Authorization: Bearer ", token);
    headers = add_header(headers, "Idempotency-Key: ", request->idempotency_key);
    return request->body && !request->files
               ? add_header(headers, "Content-Type: ", "application/json")
               : headers;
}

/* The files are read as they are sent. */
static curl_mime *make_form(CURL *curl, const LcClientRequest *request)
{
    curl_mime *form = lc_curl.mime_init(curl);
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)request->body, name, value) {
        curl_mimepart *part = lc_curl.mime_addpart(form);
        lc_curl.mime_name(part, name);
        lc_curl.mime_data(part, json_string_value(value), CURL_ZERO_TERMINATED);
    }
    for (size_t i = 0; i < request->files->n_files; i++) {
        curl_mimepart *part = lc_curl.mime_addpart(form);
        lc_curl.mime_name(part, "file");
        lc_curl.mime_filedata(part, request->files->files[i].path);
        lc_curl.mime_filename(part, request->files->files[i].name);
    }
    return form;
}

/* libcurl's own defaults verify the certificate and its name, and follow no redirect. */
static void set_connection(CURL *curl, const LcClientSettings *settings)
{
    /* A proxy that the environment names would see a plain request's token. */
    if (g_str_has_prefix(settings->url, "http:"))
        lc_curl.easy_setopt(curl, CURLOPT_PROXY, "");
    if (settings->ca_file) {
        lc_curl.easy_setopt(curl, CURLOPT_CAINFO, settings->ca_file);
        lc_curl.easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    lc_curl.easy_setopt(curl, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    lc_curl.easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    lc_curl.easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    lc_curl.easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    lc_curl.easy_setopt(curl, CURLOPT_USERAGENT, "locinet/" LOCINET_VERSION);
}

static void set_transfer(CURL *curl, Transfer *transfer, LcAnswer *answer)
{
    lc_curl.easy_setopt(curl, CURLOPT_ERRORBUFFER, answer->failure);
    lc_curl.easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    lc_curl.easy_setopt(curl, CURLOPT_WRITEDATA, answer->body);
    lc_curl.easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, watch);
    lc_curl.easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    lc_curl.easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    /* Other requests may rightly be silent for long: a dry run reads all its inputs. */
    if (transfer->is_read) {
        lc_curl.easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
        lc_curl.easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    }
}

void lc_exchange(CURL *curl, const LcClientSettings *settings, const LcClientRequest *request,
                 LcAnswer *answer)
{
    *answer = (LcAnswer){.body = g_string_new(NULL)};
    Transfer transfer = {settings, request, g_str_equal(request->method, "GET"),
                         g_get_monotonic_time()};
    g_autofree char *url = whole_url(settings->url, request);
    g_autofree char *json = request->body ? lc_json_text(request->body) : NULL;
    struct curl_slist *headers = make_headers(settings->token, request);
    curl_mime *form = request->files ? make_form(curl, request) : NULL;
    set_connection(curl, settings);
    set_transfer(curl, &transfer, answer);
    lc_curl.easy_setopt(curl, CURLOPT_URL, url);
    lc_curl.easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    lc_curl.easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    if (form)
        lc_curl.easy_setopt(curl, CURLOPT_MIMEPOST, form);
    else if (json || g_str_equal(request->method, "POST"))
        lc_curl.easy_setopt(curl, CURLOPT_POSTFIELDS, json ? json : "");

    answer->code = lc_curl.easy_perform(curl);
    if (!*answer->failure)
        g_strlcpy(answer->failure, lc_curl.easy_strerror(answer->code), sizeof answer->failure);
    lc_curl.easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer->status);
    lc_curl.easy_getinfo(curl, CURLINFO_RETRY_AFTER, &answer->retry_after);
    lc_curl.easy_reset(curl);
    lc_curl.mime_free(form);
    lc_curl.slist_free_all(headers);
}

void lc_answer_clear(LcAnswer *answer)
{
    g_string_free(answer->body, true);
}
